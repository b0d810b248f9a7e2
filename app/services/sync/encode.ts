import { diffArrays } from 'diff';
import { Failure } from '../../../shared/contract/errors';
import { encodeTextFile, readTextFile, type TextForm } from '../../../shared/engine/text-file';

type Bytes = Uint8Array<ArrayBuffer>;

/** The form of a file that has never been on disk. */
const plainForm: TextForm = { encoding: 'utf-8', bom: false, lineEnd: '\n' };

/** The form for a row to keep; none for the usual one. */
export const unusualForm = (form: TextForm): TextForm | undefined =>
  JSON.stringify(form) === JSON.stringify(plainForm) ? undefined : form;

/** Each line with its own end. Null if the encoding cannot hold them. */
function encodeLines(lines: string[], ends: (string | undefined)[], form: TextForm): Bytes | null {
  const pieces = lines.map((line, at) => {
    const text = at < lines.length - 1 ? `${line}\n` : line;
    const lineEnd = ends[at] ?? form.lineEnd;
    return encodeTextFile(text, { ...form, bom: form.bom && at === 0, lineEnd });
  });
  if (pieces.includes(null)) return null;
  return Uint8Array.from(pieces.flatMap((piece) => [...(piece ?? [])]));
}

const sameBytes = (a: Bytes | null, b: Bytes) =>
  a?.length === b.length && a.every((byte, at) => byte === b[at]);

/** For a file whose line ends differ: the lines that stay keep theirs. */
function encodeMixed(text: string, old: Bytes, oldText: string, form: TextForm): Bytes | null {
  const [oldLines, lines] = [oldText.split('\n'), text.split('\n')];
  const oldEnds = new TextDecoder(form.encoding).decode(old).match(/\r+\n|\r|\n/g) ?? [];
  if (!sameBytes(encodeLines(oldLines, oldEnds, form), old)) {
    throw new Failure(
      'invalid_args',
      `It holds bytes that are not ${form.encoding}, which would be lost.`,
      'Save it as UTF-8 in your editor; your change is then merged in.',
    );
  }
  const ends: (string | undefined)[][] = [];
  let [from, replaced] = [0, oldEnds.slice(0, 0)];
  for (const { added, removed, count } of diffArrays(oldLines, lines)) {
    const own = added ? replaced : oldEnds.slice(from, (from += count));
    replaced = removed ? own : [];
    if (!removed) ends.push(Array.from({ length: count }, (_, at) => own[at] ?? own.at(-1)));
  }
  return encodeLines(lines, ends.flat(), form);
}

/**
 * The bytes of a file's new text, in the encoding, byte order mark and line ends of its old bytes,
 * or else of the form that it last had.
 */
export function encodeLike(text: string, old: Bytes | TextForm = plainForm): Bytes {
  const clean = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const { text: oldText, form } = 'encoding' in old ? { text: '', form: old } : readTextFile(old);
  const bytes =
    'encoding' in old || sameBytes(encodeTextFile(oldText, form), old)
      ? encodeTextFile(clean, form)
      : encodeMixed(clean, old, oldText, form);
  if (bytes) return bytes;
  throw new Failure(
    'invalid_args',
    `The new text has a character that its encoding, ${form.encoding}, lacks.`,
    'Leave that character out, or save the file as UTF-8 in your editor.',
  );
}
