import { Failure } from '../../shared/contract/errors';
import { limits } from '../../shared/contract/limits';
import type { Report } from '../../shared/contract/tools/report';
import type { Take } from '../../shared/contract/tools/take';
import { tailMs, completeTake } from '../../shared/engine/measure/default-take';
import { computeFingerprint, renderName } from '../../shared/engine/player/fingerprint';
import type { ListenOutputs, ListenResult } from '../../shared/engine/measure/listen-jobs';
import type { JobOptions } from '../../shared/engine/workers/pool';
import type { Call } from './call';
import type { Context } from './context';
import type { Patch } from './patch';
import { resolveTake, type PreparedTake } from './take';

type ListenCall = Pick<Call, 'files' | 'signal'>;

export interface ListenOutcome extends Pick<ListenResult, 'marks' | 'picture' | 'audio'> {
  report: Report;
}

export interface ListenOptions
  extends
    Omit<ListenOutputs, 'wavChannels'>,
    Partial<Pick<JobOptions, 'background' | 'deadlineMs'>> {
  /** Puts a WAV in the render folder, where a bridge is connected. */
  wav?: boolean;
}

const longestRecordingMs = limits.renderMs / 4;
const mostEchoedChars = 500;

/** Resolves a take as `listen` plays it: from the live values, and completed where it is silent. */
export async function prepareListen(
  app: Context,
  patch: Patch,
  asked: Take,
  call: ListenCall,
): Promise<PreparedTake & { take: Take }> {
  const perform = async (take: Take & { durationMs: number }) => {
    const defaults = { start: 'live', durationMs: take.durationMs } as const;
    return { ...(await resolveTake(app, patch, take, call, defaults)), take };
  };
  const prepared = await perform(completeTake(patch.program, asked));
  const { recording } = prepared.performance.media;
  if (!recording || asked.durationMs !== undefined) return prepared;
  const recordingMs = (1000 * (recording.channels[0]?.length ?? 0)) / recording.sampleRate;
  const durationMs = Math.ceil(Math.min(longestRecordingMs, recordingMs)) + tailMs;
  return durationMs > prepared.take.durationMs
    ? perform({ ...prepared.take, durationMs })
    : prepared;
}

/** The take as `render_audio` would need it to give the same audio. A long part is only counted. */
export function echoTake({
  take,
  performance: { plan },
}: PreparedTake & { take: Take }): Report['take'] {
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

/** Plays a take and reports on it. It needs no bridge, so the studio gets its samples here too. */
export async function listenTo(
  app: Context,
  patch: Patch,
  take: Take,
  call: ListenCall,
  { wav: wantsWav, picture, samples, ...job }: ListenOptions = {},
): Promise<ListenOutcome> {
  const prepared = await prepareListen(app, patch, take, call);
  const { performance, warnings } = prepared;
  const folder = wantsWav ? app.renderFolder() : null;
  const channels = Math.max(2, performance.plan.channels);
  const extras = { picture, samples, wavChannels: folder ? channels : undefined };
  const { report, wav, ...rest } = await app.render.run(
    (worker) => worker.listen(performance, extras),
    { ...job, signal: call.signal },
  );
  const name = renderName(patch.sha1, await computeFingerprint(performance, channels));
  // The report stands without its WAV.
  const file = await (wav && folder?.put(name, wav))?.catch((thrown: unknown) => {
    warnings.push(`The WAV was not written: ${Failure.from(thrown).message}`);
    return null;
  });
  const echo = { sha1: patch.sha1, take: echoTake(prepared) };
  return {
    ...rest,
    report: { ...report, ...echo, ...file, ...(warnings.length > 0 && { warnings }) },
  };
}
