import type { LibrarySymbol } from '../../../contract/tools/library';

export type Doc = Pick<LibrarySymbol, 'summary' | 'description' | 'usage' | 'params' | 'testCode'>;

/** A documentation comment in the standard library's style, with the names that it is for. */
interface DocBlock extends Doc {
  /** `fdelay[N]`, written here as `fdelay#`, stands for `fdelay1`, `fdelay2`, and so on. */
  names: string[];
}

/** Bounds on what is searched for each definition, so that no text takes quadratic time. */
const [longestComment, longestCountedName] = [200, 100];

const isComment = (line: string) => line.trimStart().startsWith('//');
const uncomment = (line: string) => line.replace(/^\s*\/\/ ?/, '').trimEnd();
const isRule = (line: string) => /^\s*\/\/ ?[-=#]{5}/.test(line);
const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();

/** Each comment that opens with a ruled title, such as //---`(fi.)lowpass`---. */
function docBlocks(lines: string[]): DocBlock[] {
  const blocks: DocBlock[] = [];
  const isTitle = (line: string) => /^\/\/ ?-+ ?`/.test(line);
  lines.forEach((title, at) => {
    if (!isTitle(title)) return;
    const names = [...title.matchAll(/`(?:\(\w+\.?\)\.?)?(\w+)(\[\w\])?(\w*)/g)].map(
      ([, stem = '', counted, tail = '']) => stem + (counted ? '#' : '') + tail,
    );
    const body: string[] = [];
    for (let next = at + 1; next < lines.length; next++) {
      const line = lines[next] ?? '';
      if (!isComment(line) || isTitle(line) || (isRule(line) && body.length > 0)) break;
      body.push(uncomment(line));
    }
    blocks.push({ names, ...parseDoc(body.join('\n')) });
  });
  return blocks;
}

/** Gives the first documentation comment in these lines that is for a name. */
export function docFinder(lines: string[]): (name: string) => Doc | undefined {
  const blocks = docBlocks(lines);
  const places = new Map(
    blocks.flatMap(({ names }, at) => names.map((name) => [name, at] as const)).reverse(),
  );
  return (name) => {
    // A count is a digit, and perhaps one more character.
    const counted = [...name.slice(0, longestCountedName).matchAll(/\d/g)].flatMap(({ index }) =>
      [1, 2].map((length) => `${name.slice(0, index)}#${name.slice(index + length)}`),
    );
    return blocks[Math.min(...[name, ...counted].map((title) => places.get(title) ?? Infinity))];
  };
}

/** The plain comment just above a line, or else the one at its end. */
export function commentAt(lines: string[], line: number): Doc {
  const above: string[] = [];
  for (let at = line - 2; at >= Math.max(0, line - longestComment); at--) {
    const text = lines[at] ?? '';
    if (text.startsWith('declare ')) continue;
    if (!isComment(text) || isRule(text)) break;
    above.push(uncomment(text));
  }
  const trailing = /;\s*\/\/(.*)$/.exec(lines[line - 1] ?? '')?.[1] ?? '';
  return parseDoc(above.reverse().join('\n') || trailing);
}

/** For each line, the title of the section that it is in, from //===Title=== comments. */
export function sections(lines: string[]): string[] {
  let section = '';
  return lines.map(
    (line) => (section = /^\/\/ ?={3,} ?([^=\s][^=]*)=/.exec(line)?.[1]?.trim() ?? section),
  );
}

function parseDoc(text: string): Doc {
  const [intro = '', ...parts] = text.split(/^ *#### */m);
  const part = (title: RegExp) => parts.find((candidate) => title.test(candidate)) ?? '';
  const description = intro.replace(/`\w+` is a standard Faust function\.?/g, '');
  return {
    summary: firstSentence(description),
    description: description.replace(/\n{3,}/g, '\n\n').trim(),
    usage: fenced(part(/^Usage/)),
    params: params(part(/^Usage/) + part(/^Where/) || intro),
    testCode: fenced(part(/^Test/)),
  };
}

function firstSentence(marked: string): string {
  const text = marked.replace(/\[([^[\]]*)\]\([^()]*\)/g, '$1');
  const paragraph = oneLine(text.trim().split(/\n\s*\n/)[0] ?? '');
  const sentence =
    /^.{12,}?(?<!\be\.g|\bi\.e|\b[A-Z])\.(?= |$)/.exec(paragraph.slice(0, 400))?.[0] ?? paragraph;
  return sentence.length > 200 ? `${sentence.slice(0, 199).trimEnd()}…` : sentence;
}

function fenced(text: string): string {
  return /```.*\n?([^]*?)(?:```|$)/.exec(text)?.[1]?.trim() ?? '';
}

function params(text: string): Doc['params'] {
  const bullets = text.matchAll(
    /^ ?[*-] +((?:`[^`\n]+`[, ]*)+|\w+(?=:)):?(.*(?:\n(?! ?[*-] ).+)*)/gm,
  );
  return [...bullets].map(([, name = '', description = '']) => ({
    name: name.replaceAll('`', '').trim(),
    description: oneLine(description),
  }));
}
