import { setsPitch } from './default-take';
import { listInputs } from '../player/plan';
import { listChosenPaths, withDeclaredTake } from './declared-take';
import type { OpenChoices } from './take-tester';
// Turns a take, which may leave much open, into a job that a worker can render.
import { Failure } from '../../contract/errors';
import { limits } from '../../contract/limits';
import type { Params } from '../../contract/tools/fields';
import type { Report } from '../../contract/tools/report';
import type { Input, Take } from '../../contract/tools/take';
import { asPlayed } from '../player/assemble';
import { type DescribedProgram, listSoundNames } from '../player/controls';
import { chooseVoices } from '../player/notes';
import { planTake } from '../player/plan';
import type { Program } from '../player/program';
import type { RenderJob } from '../player/render';
import type { Sound, Sounds } from '../player/soundfiles';
import { completeTake, tailMs } from './default-take';
import type { Patch } from './patch';

export type { Patch };

/** Samples, with the SHA-1 of the file that they were decoded from. */
export interface LoadedSound {
  sha1: string;
  sound: Sound;
}

/** Where a take's sounds come from: the workspace in the tab, the disk on the command line. */
export interface SoundSource {
  /** A sound as a soundfile, or an input of type `sound`, names it. */
  named(name: string, sampleRate: number): Promise<LoadedSound>;
  /** An input of type `file`. */
  file(path: string, sampleRate: number): Promise<LoadedSound>;
}

/** How a tool fills in what its take leaves open. */
export interface TakeDefaults {
  /** `live` is the patch as the person has set it, values and voices; `default`, a fresh one. */
  start: 'live' | 'default';
  durationMs: number;
  /** By default, all that the patch has. */
  channels?: number | undefined;
}

/** A snapshot of all that a render needs, which later edits do not touch. */
export interface PreparedTake {
  patch: Patch;
  take: Take;
  renderJob: RenderJob;
  /** For a take as `listen` plays it: what may be changed if the patch does not play so. */
  open?: OpenChoices | undefined;
  /** What is amiss in the take itself. */
  warnings: string[];
}

/** The sounds that a program's soundfiles name, and a key that changes when any of them does. */
export async function loadSoundfiles(
  source: SoundSource,
  program: DescribedProgram & Pick<Program, 'missingSounds'>,
  sampleRate: number,
): Promise<{ key: string; sounds: Sounds }> {
  const names = listSoundNames(program);
  const load = (name: string) =>
    source.named(name, sampleRate).catch((thrown: unknown) => {
      const missing = Failure.from(thrown).code === 'not_found' && program.missingSounds?.get(name);
      throw missing ? new Failure('not_found', missing.message, missing.hint) : thrown;
    });
  const loaded = await Promise.all(names.map(load));
  return {
    key: loaded.map(({ sha1 }) => sha1).join(),
    sounds: Object.fromEntries(loaded.map(({ sound }, i) => [names[i]!, sound])),
  };
}

/** The samples of a `sound` or `file` input; null for a test signal. */
export async function loadRecording(
  source: SoundSource,
  input: Input | undefined,
  sampleRate: number,
): Promise<LoadedSound | null> {
  if (input?.type !== 'sound' && input?.type !== 'file') return null;
  const field = input.type === 'sound' ? 'name' : 'path';
  const value = input[field];
  if (value !== undefined) return source[field === 'name' ? 'named' : 'file'](value, sampleRate);
  throw new Failure(
    'invalid_args',
    `An input of type ${input.type} needs a ${field}.`,
    `Give it as {"type": "${input.type}", "${field}": "…"}.`,
  );
}

/** The values of `default`, `live` or a preset. */
export function startingValues({ filename, values, presets }: Patch, preset: string): Params {
  if (preset === 'default') return {};
  if (preset === 'live') return values;
  const found = presets.find(({ name }) => name === preset);
  if (found) return found.params;
  const names = ['live', 'default', ...presets.map(({ name }) => name)];
  throw new Failure(
    'not_found',
    `${filename} has no preset ${JSON.stringify(preset)}.`,
    `Use one of ${names.map((name) => JSON.stringify(name)).join(', ')}.`,
  );
}

/** Resolves a take exactly as it is given. */
export async function resolveTake(
  source: SoundSource,
  patch: Patch,
  take: Take,
  { start, durationMs, channels }: TakeDefaults,
): Promise<PreparedTake> {
  const { program } = patch;
  const voices = chooseVoices(program, take, start === 'live' ? patch.voices : null);
  const values = startingValues(patch, take.preset ?? start);
  const { plan, warnings } = planTake(program, take, { values, voices, durationMs, channels });
  const [{ key, sounds }, ...loaded] = await Promise.all([
    loadSoundfiles(source, asPlayed(program, voices), plan.sampleRate),
    ...listInputs(take).map((input) => loadRecording(source, input, plan.sampleRate)),
  ]);
  const media = {
    key: `${key};${loaded.flatMap((it, at) => (it ? `${at}:${it.sha1}` : [])).join()}`,
    sounds,
    // One object for each recording, so that its channels can be dealt out.
    recordings: loaded.map((it) => it && loaded.find((first) => first?.sha1 === it.sha1)!.sound),
  };
  return { patch, take, renderJob: { program, plan, media }, warnings };
}

const longestRecordingMs = limits.renderMs / 4;

/** Resolves a take as `listen` plays it: from the live values, and with what it leaves out added. */
export async function resolveListenTake(
  source: SoundSource,
  patch: Patch,
  asked: Take,
): Promise<PreparedTake> {
  const given = withDeclaredTake(patch, asked);
  const take = completeTake(patch.program, given);
  const resolve = (durationMs: number) =>
    resolveTake(source, patch, { ...take, durationMs }, { start: 'live', durationMs });
  let prepared = await resolve(take.durationMs);
  const { plan, media } = prepared.renderJob;
  const frames = Math.max(...media.recordings.map((it) => it?.channels[0]?.length ?? 0));
  const durationMs =
    Math.ceil(Math.min(longestRecordingMs, (1000 * frames) / plan.sampleRate)) + tailMs;
  const length = given.durationMs === undefined;
  if (length && durationMs > take.durationMs) prepared = await resolve(durationMs);

  const chosenPaths = listChosenPaths(patch, given);
  const notes = !given.notes && !given.script && !setsPitch(patch.controls, given);
  const open = {
    take: prepared.take,
    chosenPaths,
    notes,
    inputs: !given.input && !given.inputs,
    length,
  };
  return { ...prepared, open };
}

const mostEchoedChars = 500;

/** The take as `render_audio` would need it to give the same audio. A long part is only counted. */
export function echoTake({ take, renderJob: { plan } }: PreparedTake): Report['take'] {
  const { sha1, filename, preset, paramSetup, ...rest } = take;
  const values = Object.keys(plan.values).length > 0 && { paramSetup: plan.values };
  return Object.fromEntries(
    Object.entries<unknown>({ ...rest, polyVoices: plan.voices, ...values }).map(([name, part]) => [
      name,
      typeof part === 'object' && JSON.stringify(part).length > mostEchoedChars
        ? `${Object.keys(part ?? {}).length} entries`
        : part,
    ]),
  );
}
