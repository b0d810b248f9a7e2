import { Failure } from '../../shared/contract/errors';
import type { Take } from '../../shared/contract/tools/take';
import { Targets } from '../../shared/engine/compiler/probes/targets';
import type { Call } from '../services/call';
import type { Context } from '../services/context';
import { readPatchSource } from '../services/patch';
import { listenWithProbes } from '../services/probes';

const mostProbes = 8;
const mostOffered = 300;

async function readTargets(app: Context) {
  const { source, filename } = await readPatchSource(app, {});
  return { filename, targets: new Targets(source) };
}

function setProbes({ live }: Context, names: string[]) {
  const distinct = [...new Set(names)];
  if (distinct.length > mostProbes) {
    throw new Failure('too_large', `A patch can have ${mostProbes} probes.`, 'Remove one first.');
  }
  live.probes.state.set({ ...live.probes.state.get(), names: distinct });
  return { names: distinct };
}

/** The studio's commands for probes. They act on the active patch. */
export const probeHandlers = {
  listen_with_probes: ({ take, names }: { take: Take; names: string[] }, call, app) =>
    listenWithProbes(app, take, names, call, { samples: true }),

  async list_probe_names(_: object, _call, app) {
    const { targets } = await readTargets(app);
    return {
      names: targets.all.slice(0, mostOffered).map((target) => targets.shortestName(target)),
    };
  },

  /** With a `source`, it is the definition nearest to that line, since a draft may have moved it. */
  async add_probe(
    { name, source }: { name: string; source?: { file: string; line: number } },
    _call,
    app,
  ) {
    const { filename, targets } = await readTargets(app);
    const { names } = app.live.probes.state.get();
    if (!source) {
      if (targets.match(name).targets.length === 0) throw targets.unknown(name, []);
      return setProbes(app, [...names, name]);
    }
    const distance = ({ rules }: (typeof targets.all)[number]) =>
      Math.abs(rules[0].line - source.line);
    const [target] = targets.all
      .filter(({ file, rules }) => file === source.file && rules[0].name === name)
      .sort((a, b) => distance(a) - distance(b));
    if (target) return setProbes(app, [...names, targets.shortestName(target)]);
    throw new Failure(
      'not_found',
      `${name} is not part of ${filename} as it plays.`,
      'Commit the code that defines it, or open a patch that uses it.',
    );
  },

  remove_probe: ({ name }: { name: string }, _call, app) =>
    Promise.resolve(
      setProbes(
        app,
        app.live.probes.state.get().names.filter((other) => other !== name),
      ),
    ),
} satisfies Record<string, (args: never, call: Call, app: Context) => Promise<object>>;
