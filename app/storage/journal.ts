import { Failure } from '../../shared/contract/errors';
import { changesBetween, withChanges } from '../workspace/changes';
import { emptyWorkspace, type Workspace } from '../workspace/state';
import type { JournalEntry } from '../workspace/store';
import type { FileStore } from './file-store';
import { upgradeFormat1 } from './format-1';

/** docs/reference/formats.md specifies it. Raise it, with a migration, when old code would misread. */
const format = 2;

/** Entries of format 1 do not name their format. */
type StoredEntry = JournalEntry & { format?: number };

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

function applyEntries(start: Workspace, entries: StoredEntry[]): Workspace {
  const changes = entries.flatMap((entry) => entry.changes);
  return withChanges({ ...start, head: entries.at(-1)?.head ?? start.head }, changes);
}

/**
 * The workspace on disk: a numbered entry for each commit, so that a write costs what changed, and a
 * snapshot now and then. The snapshot before the last is kept with its entries, as a spare
 * for one that a crash or a power cut leaves unfinished.
 */
export class Journal {
  #last = 0;
  #snapshot = 0;
  #isMarked = false;
  /** Entries of an older format were read, which a snapshot saves upgrading again. */
  #wasUpgraded = false;
  #compacting: Promise<void> | null = null;

  constructor(
    private readonly files: FileStore,
    private readonly meta: FileStore,
  ) {}

  /** Reads the workspace, in any format up to this one. One from a later release is refused untouched. */
  async replay(): Promise<Replay> {
    const marked = (await this.meta.readJson<{ format: number }>('format'))?.format ?? 0;
    if (marked > format) {
      throw new Failure(
        'contract_mismatch',
        `This workspace was stored by a newer Famulus (format ${marked}; this one reads ${format}). It was left untouched.`,
        'Update Famulus and reload.',
      );
    }
    this.#isMarked = marked === format;

    const names = (await this.files.list()).sort();
    const numbers = (kind: Kind) => names.filter((name) => name.endsWith(kind)).map(numberOf);
    this.#last = Math.max(0, ...numbers('entry'), ...numbers('snapshot'));

    // A page that died before it had written its last entry never acknowledged that commit.
    const newest = nameOf(this.#last, 'entry');
    if (names.at(-1) === newest && (await this.files.isBlank(newest))) {
      await this.files.remove(newest);
      names.pop();
      this.#last--;
    }

    let snapshot: StoredEntry | null = null;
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
    const old = applyEntries(
      emptyWorkspace,
      all.filter((entry) => !entry.format),
    );
    this.#wasUpgraded = all.some((entry) => !entry.format);
    return {
      version: all.at(-1)?.version ?? 0,
      workspace: applyEntries(
        upgradeFormat1(old),
        all.filter((entry) => entry.format),
      ),
      whole: entries.length === this.#last - this.#snapshot,
    };
  }

  /** Stores one commit. `workspace` is the state that it leads to. */
  async append(entry: JournalEntry, workspace: Workspace): Promise<void> {
    await this.#write(this.#last + 1, 'entry', entry);
    this.#last++;
    if (this.#wasUpgraded || this.#last - this.#snapshot >= entriesPerSnapshot) {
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
    await this.#write(number, 'snapshot', whole);
    this.#snapshot = number;
    this.#wasUpgraded = false;
    const outdated = (name: string) => name < nameOf(spare, 'snapshot');
    for (const name of (await this.files.list()).filter(outdated)) await this.files.remove(name);
  }

  async settled(): Promise<void> {
    await this.#compacting;
  }

  async #write(number: number, kind: Kind, entry: JournalEntry): Promise<void> {
    // The mark comes first, so that an older release never meets an entry that it would misread.
    if (!this.#isMarked) await this.meta.writeJson('format', { format });
    this.#isMarked = true;
    await this.files.writeJson(nameOf(number, kind), { format, ...entry });
  }

  #read(number: number, kind: Kind): Promise<StoredEntry | null> {
    return this.files.readJson<StoredEntry>(nameOf(number, kind));
  }
}
