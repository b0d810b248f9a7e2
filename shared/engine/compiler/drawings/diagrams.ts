import { sayList } from '../../../contract/wording';
import { asWritten } from '../syntax/printed';
import { fitLines } from './summaries';

/** A patch's block diagrams as SVG, by the filenames that their links use. */
export type Diagrams = Record<string, string>;

const links = /(?<=<a xlink:href=")[^"]+/g;
/** A box's label is centred; a frame's is not. The outer frame is drawn last. */
const frameTitles = /<text (?![^<>]*text-anchor)[^<>]*>([^<]*)/g;
const labels = /(?<=<text [^<>]*>)[^<]*/g;

/** A label as the source has it: without the number of a parameter's slot, or the compiler's own words. */
function plainLabel(label: string): string {
  const plain = { Abstraction: 'function', fSamplingFreq: 'sample rate' };
  if (Object.hasOwn(plain, label)) return plain[label as keyof typeof plain];
  // Faust escapes markup in labels, but not the control characters that XML forbids.
  return asWritten(label.replace(/^\[\d+\] /, '')).replace(/[^\t\n\r -\ufffd]/g, ' ');
}

/**
 * The compiler's diagrams of one entry, with plain labels, and named after their boxes instead of
 * their addresses: `process.svg`, `lowpass.svg`, `lowpass-2.svg`. The top one must be first.
 */
export function tidyDiagrams(written: Diagrams, entry: string): Diagrams {
  const counts = new Map([['effect', 1]]);
  const names = new Map(
    Object.entries(written).map(([file, svg], at) => {
      const title = [...svg.matchAll(frameTitles)].at(-1)?.[1] ?? '';
      const stem = at === 0 ? entry : title.replace(/\W/g, '') || 'box';
      // Names that differ only in case are one file on most disks.
      const count = (counts.get(stem.toLowerCase()) ?? 0) + 1;
      counts.set(stem.toLowerCase(), count);
      const name = `${entry === 'effect' ? 'effect-in-' : ''}${stem}${count > 1 ? `-${count}` : ''}`;
      return [file, `${at === 0 ? entry : name}.svg`];
    }),
  );
  const rename = (file: string) => names.get(file) ?? file;
  return Object.fromEntries(
    Object.entries(written).map(([file, svg]) => [
      rename(file),
      svg
        .replace(/<[^<>]*>/g, (tag) =>
          tag.replace(/\d+\.\d{6}/g, (number) => String(Number(number))),
        )
        .replace(links, rename)
        .replace(labels, plainLabel),
    ]),
  );
}

/**
 * One SVG that shows a diagram, and holds all that its links lead to. It needs no script: a page is
 * shown while it is the address's target.
 */
export function bundleDiagrams(diagrams: Diagrams, start: string): string {
  const anchor = (name: string) => name.replace(/\.svg$/, '');
  const reached = new Set([start]);
  for (const name of reached)
    for (const link of diagrams[name]?.match(links) ?? []) reached.add(link);
  // The first page stands last, since a style can only hide what follows the target.
  const pages = [...reached].reverse().map((name) => {
    const svg = diagrams[name] ?? '';
    const viewBox = /viewBox="[^"]*"/.exec(svg)?.[0] ?? '';
    const shapes = svg
      .replace(/^[^]*?<svg [^>]*>/, '')
      .replace(links, (link) => `#${anchor(link)}`);
    const shown = name === start ? 'class="first"' : 'display="none"';
    return `<g id="${anchor(name)}" ${shown}><svg ${viewBox}>${shapes.trim()}</g>\n`;
  });
  const size = /width="[^"]*" height="[^"]*"/.exec(diagrams[start] ?? '')?.[0] ?? '';
  return `<?xml version="1.0"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" ${size}>
<style>:root { width: 100%; height: 100% } g:target { display: inline } g:target ~ .first { display: none }</style>
${pages.join('')}</svg>
`;
}

const entities: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

/** A diagram's boxes, and the diagrams that they open onto. */
function readBoxes(svg: string): { label: string; link: string | undefined }[] {
  const boxes = svg.matchAll(
    /(?:<a xlink:href="([^"]+)">\s*)?<text [^<>]*text-anchor[^<>]*>([^<]*)/g,
  );
  return [...boxes].map(([, link, label = '']) => ({
    label: label.replace(/&(\w+);/g, (entity, name: string) => entities[name] ?? entity),
    link,
  }));
}

const summarizedLevels = 3;

/** What a diagram holds, and then those within it, level by level. Of namesakes it tells the first. */
export function summarizeDiagrams(diagrams: Diagrams, start: string): string {
  const [depths, told] = [new Map([[start, 1]]), new Set<string>()];
  const lines: string[] = [];
  for (const [name, depth] of depths) {
    const boxes = readBoxes(diagrams[name] ?? '').filter(({ label }) =>
      Number.isNaN(Number(label)),
    );
    for (const { label, link } of boxes) {
      if (link && depth < summarizedLevels && !told.has(label)) depths.set(link, depth + 1);
      if (link) told.add(label);
    }
    const [opening, plain] = [
      boxes.flatMap(({ link }) => link ?? []),
      boxes.filter(({ link }) => !link),
    ];
    lines.push(
      `${name}: ${sayList([...new Set([...opening, ...plain.map(({ label }) => label)])], 16)}`,
    );
  }
  const heading = `The boxes of ${start}, numbers aside, and of ${summarizedLevels - 1} levels within it. Give a name that ends in .svg as \`diagram\` to go deeper.`;
  return fitLines(heading, lines, 'diagram');
}
