// A MIDI file brings thousands of notes, and the YAML library takes a second to read or print as
// many lines. So a long list of bare numbers passes through it folded into one word.

/** The lists whose items may be written as bare values, with the order of those. */
export const rowFields: Record<string, string[]> = {
  notes: ['beat', 'note', 'beats', 'velocity'],
  pedal: ['beat', 'beats'],
  tempoChanges: ['beat', 'bpm'],
};

/** A list with more items than this is written as rows, and folded. */
export const mostSpeltOut = 32;

const mark = 'folded-rows/';
const keyLine = /^( *)(notes|pedal|tempoChanges):( +#.*)?$/;
const rowLine = /^( *)- \[(\d[\d.e-]*(?:, \d[\d.e-]*){1,3})\]$/;
const foldedLine = /^( *)(\w+): folded-rows\/(\S+)(.*)$/gm;

export const isFolded = (value: unknown): value is string =>
  typeof value === 'string' && value.startsWith(mark);

export const foldRows = (rows: unknown[][]): string =>
  mark + rows.map((row) => row.join('_')).join('/');

export const unfoldRows = (folded: string): number[][] =>
  folded
    .slice(mark.length)
    .split('/')
    .map((row) => row.split('_').map(Number));

/** Folds each long list that is written just as `unfoldText` writes it, with no comment inside. */
export function foldText(text: string): string {
  const [lines, folded] = [text.split('\n'), [] as string[]];
  for (let at = 0; at < lines.length; at++) {
    const [, indent, key, comment = ''] = keyLine.exec(lines[at]!) ?? [];
    const rows: string[][] = [];
    while (indent !== undefined) {
      const [, own, values] = rowLine.exec(lines[at + rows.length + 1] ?? '') ?? [];
      if (own !== `${indent}  `) break;
      rows.push(values!.split(', '));
    }
    let next = at + rows.length + 1;
    while (rows.length > 0 && /^\s*(#.*)?$/.test(lines[next] ?? 'end')) next++;
    const following = lines.slice(at + rows.length + 1, next + 1);
    const isWhole = !following.some((line) => line.startsWith(`${indent ?? ''} `));
    if (rows.length > mostSpeltOut && isWhole) {
      folded.push(`${indent!}${key!}: ${foldRows(rows)}${comment}`);
      at += rows.length;
    } else folded.push(lines[at]!);
  }
  return folded.join('\n');
}

export const unfoldText = (text: string): string =>
  text.replace(foldedLine, (_, indent: string, key: string, rows: string, comment: string) => {
    const lines = rows.split('/').map((row) => `\n${indent}  - [${row.replaceAll('_', ', ')}]`);
    return `${indent}${key}:${comment}${lines.join('')}`;
  });

/** A text with only the first rows of each long list. The line for the rest is no valid row, so that it cannot be stored by mistake. */
export const abridgeText = (text: string): string =>
  foldText(text).replace(
    foldedLine,
    (_, indent: string, key: string, rows: string, comment: string) => {
      const all = rows.split('/');
      const first = unfoldText(
        `${indent}${key}: ${mark}${all.slice(0, mostSpeltOut).join('/')}${comment}`,
      );
      return `${first}\n${indent}  - (${all.length - mostSpeltOut} more)`;
    },
  );

/** The same for plain data. */
export const abridgeData = <T>(data: T): T =>
  JSON.parse(
    JSON.stringify(data, (key, value: unknown) =>
      Object.hasOwn(rowFields, key) && Array.isArray(value)
        ? (value as unknown[]).slice(0, mostSpeltOut)
        : value,
    ),
  ) as T;
