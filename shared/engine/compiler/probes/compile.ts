import { sayList } from '../../../contract/wording';
import type { DspCode, Program, UiItem, UiWidget } from '../../player/program';
import type { CompileService, Source } from '../service';
import { instrument, tapLabel, type Reading, type Tap } from './instrument';
import { fullName, Targets, type Match, type Target } from './targets';

/** One signal of a probe. */
export interface ProbeSignal {
  /** Tells it from the probe's other signals. */
  label: string;
  /** The paths of its meters in the probed program: `value`, or `low`, `high` and `nonFinite`. */
  meters: Record<string, string>;
}

/** A name or a bargraph, with the signals that stand for it. */
export interface Probe {
  name: string;
  kind: 'signal' | 'function' | 'bargraph';
  /** Where it is defined, as `file:line`; for a bargraph, its path. */
  source: string;
  /** What the reader must know so as not to misread it. */
  notes: string[];
  signals: ProbeSignal[];
}

/** A program that sounds as the patch does and has the same controls, with meters for its probes. */
export interface ProbedProgram {
  program: Program;
  probes: Probe[];
}

const widgetsIn = (items: UiItem[]): UiWidget[] =>
  items.flatMap((item) => ('items' in item ? widgetsIn(item.items) : item));

const isBargraph = ({ type }: UiWidget) => type.endsWith('bargraph');

/** Every bargraph, with its meter's path and with what its label says if it is a tap. */
function listBargraphs({ process, effect }: Program) {
  const inPart = (code: DspCode | null, prefix: string) =>
    widgetsIn(code?.description.ui ?? []).filter(isBargraph).map(({ label, address }) => {
      const [, id, output = '', part = 'value'] = tapLabel.exec(label) ?? [];
      return { label, path: prefix + address, id: Number(id), output: Number(output), part };
    });
  return [...inPart(process, ''), ...inPart(effect, '/effect')];
}

/**
 * Gives each bargraph an address of its own, and each control the one that it has in the plain
 * code: a tap outside a patch's only group makes the compiler put another group round both.
 */
function readdress(code: DspCode, plain: DspCode): DspCode {
  const known = new Set(widgetsIn(plain.description.ui).map(({ address }) => address));
  let count = 0;
  const visit = (item: UiItem): UiItem => {
    if ('items' in item) return { ...item, items: item.items.map(visit) };
    const inner = item.address.replace(/^\/[^/]*/, '');
    const address = known.has(inner) && !known.has(item.address) ? inner : item.address;
    return { ...item, address: isBargraph(item) ? `${address}#${count++}` : address };
  };
  return { ...code, description: { ...code.description, ui: code.description.ui.map(visit) } };
}

/** Compiles as many of the taps as can be, together with those that `base` has. */
async function compileTaps(
  build: (taps: Tap[]) => Promise<Program | null>,
  base: { program: Program; taps: Tap[] },
  wanted: Tap[],
): Promise<typeof base> {
  const attempt = async (more: Tap[]) => {
    const taps = [...base.taps, ...more];
    const program = more.length > 0 ? await build(taps) : null;
    return program && { program, taps };
  };
  const all = await attempt(wanted);
  if (all || wanted.length <= 1) return all ?? base;
  const alone = await Promise.all(wanted.map((tap) => attempt([tap])));
  return (await attempt(wanted.filter((_, at) => alone[at]))) ?? base;
}

const isFunction = ({ rules }: Target) => rules[0].signature.length > 0 || /^(?:\\|case)$/.test(rules[0].body[0]?.text ?? '');
const holdsNames = ({ rules: [{ body }] }: Target) =>
  /^(?:environment|library)$/.test(body[0]?.text ?? '') && !body.some(({ text }) => text === '.');

/** The signals of one definition: one for each output of each use that differs from the others. */
function listSignals(bargraphs: ReturnType<typeof listBargraphs>, prefix: string) {
  const counts = new Map<string, number>();
  const signals = new Map<string, { use: number; output: number; meters: Record<string, string> }>();
  for (const { output, part, path } of bargraphs) {
    const use = (counts.get(`${output} ${part}`) ?? 0) + 1;
    counts.set(`${output} ${part}`, use);
    const meters = { ...signals.get(`${use} ${output}`)?.meters, [part]: path };
    signals.set(`${use} ${output}`, { use, output, meters });
  }
  const all = [...signals.values()].sort((a, b) => a.use - b.use || a.output - b.output);
  const [uses, hasOutputs] = [all.at(-1)?.use ?? 0, all.some(({ output }) => output > 0)];
  const labelled = all.map(({ use, output, meters }) => ({
    label: [prefix, uses > 1 && `use ${use}`, hasOutputs && `output ${output + 1}`].filter(Boolean).join(', '),
    meters,
  }));
  return { uses, hasOutputs, signals: labelled };
}

function describeProbe(name: string, { targets, others }: Match, found: ReturnType<typeof listSignals>[], placed: Tap[]): Probe {
  const kind = targets.some(isFunction) ? 'function' : 'signal';
  const uses = found.reduce((sum, it) => sum + it.uses, 0);
  const places = placed.filter(({ target }) => targets.includes(target)).map(({ place }) => place);
  const whyNone = targets.every(holdsNames)
    ? 'It holds names and is no signal: probe one of them.'
    : places.includes('inline')
      ? 'The sound does not depend on it, so it is never computed.'
      : 'It cannot be probed where it stands, since it is not a whole signal there: give a name to a use of it that has all its arguments.';
  const notes = [
    kind === 'function' && `${name} is a function: this is what its calls give.`,
    targets.length > 1 &&
      `It is defined ${targets.length} times, and all are covered. To single one out, name it as ${sayList(targets.map(fullName), 4)}.`,
    found.some((it) => it.uses > 1) && `It is used ${uses} times with different signals or groups; the figures cover all uses.`,
    found.some((it) => it.hasOutputs) && 'It has several outputs; the figures cover all of them.',
    uses === 0 && whyNone,
    uses > 0 && places.includes('beside') && 'It is a constant, or the sound does not depend on it.',
    others.length > 0 && `The name is also defined as ${sayList(others.map(fullName), 4)}, which is not probed.`,
  ];
  return {
    name,
    kind,
    source: sayList(targets.map(({ file, rules }) => `${file}:${rules[0].line}`), 4),
    notes: notes.filter((note) => typeof note === 'string'),
    signals: found.flatMap(({ signals }) => signals),
  };
}

/**
 * Compiles a patch again with probes on these names. `plain` is the patch as it compiles. Its own
 * bargraphs follow the names as probes. An unknown name fails with `not_found`.
 */
export async function compileProbes(
  compiler: CompileService,
  source: Source,
  plain: Program,
  names: string[],
  { reading, signal }: { reading: Reading; signal?: AbortSignal },
): Promise<ProbedProgram> {
  const labels = listBargraphs(plain).map(({ label }) => label);
  const index = names.length > 0 ? new Targets(source) : null;
  const matches = [...new Set(names)].flatMap((name) => {
    const match = index?.match(name);
    if (match?.targets.length) return { name, ...match };
    if (index && !labels.includes(name)) throw index.unknown(name, labels);
    return [];
  });
  const targets = [...new Set(matches.flatMap((match) => match.targets))];
  const tapsAt = (place: Tap['place']) => targets.flatMap((target, id) => (holdsNames(target) ? [] : { id, target, place }));

  const build = async (taps: Tap[]) => {
    const options = { precision: plain.precision, background: true, ...(signal && { signal }) };
    const compiled = await compiler.compile(instrument(source, taps, reading), options);
    return compiled.ok ? compiled.program : null;
  };
  const inline = await compileTaps(build, { program: plain, taps: [] }, tapsAt('inline'));
  const seen = new Set(listBargraphs(inline.program).map(({ id }) => id));
  const unseen = tapsAt('beside').filter(({ id, target }) => !seen.has(id) && !isFunction(target));
  const { program: built, taps } = await compileTaps(build, inline, unseen);

  const program = {
    ...built,
    key: `${built.key} probed`,
    process: readdress(built.process, plain.process),
    effect: built.effect && plain.effect && readdress(built.effect, plain.effect),
  };
  const bargraphs = listBargraphs(program);
  const probes = matches.map(({ name, ...match }) => {
    const found = match.targets.map((target) =>
      listSignals(
        bargraphs.filter(({ id }) => id === targets.indexOf(target)),
        match.targets.length > 1 ? fullName(target) : '',
      ),
    );
    return describeProbe(name, match, found, taps);
  });

  const own = bargraphs.filter(({ label }) => !tapLabel.test(label));
  const pathOf = ({ path }: { path: string }) => path.replace(/#\d+$/, '');
  for (const path of new Set(own.map(pathOf))) {
    const alike = own.filter((bargraph) => pathOf(bargraph) === path);
    const label = alike[0]?.label ?? '';
    const isUnique = !/^(?:0x00)?$/.test(label) && own.every((it) => it.label !== label || pathOf(it) === path);
    const notes = alike.length > 1 ? [`${alike.length} bargraphs have this path; the figures cover all.`] : [];
    probes.push({ name: isUnique ? label : path, kind: 'bargraph', source: path, notes, signals: listSignals(alike, '').signals });
  }
  return { program, probes };
}
