import type { Actor } from '../../shared/contract/tools/fields';
import type { TextBuffer } from './buffer';
import { withKeptTyping } from './versions';
import { asStored } from './merge';
import { currentVersion, findVersion } from './sessions';
import { keptTypingLabel, type Session, type Version, type Workspace } from './state';
import { Buffers, type TypingStorage } from './buffers';

/** What `Typing.commit` is told of an edit. */
export interface CarryOptions {
  actor: Actor;
  /** The version that a commit of a text replaces, and what that text was made from, if known. */
  edited?: (Session & { base: string | undefined }) | undefined;
  /** Whether the edit selects a file. */
  selects?: boolean;
  /** As in `Store.commit`. */
  beforeSwap?: () => void;
}

/** A buffer on its way to the version that an edit makes current. */
interface Carry {
  buffer: TextBuffer;
  to: Session;
  stored: string;
  base: string | undefined;
  /** The edit takes the buffer's present version away, as an undo does. */
  reverts: boolean;
  /** A draft that the new version has of its own. */
  inTheWay: string | undefined;
}

const isKeptTyping = (version: Version, lackedBy: Workspace) =>
  version.label === keptTypingLabel && !findVersion(lackedBy, version);

/** The authority on the person's typing: editors send it their keys, and edits pass through it. */
export class Typing {
  readonly buffers: Buffers;
  readonly #storage: TypingStorage;
  #committing: Promise<unknown> = Promise.resolve();

  constructor(storage: TypingStorage) {
    this.#storage = storage;
    this.buffers = new Buffers(storage);
  }

  /** Resolves once a buffer's keys would survive a crash. False if the buffer is not open here. */
  async flush(buffer: string): Promise<boolean> {
    await this.#committing;
    return this.buffers.flush(buffer);
  }

  /**
   * Commits an edit, and carries the typing in each file that it changes onto that file's new text.
   * In the files named by `overlaps` both changed the same code, and the person's text stays whole.
   */
  commit(
    edit: (workspace: Workspace) => Workspace,
    options: CarryOptions,
  ): Promise<{ overlaps: string[] }> {
    const committed = this.#commit(edit, options);
    this.#committing = Promise.allSettled([this.#committing, committed]).then(() => undefined);
    return committed;
  }

  async #commit(edit: (workspace: Workspace) => Workspace, options: CarryOptions) {
    const { store, texts, drafts } = this.#storage;
    const carries: Carry[] = [];
    const overlaps: string[] = [];
    const prepare = async (before: Workspace) => {
      let after = edit(before);
      for (const carry of await this.#findCarries(before, after, options)) {
        const { buffer, to, inTheWay } = carry;
        if (inTheWay !== undefined) {
          // Only other typing displaces it, and then it is kept as a version.
          if (buffer.draft === null) continue;
          after = withKeptTyping(after, { ...to, sha1: await texts.put(inTheWay) }, to);
        }
        carries.push(carry);
        await this.#writeAhead(carry);
      }
      return after;
    };
    const carryAll = () => {
      options.beforeSwap?.();
      for (const carry of carries)
        if (this.#carry(carry, options)) overlaps.push(carry.to.filename);
    };
    try {
      await store.commit(prepare, carryAll, options.selects ? options.actor : undefined);
    } finally {
      // After a failure this takes back what was written ahead. The editor reports a full disk.
      await Promise.allSettled(carries.map(({ to }) => drafts.set(to, drafts.textOf(to) ?? null)));
    }
    return { overlaps };
  }

  async #findCarries(before: Workspace, after: Workspace, { edited }: CarryOptions) {
    const { texts, drafts } = this.#storage;
    const drafted = [...drafts.get().values()].map(({ filename }) => filename);
    const carries: Carry[] = [];
    for (const filename of new Set([
      ...this.buffers.filenames,
      ...drafted,
      after.head.selected ?? '',
    ])) {
      const [from, to] = [currentVersion(before, filename), currentVersion(after, filename)];
      const given =
        edited?.filename === filename && edited.sha1 === from?.sha1 ? edited.base : undefined;
      if (!from || !to || (from.sha1 === to.sha1 && given === undefined)) continue;
      const reverts = !findVersion(after, from);
      // A new step that deletes a version takes its draft along.
      if (reverts && after.steps !== before.steps) continue;
      const stored = await texts.get(to.sha1).catch(() => undefined);
      if (stored === undefined) continue;
      // Undoing the step that kept some typing makes it a draft again, and redoing it the reverse.
      const staysAsTyped = isKeptTyping(from, after) || isKeptTyping(to, before);
      carries.push({
        buffer: await this.buffers.open(from),
        to: { filename, sha1: to.sha1 },
        stored,
        base: given ?? (staysAsTyped ? stored : undefined),
        reverts,
        inTheWay: from.sha1 === to.sha1 ? undefined : drafts.textOf(to),
      });
    }
    return carries;
  }

  /** Stores the merged draft before its version, so that a crash between the two parts neither. */
  async #writeAhead({ buffer, to, stored, base }: Carry): Promise<void> {
    if (buffer.draft === null) return;
    const merged = buffer.merge(stored, base).changes.apply(buffer.text).toString();
    const draft = asStored(merged, stored);
    if (draft === stored || to.sha1 === buffer.session.sha1) return;
    await this.#storage.drafts.writeAhead(to, draft);
  }

  /** Runs in the tick of the swap, so it covers every key so far. True on an overlap. */
  #carry(carry: Carry, { actor, edited }: CarryOptions): boolean {
    const { buffer, to, stored, base, reverts, inTheWay } = carry;
    const { drafts } = this.#storage;
    const [from, replaced] = [buffer.session, this.buffers.find(to)];
    // The step itself has just given the new version a draft.
    if (from.sha1 !== to.sha1 && drafts.textOf(to) !== inTheWay) return false;
    if (replaced && replaced !== buffer) this.buffers.close(replaced);
    this.buffers.refresh(buffer);
    const merge = buffer.merge(stored, base);
    if (reverts && buffer.overlappedBy) buffer.overlappedBy = null;
    else if (merge.overlaps)
      buffer.overlappedBy = actor.kind === 'person' ? 'Another edit' : actor.name;
    buffer.moveTo(to, stored, merge);
    if (edited && actor.kind === 'person' && !merge.overlaps) buffer.noteCommit();
    else buffer.noteRead();

    if (from.sha1 !== to.sha1) drafts.set(from, null).catch(() => undefined);
    drafts.set(to, buffer.draft).catch(() => undefined);
    return merge.overlaps;
  }
}
