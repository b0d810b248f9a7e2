import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { windows1252fromString } from '@exodus/bytes/single-byte.js';
import { utf16fromString } from '@exodus/bytes/utf16.js';
import { utf8fromString } from '@exodus/bytes/utf8.js';
import { chardet } from 'jschardet';
import { Failure } from '../contract/errors';
import { formatBytes, limits } from '../contract/limits';

type Bytes = Uint8Array<ArrayBuffer>;

const encoders = {
  'utf-8': (text: string) => utf8fromString(text),
  'utf-16le': (text: string) => utf16fromString(text, 'uint8-le'),
  'utf-16be': (text: string) => utf16fromString(text, 'uint8-be'),
  'windows-1252': windows1252fromString,
};

/** How a text file was saved. */
export interface TextForm {
  encoding: keyof typeof encoders;
  /** Whether it starts with a byte order mark. */
  bom: boolean;
  /** What its first line ends with. */
  lineEnd: string;
}

/** The encodings that the detector may answer with, by its names for them. */
const encodings: Record<string, TextForm['encoding']> = {
  ascii: 'utf-8',
  'utf-8': 'utf-8',
  'utf-16-le': 'utf-16le',
  'utf-16-be': 'utf-16be',
  'iso8859-1': 'windows-1252',
};

/** Reads UTF-8, UTF-16 or Windows-1252 into a text with no byte order mark and `\n` for line ends. */
export function readTextFile(bytes: Uint8Array): { text: string; form: TextForm } {
  const { encoding: detected } = chardet.detect(bytes, {
    includeEncodings: Object.keys(encodings),
    noMatchEncoding: 'iso8859-1',
    compatNames: false,
    maxBytes: bytes.length + 1,
  });
  const marked = getBOMEncoding(bytes);
  const encoding = marked ?? encodings[detected ?? ''] ?? 'utf-8';
  const text = legacyHookDecode(bytes, encoding).replace(/^\uFEFF+/, '');
  return {
    text: text.replace(/\r+\n?/g, (ends) => '\n'.repeat(ends.endsWith('\n') ? 1 : ends.length)),
    form: { encoding, bom: marked !== null, lineEnd: /\r\n?|\n/.exec(text)?.[0] ?? '\n' },
  };
}

/** The text of `readTextFile` alone. */
export const decodeTextFile = (bytes: Uint8Array): string => readTextFile(bytes).text;

/** The bytes of a text in the form that a file had; null if that encoding cannot hold it. */
export function encodeTextFile(text: string, { encoding, bom, lineEnd }: TextForm): Bytes | null {
  try {
    return encoders[encoding]((bom ? '\uFEFF' : '') + text.replace(/\r?\n/g, lineEnd));
  } catch {
    return null;
  }
}

/** UTF-16 takes two bytes for a character that the limit counts as one. */
const largestSourceFile = 2 * limits.sourceBytes + 2;

/** The text of a Faust file, and its form. Refuses one that is too large, or no plain text. */
export function readSourceFile(name: string, bytes: Uint8Array): { text: string; form: TextForm } {
  if (bytes.length > largestSourceFile) {
    throw new Failure(
      'too_large',
      `${name} is ${formatBytes(bytes.length)}; the limit for a source is ${formatBytes(limits.sourceBytes)}.`,
      'Check that it is Faust code, and split it.',
    );
  }
  const { text, form } = readTextFile(bytes);
  if (!text.includes('\0') && !text.startsWith('{\\rtf')) return { text, form };
  throw new Failure(
    'invalid_args',
    `${name} is not plain text.`,
    'Save it from your editor as plain text, in UTF-8.',
  );
}

/** The text of `readSourceFile` alone. */
export const decodeSourceFile = (name: string, bytes: Uint8Array): string =>
  readSourceFile(name, bytes).text;
