import { sayList } from '../../../contract/wording';
import type { Program } from '../../player/program';
import type { CompileService, Source } from '../service';
import { instrument, unlabelBargraphs, type Reading, type Tap } from './instrument';
import { listBargraphs, listSignals, readdress, type Bargraph, type ProbeSignal } from './meters';
import { fullName, Targets, type Match, type Target } from './targets';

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

const isFunction = ({ rules }: Target) =>
  rules[0].signature.length > 0 || /^(?:\\|case)$/.test(rules[0].body[0]?.text ?? '');
const holdsNames = ({ rules: [{ body }] }: Target) =>
  /^(?:environment|library)$/.test(body[0]?.text ?? '') && !body.some(({ text }) => text === '.');

function describeProbe(
  name: string,
  { targets, others }: Match,
  found: ReturnType<typeof listSignals>[],
  placed: Tap[],
): Probe {
  const kind = targets.some(isFunction) ? 'function' : 'signal';
  const uses = found.reduce((sum, it) => sum + it.uses, 0);
  const places = placed.filter(({ target }) => targets.includes(target)).map(({ place }) => place);
  const whyNone = targets.every(holdsNames)
    ? 'It holds names and is no signal: probe one of them.'
    : places.includes('inline')
      ? 'It is never computed while the patch plays: it gives only constants, or the sound does not use it.'
      : 'It cannot be probed where it stands, since it is not a whole signal there: give a name to a use of it that has all its arguments.';
  const notes = [
    kind === 'function' && `${name} is a function: this is what its calls give.`,
    targets.length > 1 &&
      `It is defined ${targets.length} times, and all are covered. To single one out, name it as ${sayList(targets.map(fullName), 4)}.`,
    found.some((it) => it.uses > 1) &&
      `It is used ${uses} times with different signals or groups; the figures cover all uses.`,
    found.some((it) => it.hasOutputs) && 'It has several outputs; the figures cover all of them.',
    uses === 0 && whyNone,
    uses > 0 &&
      places.includes('beside') &&
      'It is a constant, or the sound does not depend on it.',
    others.length > 0 &&
      `The name is also defined as ${sayList(others.map(fullName), 4)}, which is not probed.`,
  ];
  return {
    name,
    kind,
    source: sayList(
      targets.map(({ file, rules }) => `${file}:${rules[0].line}`),
      4,
    ),
    notes: notes.filter((note) => typeof note === 'string'),
    signals: found.flatMap(({ signals }) => signals),
  };
}

/** A probe for each path that the patch's own bargraphs have. It goes by its label, if that is enough. */
function describeBargraphs(own: Bargraph[]): Probe[] {
  return [...new Set(own.map(({ path }) => path))].map((path) => {
    const alike = own.filter((it) => it.path === path);
    const readable = [...new Map(alike.map((it) => [it.cell, it])).values()];
    const label = alike[0]?.label ?? '';
    const isUnique = own.every((it) => it.label !== label || it.path === path);
    const covered =
      readable.length < alike.length
        ? 'only one can be read: give each a label of its own'
        : 'the figures cover all';
    const notes = alike.length > 1 ? [`${alike.length} bargraphs have this path; ${covered}.`] : [];
    const { signals } = listSignals(readable, '');
    return { name: isUnique ? label : path, kind: 'bargraph', source: path, notes, signals };
  });
}

/**
 * Compiles a patch again with probes on these names. `plain` is the patch as it compiles. Its own
 * bargraphs follow the names as probes. An unknown name fails with `not_found`.
 */
export async function compileProbes(
  compiler: CompileService,
  patch: Source,
  plain: Program,
  names: string[],
  { reading, signal }: { reading: Reading; signal?: AbortSignal },
): Promise<ProbedProgram> {
  const own = listBargraphs(plain);
  const labels = own.map(({ label }) => label);
  const shared = own.filter(
    ({ path }, at) => reading === 'sample' && own.findIndex((it) => it.path === path) < at,
  );
  const source =
    shared.length > 0 ? unlabelBargraphs(patch, new Set(shared.map(({ label }) => label))) : patch;
  const index = names.length > 0 ? new Targets(source) : null;
  const matches = [...new Set(names)].flatMap((name) => {
    const match = index?.match(name);
    if (match?.targets.length) return { name, ...match };
    if (index && !labels.includes(name)) throw index.unknown(name, labels);
    return [];
  });
  const targets = [...new Set(matches.flatMap((match) => match.targets))];
  const tapsAt = (place: Tap['place']) =>
    targets.flatMap((target, id) => (holdsNames(target) ? [] : { id, target, place }));

  const build = async (taps: Tap[]) => {
    const options = { precision: plain.precision, background: true, ...(signal && { signal }) };
    const compiled = await compiler.compile(instrument(source, taps, reading), options);
    return compiled.ok ? compiled.program : null;
  };
  const bare = shared.length > 0 ? await build([]) : null;
  const inline = await compileTaps(build, { program: bare ?? plain, taps: [] }, tapsAt('inline'));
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
  return {
    program,
    probes: [...probes, ...describeBargraphs(bargraphs.filter(({ id }) => id === null))],
  };
}
