import { Failure } from '../../shared/contract/errors';
import type { Params } from '../../shared/contract/tools/fields';
import type { Take } from '../../shared/contract/tools/take';
import { asPlayed } from '../../shared/engine/player/assemble';
import { chooseVoices } from '../../shared/engine/player/notes';
import { planTake } from '../../shared/engine/player/plan';
import type { RenderJob } from '../../shared/engine/player/render';
import type { Call } from './call';
import type { Context } from './context';
import { loadRecording, loadSoundfiles } from './media';
import { loadPatch, type Patch } from './patch';

/** How a tool fills in what its take leaves open. */
export interface TakeDefaults {
  /** `live` is the patch as the person has set it, values and voices; `default`, a fresh one. */
  start: 'live' | 'default';
  durationMs: number;
  /** By default, all that the patch has. */
  channels?: number | undefined;
}

export interface PreparedTake {
  patch: Patch;
  performance: RenderJob;
  /** What is amiss in the take itself. */
  warnings: string[];
}

type TakeCall = Pick<Call, 'files' | 'signal'>;

function startingValues({ filename, values, presets }: Patch, preset: string): Params {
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

/** Resolves a take against a compiled patch, for a tool that looks at the patch before it plays. */
export async function resolveTake(
  app: Context,
  patch: Patch,
  take: Take,
  call: TakeCall,
  { start, durationMs, channels }: TakeDefaults,
): Promise<PreparedTake> {
  const { program } = patch;
  const voices = chooseVoices(program, take, start === 'live' ? patch.voices : null);
  const values = startingValues(patch, take.preset ?? start);
  const { plan, warnings } = planTake(program, take, { values, voices, durationMs, channels });
  const [{ key, sounds }, recording] = await Promise.all([
    loadSoundfiles(app, asPlayed(program, voices), plan.sampleRate),
    loadRecording(app, take.input, call, plan.sampleRate),
  ]);
  const media = {
    key: `${key};${recording?.sha1 ?? ''}`,
    sounds,
    recording: recording?.sound ?? null,
  };
  return { patch, performance: { program, plan, media }, warnings };
}

/** Turns a take into all that a render worker needs: a snapshot that later edits do not touch. */
export async function prepareTake(
  app: Context,
  take: Take,
  call: TakeCall,
  defaults: TakeDefaults,
): Promise<PreparedTake> {
  const patch = await loadPatch(app, take, { signal: call.signal, precision: take.precision });
  return resolveTake(app, patch, take, call, defaults);
}
