import type { Params } from '../../contract/tools/fields';
import { sayList } from '../../contract/wording';
import { buildUiTree, listControls, type DescribedProgram } from '../player/controls';
import { metadataValues } from '../player/metadata';
import type { UiItem } from '../player/program';
import { clamp } from '../player/scale';
import { findCalls } from './syntax/calls';
import { endOf, splice, tokenize, type Token } from './syntax/lexer';

/** A call of `hslider`, `vslider` or `nentry` in the text, and the span of its default. */
interface Site {
  label: Token;
  start: number;
  end: number;
}

const tag = 'famulus_site';
const mostNamed = 8;
/** The compiler describes a default to this many digits, and the player goes by its description. */
const keptDigits = 6;

function findSites(code: string): Site[] {
  const tokens = tokenize(code);
  return findCalls(tokens).flatMap(({ name, first, args: [, value] }) => {
    const label = tokens[first + 2];
    if (!/^(?:[hv]slider|nentry)$/.test(name) || label?.kind !== 'string' || !value) return [];
    return { label, start: tokens[value[0]]!.start, end: endOf(tokens[value[1] - 1]!) };
  });
}

const readTags = (item: UiItem): [path: string, tag: string | undefined][] =>
  'items' in item
    ? item.items.flatMap(readTags)
    : [[item.address, metadataValues(item.meta, tag)[0]]];

/**
 * Which controls each site makes. Groups, `par` and functions hide that in the text, so the code is
 * compiled with a number in each label.
 */
async function traceSites(
  code: string,
  compile: (code: string) => Promise<DescribedProgram | null>,
) {
  const sites = findSites(code);
  const firstWithLabel = new Map(sites.map(({ label }, i) => [label.text, i] as const).reverse());
  // One control may be written out twice. Two numbers would make it two controls with one path.
  for (const numbers of [
    [...sites.keys()],
    sites.map(({ label }) => firstWithLabel.get(label.text)),
  ]) {
    const labels = sites.map(({ label }, i) => {
      const quote = endOf(label) - 1;
      return { start: quote, end: quote, text: `[${tag}:${numbers[i]!}]` };
    });
    const program = await compile(splice(code, labels));
    if (!program) continue;
    const tags = new Map(buildUiTree(program).flatMap(readTags));
    const controls = listControls(program);
    return sites.map((site, i) => ({
      ...site,
      paths: controls
        .map(({ path }) => path)
        .filter((path) => tags.get(path) === String(numbers[i])),
    }));
  }
  return [];
}

/**
 * The code with these values as the defaults of its controls, and warnings for those that cannot be
 * written. `compile` gives the program of a text, or null if it does not compile.
 */
export async function bakeDefaults(
  code: string,
  values: Params,
  compile: (code: string) => Promise<DescribedProgram | null>,
): Promise<{ code: string; warnings: string[] }> {
  const program = await compile(code);
  const controls = program ? listControls(program) : [];
  const wanted = new Map(
    controls.map((one) => [one.path, clamp(one, values[one.path] ?? one.init)]),
  );
  const changed = controls.filter(
    ({ path, init, kind }) => kind !== 'button' && wanted.get(path) !== init,
  );
  if (changed.length === 0) return { code, warnings: ['Those values are the defaults already.'] };

  const reasons = new Map(
    changed.map(({ path, kind }) => [
      path,
      kind === 'checkbox' ? 'a checkbox has no default in Faust' : 'it is defined in another file',
    ]),
  );
  const sites = (await traceSites(code, compile)).filter(({ paths }) =>
    paths.some((path) => reasons.has(path)),
  );
  const replacements = sites.flatMap(({ start, end, paths }) => {
    const [value, ...others] = new Set(paths.map((path) => wanted.get(path)));
    for (const path of paths) {
      if (others.length === 0) reasons.delete(path);
      else if (reasons.has(path))
        reasons.set(path, 'one line of code makes several controls, and their values differ');
    }
    return others.length === 0
      ? { start, end, text: String(Number(value!.toPrecision(keptDigits))) }
      : [];
  });
  const warnings = [...new Set(reasons.values())].map((reason) => {
    const paths = [...reasons.keys()].filter((path) => reasons.get(path) === reason);
    return `Not written into the code: ${sayList(paths, mostNamed)}, since ${reason}.`;
  });
  return { code: splice(code, replacements), warnings };
}
