import { Failure } from '../../shared/contract/errors';
import type { Take } from '../../shared/contract/tools/take';
import {
  type ListenOutcome,
  asListened,
  listenToTake,
  wavChannels,
} from '../../shared/engine/measure/listen';
import type { ListenOutputs } from '../../shared/engine/measure/listen-jobs';
import { type Patch, echoTake, resolveListenTake } from '../../shared/engine/measure/take';
import { computeFingerprint, renderName } from '../../shared/engine/player/fingerprint';
import type { JobOptions } from '../../shared/engine/workers/pool';
import type { Call } from './call';
import type { Context } from './context';
import { soundSource } from './media';
import { loadPatch } from './patch';

type ListenCall = Pick<Call, 'files' | 'signal'>;

export interface ListenOptions
  extends
    Omit<ListenOutputs, 'wavChannels'>,
    Partial<Pick<JobOptions, 'background' | 'deadlineMs'>> {
  /** Puts a WAV in the render folder, where a bridge is connected. */
  wav?: boolean;
}

export { echoTake } from '../../shared/engine/measure/take';

/** Resolves a take as `listen` plays it, with the workspace's sounds. */
export const prepareListen = (app: Context, patch: Patch, take: Take, call: ListenCall) =>
  resolveListenTake(soundSource(app, call), patch, take);

/** Plays a take and reports on it, unless that report is still kept. It needs no bridge. */
export async function listenTo(
  app: Context,
  patch: Patch,
  take: Take,
  call: ListenCall,
  { wav: wantsWav, picture, samples, ...job }: ListenOptions = {},
): Promise<ListenOutcome> {
  const prepared = await prepareListen(app, patch, take, call);
  const folder = wantsWav ? app.renderFolder() : null;
  const channels = wavChannels(prepared);
  const outputs = { picture, samples, wavChannels: folder ? channels : undefined };
  const fingerprint = await computeFingerprint(prepared.renderJob, channels);
  const { open, warnings } = prepared;
  const key = JSON.stringify([patch.sha1, fingerprint, echoTake(prepared), open, warnings]);
  const options = { ...job, signal: call.signal };
  const { filename, sha1 } = patch;
  const compileDouble = async () =>
    (
      await loadPatch(
        app,
        { filename, sha1 },
        { signal: call.signal, background: job.background, precision: 'double' },
      )
    ).program;
  const outcome = await app.memory.reports.get(
    key,
    outputs,
    job.background,
    () => listenToTake(app.render, prepared, outputs, options, compileDouble),
    (audio, { marks, report: { issues } }) =>
      app.render.run((worker) => worker.drawSound(audio, { marks, issues }), options),
  );
  const { report, wav, ...rest } = outcome;
  const { renderJob: played } = asListened(prepared, outcome);
  const name = renderName(sha1, await computeFingerprint(played, channels));
  // The report stands without its WAV.
  const file = await (wav && folder?.put(name, wav))?.catch((thrown: unknown) => ({
    warnings: [...prepared.warnings, `The WAV was not written: ${Failure.from(thrown).message}`],
  }));
  return { ...rest, wav: null, report: { ...report, ...file } };
}
