import { Chunk, presentableDiff } from '@codemirror/merge';
import { ChangeSet, Text } from '@codemirror/state';

/** Past this, a diff gets coarser instead of slower. */
const effort = { scanLimit: 2000, timeout: 25 };

/** A text as the editor holds it. */
export const withPlainLineEnds = (text: string): string => text.replace(/\r\n?/g, '\n');

/** What the editor holds, as it is to be stored: in the line ends of the text that it came from. */
export function asStored(shown: string, stored: string): string {
  if (shown === withPlainLineEnds(stored)) return stored;
  return stored.includes('\r\n') ? shown.replaceAll('\n', '\r\n') : shown;
}

/** The small changes that turn one text into another, so that cursors and marks keep their places. */
export function changesBetween(from: string, to: string): ChangeSet {
  const changes = presentableDiff(from, to, effort).map(({ fromA, toA, fromB, toB }) => ({
    from: fromA,
    to: toA,
    insert: to.slice(fromB, toB),
  }));
  return ChangeSet.of(changes, from.length);
}

/** Where each new or changed line of `after` starts. A removal counts for the line that follows. */
export function changedLineStarts(before: string, after: string): number[] {
  const lines = Text.of(after.split('\n'));
  return Chunk.build(Text.of(before.split('\n')), lines, effort).flatMap(({ fromB, endB }) => {
    const lineAt = (offset: number) => lines.lineAt(Math.min(offset, lines.length)).number;
    const first = lineAt(fromB);
    return Array.from({ length: lineAt(endB) - first + 1 }, (_, i) => lines.line(first + i).from);
  });
}
