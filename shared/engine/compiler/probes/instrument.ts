// A probe is a bargraph that is attached to a signal, and so leaves its value and its type alone.
import type { Source } from '../service';
import { cleanSource } from '../syntax/clean';
import { endOf, splice, tokenize, unquoted } from '../syntax/lexer';
import { outline, type Definition } from '../syntax/outline';
import type { Target } from './targets';

/**
 * A probe on a definition. It sits `inline`, wherever the name is used; or `beside` the uses, which
 * is the only way for a constant, and for a name that the sound does not depend on.
 */
export interface Tap {
  id: number;
  target: Target;
  place: 'inline' | 'beside';
}

/**
 * What a probe's bargraphs hold: each `sample`, or the `range` of the last whole window. A range's
 * flags are 1 once there has been a window, and 2 at once for a NaN, since that may stop the patch.
 */
export type Reading = 'sample' | 'range';

/** The window of a `range`, in frames: as many as the worklet plays between two reports. */
const rangeFrames = 1024;

/**
 * The compiler gives one memory offset for all bargraphs that share a path, but numbers those that
 * have no label. So a tap's label is all metadata: its id, the signal's output, and what it holds.
 */
const bargraph = (part: string) => `hbargraph("[famulus_tap:%t %c ${part}]", 0, 1)`;

const meters: Record<Reading, string> = {
  sample: `$meter(t, c) = ${bargraph('value')};`,
  range: `$meter(t, c, x) = (window(min, finite(3e38)) : ${bargraph('low')}) + (window(max, finite(-3e38)) : ${bargraph('high')})
      + (window(max, 1) + 2 * (window(max, 1 - isFinite) | running(max, 1 - isFinite)) : ${bargraph('flags')})
    with {
      isFinite = abs(float(x)) < 3e38;
      finite(else) = select2(isFinite, else, float(x));
      starts = ((+(1) : %(${rangeFrames})) ~ _) == 1;
      running(pick, y) = select2(starts, pick(y), y) ~ _;
      window(pick, y) = select2(starts, _, running(pick, y)') ~ _;
    };`,
};

/**
 * `inline` keeps a list a list and a constant a constant, since patterns, counts and ranges need
 * them so. Only for a constant does the compiler fold `x > 0 | x <= 0` to 1.
 */
const helpers = `
  $inline(t, c, (a, b)) = $inline(t, c, a), $inline(t, c + outputs(a), b);
  $inline(t, c, x) = $shaped(inputs(x), outputs(x), t, c, x);
  $shaped(0, 1, t, c, x) = case { (1) => x; (n) => $each(t, c, x); }((x > 0) | (x <= 0));
  $shaped(i, 0, t, c, x) = x;
  $shaped(i, o, t, c, x) = $each(t, c, x);
  $each(t, c, x) = x : par(i, outputs(x), _ <: attach(_, $meter(t, c + i)));
  $beside(t, 0, x, sound) = sound
    : attach(_, (x : par(i, outputs(x), $meter(t, i)) :> _)), par(i, outputs(sound) - 1, _);
  $beside(t, i, x, sound) = sound;
`;

/** Text that goes round a stretch of a file. */
interface Wrap {
  file: string;
  start: number;
  end: number;
  before: string;
  after: string;
}

const bodyOf = ({ body, end }: Definition) => ({ start: body[0]?.start ?? end - 1, end: end - 1 });

/** The offset of the `with` or `letrec` that opens a block, unless it stands in parentheses. */
function openerOffset({ definition, block }: NonNullable<Target['parent']>): number | undefined {
  const before = definition.body.filter(({ start }) => start < block.start);
  const depth = before.reduce(
    (sum, { text }) => sum + Number(text === '(') - Number(text === ')'),
    0,
  );
  return depth === 0 && /^(?:with|letrec)$/.test(block.opener) ? before.at(-1)?.start : undefined;
}

/** Whether the top of its file can name a target: it lies in nothing but environments. */
const isReachable = ({ parent }: Target): boolean =>
  !parent ||
  (parent.block.opener === 'environment' &&
    parent.definition.signature.length === 0 &&
    isReachable(parent.target));

/** The source with these bargraphs' labels moved into metadata, so that each gets its own offset. */
export function unlabelBargraphs(source: Source, labels: Set<string>): Source {
  const unlabel = (text: string) => {
    const code = cleanSource(text);
    const splices = tokenize(code).flatMap((token, at, all) => {
      if (token.kind !== 'string' || !/^[hv]bargraph$/.test(all[at - 2]?.text ?? '')) return [];
      const label = unquoted(token)
        .replace(/\[[^[\]]*\]/g, '')
        .trim();
      return labels.has(label)
        ? { start: token.start, end: endOf(token), text: `"[famulus_label:${label}]"` }
        : [];
    });
    return splice(code, splices);
  };
  const files = Object.entries(source.files).map(([file, text]) => [file, unlabel(text)] as const);
  return { ...source, code: unlabel(source.code), files: Object.fromEntries(files) };
}

/** The source with probes in it. A tap that cannot be placed is left out. */
export function instrument(source: Source, taps: Tap[], reading: Reading): Source {
  const { filename } = source;
  const textOf = (file: string) =>
    cleanSource(file === filename ? source.code : (source.files[file] ?? ''));
  const process = outline(textOf(filename)).definitions.find(({ name }) => name === 'process');
  const aliases: string[] = [];

  const wraps = taps.flatMap(({ id, target, place }): Wrap[] => {
    const { file, path, rules, parent } = target;
    const inline = { file, before: ` $inline(${id}, 0, (`, after: '))' };
    if (place === 'inline') return rules.map((rule) => ({ ...inline, ...bodyOf(rule) }));
    const beside = (name: string) => ({
      before: ` $beside(${id}, inputs(${name}), ${name}, (`,
      after: ')) ',
    });
    const end = parent && openerOffset(parent);
    if (parent && end)
      return [{ file, ...bodyOf(parent.definition), end, ...beside(rules[0].name) }];
    if (!process || !isReachable(target)) return [];
    // The alias stands at the top, where no name of process's own can hide what it names.
    aliases.push(
      `famulus_probed_${id} = ${file === filename ? '' : `library("${file}").`}${path};`,
    );
    return [{ file: filename, ...bodyOf(process), ...beside(`famulus_probed_${id}`) }];
  });

  const texts = [...new Set(wraps.map(({ file }) => file))].map((file, number) => {
    // Imported files share one scope, so each has the helpers under names of its own.
    const named = (text: string) => text.replaceAll('$', `famulus_${number}_`);
    const outerFirst = wraps
      .filter((wrap) => wrap.file === file)
      .sort((a, b) => a.start - b.start || b.end - a.end);
    const code = splice(textOf(file), [
      ...outerFirst.toReversed().map(({ end, after }) => ({ start: end, end, text: after })),
      ...outerFirst.map(({ start, before }) => ({ start, end: start, text: named(before) })),
    ]);
    return [
      file,
      [code, named(helpers + meters[reading]), ...(file === filename ? aliases : [])].join('\n'),
    ] as const;
  });
  const { [filename]: code = source.code, ...files } = Object.fromEntries(texts);
  return { ...source, code, files: { ...source.files, ...files } };
}
