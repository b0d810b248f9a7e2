import { changesBetween, withChanges } from '../workspace/changes';
import { emptyWorkspace, type Workspace } from '../workspace/state';
import type { JournalEntry } from '../workspace/store';
import type { FileStore } from './file-store';

/** Start-up reads at most this many entries after the snapshot. */
const entriesPerSnapshot = 50;

type Kind = 'entry' | 'snapshot';

const nameOf = (number: number, kind: Kind) => `${String(number).padStart(10, '0')}.${kind}`;
const numberOf = (name: string) => Number.parseInt(name, 10);

/** The workspace that a journal leads to. */
export interface Replay {
  version: number;
  workspace: Workspace;
  /** False when an entry was lost, so that some texts may have no version that names them. */
  whole: boolean;
}

/**
 * The workspace on disk: a numbered entry for each commit, so that a write costs what changed, and a
 * snapshot now and then. The snapshot before the last is kept with its entries, as a spare
 * for one that a crash or a power cut leaves unfinished.
 */
export class Journal {
  #last = 0;
  #snapshot = 0;
  #compacting: Promise<void> | null = null;

  constructor(private readonly files: FileStore) {}

  async replay(): Promise<Replay> {
    const names = (await this.files.list()).sort();
    const numbers = (kind: Kind) => names.filter((name) => name.endsWith(kind)).map(numberOf);
    this.#last = Math.max(0, ...numbers('entry'), ...numbers('snapshot'));

    let snapshot: JournalEntry | null = null;
    for (const number of numbers('snapshot').reverse()) {
      snapshot = await this.#read(number, 'snapshot');
      if (!snapshot) continue;
      this.#snapshot = number;
      break;
    }
    const later = numbers('entry').filter((number) => number > this.#snapshot);
    const read = await Promise.all(later.map((number) => this.#read(number, 'entry')));
    const entries = read.filter((entry) => entry !== null);

    const all = snapshot ? [snapshot, ...entries] : entries;
    const { version = 0, head = emptyWorkspace.head } = all.at(-1) ?? {};
    const changes = all.flatMap((entry) => entry.changes);
    return {
      version,
      workspace: withChanges({ ...emptyWorkspace, head }, changes),
      whole: entries.length === this.#last - this.#snapshot,
    };
  }

  async append(entry: JournalEntry, workspace: Workspace): Promise<void> {
    await this.files.writeJson(nameOf(this.#last + 1, 'entry'), entry);
    this.#last++;
    if (this.#last - this.#snapshot >= entriesPerSnapshot) {
      // The entries already hold everything, so a snapshot that fails is simply tried again.
      this.#compacting ??= this.snapshot(entry.version, workspace)
        .catch(() => undefined)
        .finally(() => (this.#compacting = null));
    }
  }

  /** Writes the whole workspace as of the last entry, and drops what the spare does not need. */
  async snapshot(version: number, workspace: Workspace): Promise<void> {
    const [number, spare] = [this.#last, this.#snapshot];
    const changes = changesBetween(emptyWorkspace, workspace);
    const whole: JournalEntry = { version, head: workspace.head, changes };
    await this.files.writeJson(nameOf(number, 'snapshot'), whole);
    this.#snapshot = number;
    const outdated = (name: string) => name < nameOf(spare, 'snapshot');
    for (const name of (await this.files.list()).filter(outdated)) await this.files.remove(name);
  }

  async settled(): Promise<void> {
    await this.#compacting;
  }

  #read(number: number, kind: Kind): Promise<JournalEntry | null> {
    return this.files.readJson<JournalEntry>(nameOf(number, kind));
  }
}
