import { ChangeSet, Text } from '@codemirror/state';
import { diffArrays } from 'diff';

/** One replaced range. Its offsets are those of the text before any change. */
interface Hunk {
  from: number;
  to: number;
  insert: string;
}

/** A text with `\n` for its line ends, as editors and change sets hold it. */
export const withPlainLineEnds = (text: string): string => text.replace(/\r\n?/g, '\n');

/** A text with plain line ends, in those of the stored text that it came from. */
export function asStored(plain: string, stored: string): string {
  if (plain === withPlainLineEnds(stored)) return stored;
  return stored.includes('\r\n') ? plain.replaceAll('\n', '\r\n') : plain;
}

/** A string as CodeMirror's `Text`, with plain line ends. */
export const toText = (text: string): Text => Text.of(text.split(/\r\n?|\n/));

const lines = /[^\n]*\n|[^\n]+/g;
/** A number or a word is one token, so that two changes to it never combine into a third value. */
const tokens = /\d*\.\d\w*|[\p{L}\p{M}\p{N}_]+|./gsu;
/** A word with the signs after it. Matching these first keeps a stray `=` from aligning two lines. */
const phrases = /(?:\d*\.\d\w*|[\p{L}\p{M}\p{N}_]+|.)(?:(?!\.\d)[^\p{L}\p{M}\p{N}_])*/gsu;
/** Past this many differing pieces, a diff gets coarser instead of slower. */
const maxEditLength = 1000;

function cut(text: string, { from, to, insert }: Hunk, piece: RegExp): [string[], string[]] {
  return [text.slice(from, to).match(piece) ?? [], insert.match(piece) ?? []];
}

/** Shortens a replacement by the pieces that both sides start with, and then those they end with. */
function trim(text: string, hunk: Hunk, piece: RegExp): Hunk {
  const [before, after] = cut(text, hunk, piece);
  const shorter = Math.min(before.length, after.length);
  let [count, head, tail] = [0, 0, 0];
  for (; count < shorter && before[count] === after[count]; count++)
    head += before[count]?.length ?? 0;
  for (let i = -1; count < shorter && before.at(i) === after.at(i); count++)
    tail += before.at(i--)?.length ?? 0;
  const insert = hunk.insert.slice(head, hunk.insert.length - tail);
  return { from: hunk.from + head, to: hunk.to - tail, insert };
}

/** Splits a replacement into smaller ones, between the pieces that both sides share. */
function refine(text: string, whole: Hunk, piece: RegExp): Hunk[] {
  const hunk = trim(text, whole, piece);
  const isTwoSided = hunk.from < hunk.to && hunk.insert !== '';
  const parts = isTwoSided && diffArrays(...cut(text, hunk, piece), { maxEditLength });
  if (!parts) return [hunk];
  const hunks: Hunk[] = [];
  let at = hunk.from;
  for (const part of parts) {
    const value = part.value.join('');
    const end = part.added ? at : at + value.length;
    if (part.added || part.removed) {
      const open = hunks.at(-1)?.to === at ? hunks.pop() : undefined;
      const insert = (open?.insert ?? '') + (part.added ? value : '');
      hunks.push({ from: open?.from ?? at, to: end, insert });
    }
    at = end;
  }
  return hunks;
}

/** The changes that turn one plain text into another, in whole words and numbers. */
export function diffTexts(from: string, to: string): ChangeSet {
  const hunks = refine(from, { from: 0, to: from.length, insert: to }, lines)
    .flatMap((hunk) => refine(from, trim(from, hunk, tokens), phrases))
    .flatMap((hunk) => refine(from, hunk, tokens));
  return ChangeSet.of(hunks, from.length);
}

function listHunks(changes: ChangeSet): Hunk[] {
  const hunks: Hunk[] = [];
  changes.iterChanges((from, to, _fromB, _toB, inserted) => {
    hunks.push({ from, to, insert: inserted.toString() });
  });
  return hunks;
}

/** How many characters must be removed or added to turn one text into another. */
function editDistance(from: string, to: string): number {
  return listHunks(diffTexts(from, to))
    .flatMap((hunk) => refine(from, hunk, /./gs))
    .reduce((sum, hunk) => sum + hunk.to - hunk.from + hunk.insert.length, 0);
}

/** The candidate whose text differs least from `text`; the first of equals. */
export function findNearest<T extends { text: string }>(
  candidates: readonly [T, ...T[]],
  text: string,
): T {
  if (candidates.length === 1) return candidates[0];
  const measured = candidates.map((it) => ({ it, distance: editDistance(it.text, text) }));
  return measured.reduce((best, next) => (next.distance < best.distance ? next : best)).it;
}

/** Two changes to one text, each made to apply after the other. Either order gives one result. */
export interface Transformed {
  ours: ChangeSet;
  theirs: ChangeSet;
}

/** Of two insertions at one place, whole lines go first, and one that starts a new line goes last. */
function lineOrder({ insert }: Hunk): number {
  return insert.startsWith('\n') ? 1 : insert.endsWith('\n') ? -1 : 0;
}

/**
 * Maps two changes to one text through each other; null where one reaches inside the other.
 * A change that both make counts once, unless `repeats` is set.
 */
export function mergeChanges(
  ours: ChangeSet,
  theirs: ChangeSet,
  { repeats = false } = {},
): Transformed | null {
  const sides = { ours, theirs };
  const hunks = (['ours', 'theirs'] as const)
    .flatMap((side) => listHunks(sides[side]).map((hunk) => ({ ...hunk, side })))
    .sort((a, b) => a.from - b.from || a.to - b.to || lineOrder(a) - lineOrder(b));
  const mapped = { ours: [] as Hunk[], theirs: [] as Hunk[] };
  const growth = { ours: 0, theirs: 0 };
  for (const [index, { from, to, insert, side }] of hunks.entries()) {
    const [last, next] = [hunks[index - 1], hunks[index + 1]];
    const isSame = (other: Hunk | undefined) =>
      !repeats && other?.from === from && other.to === to && other.insert === insert;
    if (last && from < last.to && !isSame(last)) return null;
    const shift = growth[side === 'ours' ? 'theirs' : 'ours'];
    if (!isSame(last) && !isSame(next)) {
      mapped[side].push({ from: from + shift, to: to + shift, insert });
    }
    growth[side] += insert.length - (to - from);
  }
  return {
    ours: ChangeSet.of(mapped.ours, theirs.newLength),
    theirs: ChangeSet.of(mapped.theirs, ours.newLength),
  };
}

/** As `mergeChanges`, for keys, which cannot be refused: all that either side inserts stays. */
export function interleaveChanges(ours: ChangeSet, theirs: ChangeSet): Transformed {
  return (
    mergeChanges(ours, theirs, { repeats: true }) ?? {
      ours: ours.map(theirs, true),
      theirs: theirs.map(ours),
    }
  );
}

/** Both sides' changes to `base`, or null where they change the same word or number differently. */
export function mergeTexts(ours: string, base: string, theirs: string): string | null {
  const plain = withPlainLineEnds(base);
  const ourChanges = diffTexts(plain, withPlainLineEnds(ours));
  const merged = mergeChanges(ourChanges, diffTexts(plain, withPlainLineEnds(theirs)));
  if (!merged) return null;
  const text = ourChanges.compose(merged.theirs).apply(toText(plain)).toString();
  const keptLineEnds = theirs.includes('\r\n') === base.includes('\r\n');
  return asStored(text, keptLineEnds ? ours : theirs);
}
