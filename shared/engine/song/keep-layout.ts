// The YAML library keeps comments, but prints spaces and line breaks in its own way.
import { diffArrays } from 'diff';

/** Lines `from` up to `to` of a text are replaced by `lines`. */
interface Hunk {
  from: number;
  to: number;
  lines: string[];
}

const bare = (line: string) => line.replace(/\s/g, '');

/** How one text differs from another, a line at a time where they have the same lines but for spaces. */
function findHunks(base: string[], other: string[], key = (line: string) => line): Hunk[] {
  const parts = diffArrays(base.map(key), other.map(key), { maxEditLength: 1000 });
  if (!parts) return [{ from: 0, to: base.length, lines: other }];
  const hunks: Hunk[] = [];
  let [at, otherAt] = [0, 0];
  let open: Hunk | undefined;
  for (const { added, removed, count } of parts) {
    const lines = removed ? [] : other.slice(otherAt, (otherAt += count));
    if (added || removed) {
      if (!open) hunks.push((open = { from: at, to: at, lines: [] }));
      if (removed) open.to = at += count;
      else open.lines = open.lines.concat(lines);
      continue;
    }
    open = undefined;
    for (const line of lines) {
      if (line !== base[at++]) hunks.push({ from: at - 1, to: at, lines: [line] });
    }
  }
  return hunks;
}

const overlap = (a: Hunk, b: Hunk) => a.from < b.to && b.from < a.to;

/** A changed line keeps its comment in the column where it stood. */
function alignComment(line: string, originals: string[]): string {
  const [, code, comment] = /^(.*\S) (#.*)$/.exec(line) ?? [];
  const original = comment && originals.find((it) => it.endsWith(`  ${comment}`));
  return original ? `${code!.padEnd(original.length - comment.length - 1)} ${comment}` : line;
}

/**
 * Gives `edited` the layout of `original`, wherever the edit spared the lines. `reprinted` is the
 * original as the library prints it.
 */
export function keepLayout(original: string, reprinted: string, edited: string): string {
  if (original === reprinted) return edited;
  const base = reprinted.split('\n');
  const edits = findHunks(base, edited.split('\n'));
  const layout = findHunks(base, original.split('\n'), bare);
  const spared = layout.filter((hunk) => !edits.some((edit) => overlap(edit, hunk)));
  const aligned = edits.map((edit) => {
    const originals = layout.filter((hunk) => overlap(edit, hunk)).flatMap(({ lines }) => lines);
    return { ...edit, lines: edit.lines.map((line) => alignComment(line, originals)) };
  });

  const pieces: string[][] = [];
  let at = 0;
  for (const hunk of [...aligned, ...spared].sort((a, b) => a.from - b.from || a.to - b.to)) {
    pieces.push(base.slice(at, hunk.from), hunk.lines);
    at = hunk.to;
  }
  return [...pieces, base.slice(at)].flat().join('\n');
}
