// `declare take`: the way in which a patch says that it is meant to be played.
import { Failure } from '../../contract/errors';
import type { Input, Take } from '../../contract/tools/take';
import { resolveControl } from '../player/control-paths';
import { listSoundNames } from '../player/controls';
import { metadataValues } from '../player/metadata';
import type { Program } from '../player/program';
import type { Patch } from './patch';
import { checkTake, parseTake } from './take-flags';

const usage =
  'Write it as declare take "--note 36@0+0.1,38@0.5+0.1 --set on=1"; it takes --note, --set, --input, --duration and --rate.';

/** The values of each flag. A value with spaces stands in single quotes. */
function readFlags(text: string) {
  const flags = { note: [], set: [], input: [], duration: [], rate: [] } as Record<
    string,
    string[]
  >;
  const words = (text.match(/(?:'[^']*'|\S)+/g) ?? []).map((word) => word.replaceAll("'", ''));
  while (words.length > 0) {
    const word = words.shift()!;
    const [, name = '', joined] = /^--(\w+)(?:=(.*))?$/.exec(word) ?? [];
    const value = joined ?? words.shift();
    if (!Object.hasOwn(flags, name)) throw new Error(`${word} is not one of its flags.`);
    if (value === undefined) throw new Error(`${word} needs a value.`);
    flags[name]!.push(value);
  }
  const all = (name: string) => (flags[name]!.length > 0 ? flags[name] : undefined);
  const [duration, rate] = [flags.duration!.at(-1), flags.rate!.at(-1)];
  return { note: all('note'), set: all('set'), input: all('input'), duration, rate };
}

/** A patch may come from anyone, so it may name its own sounds, but no place on a disk. */
function asOwnSound(input: Input, { program, filename }: Patch): Input {
  const { type, path = '' } = input;
  if (type !== 'file') return input;
  const played = listSoundNames(program).find((name) => `/${name}`.endsWith(`/${path}`));
  if (played) return { type: 'sound', name: played };
  if (!/[/\\:]|^[.~]/.test(path))
    return { type: 'sound', name: filename.replace(/[^/]*$/, () => path) };
  throw new Error(
    `--input may name a test signal or a sound beside the patch, not the path ${path}.`,
  );
}

const declaration = (program: Program) =>
  metadataValues(program.process.description.meta, 'take').join(' ');

/** The declared take, with whole paths; empty if there is none. */
function readDeclaredTake(patch: Patch): Take {
  try {
    const { input, inputs, paramSetup, ...rest } = checkTake(
      parseTake(readFlags(declaration(patch.program))),
    );
    const values = Object.entries(paramSetup ?? {}).map(
      ([path, value]) => [resolveControl(patch.controls, path).path, value] as const,
    );
    return {
      ...rest,
      ...(paramSetup && { paramSetup: Object.fromEntries(values) }),
      ...(input && { input: asOwnSound(input, patch) }),
      ...(inputs && { inputs: inputs.map((it) => asOwnSound(it, patch)) }),
    };
  } catch (thrown) {
    const message = `The declare take of ${patch.filename} is wrong: ${Failure.from(thrown).message}`;
    throw new Failure('invalid_args', message, usage);
  }
}

/** The paths of the controls that the take, its preset or the person has given a value. */
export function listChosenPaths(
  patch: Patch,
  { preset = 'live', paramSetup = {} }: Take,
): string[] {
  const stored = preset === 'live' ? patch.storedPaths : [];
  const { params = {} } = patch.presets.find(({ name }) => name === preset) ?? {};
  const given = Object.keys(paramSetup).map((path) => resolveControl(patch.controls, path).path);
  return [...stored, ...Object.keys(params), ...given];
}

/** A take with what the patch declares, wherever it, its preset and the person leave that open. */
export function withDeclaredTake(patch: Patch, asked: Take): Take {
  const { input, inputs, durationMs, paramSetup = {}, ...rest } = readDeclaredTake(patch);
  const chosen = listChosenPaths(patch, asked);
  const values = Object.entries(paramSetup).filter(([path]) => !chosen.includes(path));
  const given = Object.entries<unknown>(asked).filter(([, value]) => value !== undefined);
  // What the patch declares as its length may be too short for other notes.
  const keepsLength = durationMs !== undefined && !asked.notes && !asked.script;
  return {
    ...rest,
    ...(keepsLength && { durationMs }),
    ...(!asked.input && !asked.inputs && (inputs ? { inputs } : input && { input })),
    ...Object.fromEntries(given),
    ...(values.length > 0 && {
      paramSetup: { ...Object.fromEntries(values), ...asked.paramSetup },
    }),
  };
}
