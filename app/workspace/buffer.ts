import { ChangeSet, type Text } from '@codemirror/state';
import { asStored, diffTexts, findNearest, mergeChanges, toText, withPlainLineEnds } from './merge';
import type { Session } from './state';

/** For this long after a key, the person counts as typing. */
export const typingMs = 8000;
const checkpointsKept = 32;
const changesKept = 500;

/** A text as it would be without the keys since some moment, and those keys. */
export interface Rewound {
  text: string;
  typed: ChangeSet;
}

/** Takes keys back out of a text. `undo` is that of a checkpoint. */
export const rewind = (text: Text, undo: ChangeSet): Rewound => ({
  text: undo.apply(text).toString(),
  typed: undo.invert(text),
});

/** Moments in the life of a text. The keys typed since each can be taken out, and nothing else. */
export class Checkpoints {
  /** Oldest first. Each `undo` takes the keys since its moment out of the present text. */
  points: readonly { undo: ChangeSet }[] = [];

  /** Marks the present moment. Of too many, the oldest and the newest are kept. */
  add({ length }: Text): void {
    const kept = this.points.length < checkpointsKept ? this.points : this.points.toSpliced(1, 1);
    this.points = [...kept, { undo: ChangeSet.empty(length) }];
  }

  /** Follows keys that were typed in `before`. */
  addKeys(keys: ChangeSet, before: Text): void {
    const undo = keys.invert(before);
    for (const point of this.points) point.undo = undo.compose(point.undo);
  }

  /** Follows somebody else's changes. */
  map(changes: ChangeSet): void {
    for (const point of this.points) point.undo = point.undo.map(changes);
  }
}

/** How an edit reaches a buffer: `changes` to its text, and the typing that then remains. */
export interface Merge {
  changes: ChangeSet;
  typed: ChangeSet;
  overlaps: boolean;
}

/** Whether keys continue a word that an edit replaces, or a line whose start it removes. */
function continuesRemovedText(text: string, typed: ChangeSet, edit: ChangeSet): boolean {
  const firstKeys = new Map<number, string>();
  typed.iterChanges((from, _to, _fromB, _toB, keys) => firstKeys.set(from, keys.sliceString(0, 1)));
  let continues = false;
  edit.iterChanges((from, to, _fromB, _toB, inserted) => {
    const joint = from < to ? text.charAt(to - 1) + (firstKeys.get(to) ?? '') : '';
    continues ||= inserted.length > 0 ? /\w\w/.test(joint) : /.\S/.test(joint);
  });
  return continues;
}

/**
 * A text as editors show it: a version with the typing over it. It passes from one version to the
 * next as the file is edited, and logs its changes so that each editor can catch up.
 */
export class TextBuffer {
  readonly id = crypto.randomUUID();
  /** Counts the changes. */
  revision = 0;
  text: Text;
  /** Who made an edit that overlaps the typing, until the person has chosen between the two. */
  overlappedBy: string | null = null;
  #log: ChangeSet[] = [];
  /** Leads from `text` back to the version's text. */
  #toStored: ChangeSet;
  /** The moments at which an assistant may have read the text. */
  readonly #reads = new Checkpoints();
  #typedAt = 0;

  constructor(
    public session: Session,
    /** The version's text, with its own line ends. */
    public stored: string,
  ) {
    this.text = toText(stored);
    this.#toStored = ChangeSet.empty(this.text.length);
  }

  /** The text as a draft is stored; null where it is the version's own. */
  get draft(): string | null {
    const text = asStored(this.text.toString(), this.stored);
    return text === this.stored ? null : text;
  }

  /** All changes after a revision, as one. Undefined where the log no longer reaches it. */
  changesSince(revision: number): ChangeSet | undefined {
    const start = this.#log.length - (this.revision - revision);
    if (start < 0) return undefined;
    return this.#log
      .slice(start)
      .reduceRight((later, changes) => changes.compose(later), ChangeSet.empty(this.text.length));
  }

  /** Applies the person's keys. */
  type(keys: ChangeSet): void {
    if (keys.empty) return;
    this.#forgetOldReads();
    if (this.#reads.points.length === 0) this.noteRead();
    this.#reads.addKeys(keys, this.text);
    this.#toStored = keys.invert(this.text).compose(this.#toStored);
    this.#typedAt = Date.now();
    this.#apply(keys);
    if (this.draft === null) this.overlappedBy = null;
  }

  /** Remembers the present text as one that an edit may be made from. */
  noteRead(): void {
    if (!this.#reads.points.at(-1)?.undo.empty) this.#reads.add(this.text);
  }

  /** Ends the typing so far: it is committed, and an edit may now change it as any other code. */
  noteCommit(): void {
    this.#reads.points = [];
    this.overlappedBy = null;
  }

  /**
   * Maps the edit that made `edited` out of `base` through the typing. Without a base, it takes the
   * nearest text that could have been read. Nothing changes until `moveTo`.
   */
  merge(edited: string, base?: string): Merge {
    const [code, shown] = [withPlainLineEnds(edited), this.text.toString()];
    const { text, typed } = this.#findBase(code, base);
    const edit = diffTexts(text, code);
    // Keys that retype what was there overlap more than their result does.
    const merged =
      !continuesRemovedText(text, typed, edit) &&
      (mergeChanges(typed, edit) ?? mergeChanges(diffTexts(text, shown), edit));
    return merged
      ? { changes: merged.theirs, typed: merged.ours, overlaps: false }
      : { changes: ChangeSet.empty(shown.length), typed: diffTexts(code, shown), overlaps: true };
  }

  /** Stands the buffer on the version that an edit made, given the result of `merge`. */
  moveTo(session: Session, stored: string, { changes, typed }: Merge): void {
    this.#reads.map(changes);
    this.#apply(changes);
    this.#toStored = typed.invert(toText(stored));
    this.session = session;
    this.stored = stored;
    if (this.draft === null) this.overlappedBy = null;
  }

  #findBase(code: string, base: string | undefined): Rewound {
    const version = rewind(this.text, this.#toStored);
    this.#forgetOldReads();
    const reads = this.#reads.points.map(({ undo }) => rewind(this.text, undo));
    if (base === undefined) return findNearest([version, ...reads], code);
    const text = withPlainLineEnds(base);
    const known = [version, ...reads].findLast((read) => read.text === text);
    return known ?? { text, typed: diffTexts(text, this.text.toString()) };
  }

  #forgetOldReads(): void {
    if (Date.now() - this.#typedAt > typingMs && this.draft === null) this.#reads.points = [];
  }

  #apply(changes: ChangeSet): void {
    if (changes.empty) return;
    this.text = changes.apply(this.text);
    this.#log = [...this.#log.slice(1 - changesKept), changes];
    this.revision++;
  }
}
