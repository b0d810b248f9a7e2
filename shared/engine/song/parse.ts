// From a song's text to its data, or to mistakes on their lines.
import { LRUCache } from 'lru-cache';
import { isMap, isNode, isScalar, isSeq, parseDocument, visit } from 'yaml';
import type { Document, Pair, YAMLError, YAMLMap } from 'yaml';
import { Failure } from '../../contract/errors';
import { formatBytes, limits } from '../../contract/limits';
import type { Diagnostic } from '../../contract/tools/fields';
import type { Rejection } from '../compiler/service';
import { checkSong } from './check';
import { foldText, isFolded, unfoldRows } from './long-lists';
import { quote, sayProblem, type Place, type Problem } from './problem';
import { shapeSong } from './schema';
import { songFormat, type Song } from './song';

const mostProblems = 10;

/** A problem of the text itself has an offset instead of a place. */
type Located = Problem & { offset?: number };

/** Keys are checked for repeats here, since the library's own check takes quadratic time. */
export const readDocument = (text: string): Document =>
  parseDocument(text, { uniqueKeys: false, prettyErrors: false, logLevel: 'silent' });

const keyText = ({ key }: Pair) => String(isScalar(key) ? key.value : key);

/** The pair of a map that has this key, which YAML may have read as a number. */
export const findPair = (map: YAMLMap, key: string): Pair | undefined =>
  map.items.find((pair) => keyText(pair) === key);

/** Where a place is in the text, or else the nearest one above it. */
function offsetOf(document: Document, place: Place): number {
  let [node, offset]: [unknown, number] = [document.contents, 0];
  for (const key of place) {
    const pair = isMap(node) ? findPair(node, String(key)) : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const shown = pair?.key ?? node;
    offset = (isNode(shown) ? shown.range?.[0] : undefined) ?? offset;
  }
  return offset;
}

function explainSyntax({ code, message, pos: [offset] }: YAMLError, text: string): Located {
  const line = text.slice(text.lastIndexOf('\n', offset - 1) + 1).split('\n', 1)[0]!;
  const hints: [boolean, string][] = [
    [code === 'TAB_AS_INDENT', 'Indent with spaces.'],
    [/:\s+\|\s*[Xxo.-]/.test(line), 'Put a pattern that starts with | in quotes.'],
    [code === 'MULTIPLE_DOCS', 'A file holds one song: remove the --- line.'],
    [/[[\]{}]/.test(message), 'Close each [ and {, and part their items with commas.'],
  ];
  const hint =
    hints.find(([applies]) => applies)?.[1] ??
    'Write name: value, with a space after the colon, and indent the fields of one map alike.';
  return { place: [], offset, message: message.slice(0, 200).replace(/\.?$/, '.'), hint };
}

/** Keys that would be lost on the way to plain data. */
function findLostKeys(document: Document): Located[] {
  const lost: Located[] = [];
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<string>();
      for (const pair of items) {
        const [key, offset] = [keyText(pair), isNode(pair.key) ? pair.key.range?.[0] : 0];
        if (seen.has(key) || key === '__proto__') {
          const message = `${quote(key)} ${seen.has(key) ? 'is given twice' : 'cannot be a name'}.`;
          lost.push({ place: [], offset, message, hint: 'Rename it, or remove it.' });
        }
        seen.add(key);
      }
    },
  });
  return lost;
}

/** Plain data as a song, or its first few problems. */
function judge(data: unknown): Song | Problem[] {
  const { format } = (data ?? {}) as { format?: unknown };
  if (typeof format === 'number' && format > songFormat) {
    const message = `The song has format ${format}, and this Famulus reads up to ${songFormat}.`;
    return [{ place: ['format'], message, hint: 'Update Famulus.' }];
  }
  const song = shapeSong(data ?? {});
  if (Array.isArray(song)) return song;
  const problems: Problem[] = [];
  for (const problem of checkSong(song)) if (problems.push(problem) === mostProblems) break;
  return problems.length > 0 ? problems : song;
}

/** A problem as the failure of a command. */
export const problemFailure = (problem: Problem): Failure =>
  new Failure(problem.code ?? 'invalid_args', sayProblem(problem), problem.hint);

/** Plain data as a song with its defaults. It throws a `Failure` for the first mistake. */
export function toSong(data: unknown): Song {
  const song = judge(data);
  if (Array.isArray(song)) throw problemFailure(song[0]!);
  return song;
}

function readSong(text: string, folded = foldText(text)): Song | Located[] {
  try {
    const document = readDocument(folded);
    // The errors after the first mostly follow from it.
    const found = document.errors[0]
      ? [explainSyntax(document.errors[0], folded)]
      : findLostKeys(document);
    // Their offsets must be those of the whole text.
    if (found.length > 0) return folded === text ? found : readSong(text, text);
    // A field with nothing after its colon counts as left out.
    const reviver = (key: unknown, value: unknown) =>
      isFolded(value)
        ? unfoldRows(value)
        : (value ?? (/^\d+$/.test(String(key)) ? null : undefined));
    return judge(document.toJS({ reviver }));
  } catch (thrown) {
    const message = `The song cannot be read: ${Failure.from(thrown).message.slice(0, 200)}.`;
    return [{ place: [], message, hint: 'Write it with less nesting, and without *aliases.' }];
  }
}

/** An edit, its check, its render and the editor all read the same text. */
const recent = new LRUCache<string, Song | Located[]>({
  max: 8,
  memoMethod: (text) => readSong(text),
});

/** Problems of a song as diagnostics on the lines of its text. */
export function rejectSong(text: string, file: string, problems: Located[]): Rejection {
  let document: Document | undefined;
  const diagnostics = problems.slice(0, mostProblems).map((problem): Diagnostic => {
    const { place, offset = place.length && offsetOf((document ??= readDocument(text)), place) } =
      problem;
    const line = text.slice(0, Math.min(offset, text.trimEnd().length)).split('\n').length;
    return { file, line, message: sayProblem(problem), hint: problem.hint };
  });
  diagnostics.sort((a, b) => a.line - b.line);
  const errors = diagnostics.map(({ line, message }) => `${file}:${line}: ${message}`).join('\n');
  return { ok: false, errors, diagnostics };
}

/** Reads a song's text. It throws only past the limit of size. */
export function parseSong(text: string, filename: string): { ok: true; song: Song } | Rejection {
  if (text.length > limits.songBytes) {
    throw new Failure(
      'too_large',
      `${filename} is ${formatBytes(text.length)}; the limit is ${formatBytes(limits.songBytes)}.`,
      'Let parts repeat, or split it into several songs.',
    );
  }
  const song = recent.memo(text);
  return Array.isArray(song) ? rejectSong(text, filename, song) : { ok: true, song };
}
