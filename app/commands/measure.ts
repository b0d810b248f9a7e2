import { Failure } from '../../shared/contract/errors';
import type { measureTools } from '../../shared/contract/tools/measure';
import type { Take } from '../../shared/contract/tools/take';
import { signalDefaults } from '../../shared/engine/player/signals';
import { startTimeBudget } from '../services/time-budget';
import { analyzeAudio } from './analyze';
import type { Call } from '../services/call';
import type { Context, Handlers } from '../services/context';
import { loadPatch } from '../services/patch';
import { scanParams } from './scan';
import { resolveTake } from '../services/take';

/** Only for placing a take's events; the stimuli have lengths of their own. */
const plannedMs = 5000;

interface Asked extends Take {
  frequenciesHz?: number[] | undefined;
  channel?: number | undefined;
  image: boolean;
}

/** Measures an effect. Beside the reply it gives the close curve that the studio draws. */
export async function measureResponse(
  app: Context,
  { frequenciesHz, channel, image, input, ...take }: Asked,
  call: Pick<Call, 'files' | 'signal'>,
) {
  const { until, job } = startTimeBudget(call);
  const patch = await loadPatch(app, take, { signal: call.signal, precision: take.precision });
  if (patch.program.process.description.inputs === 0) {
    throw new Failure(
      'invalid_args',
      `${patch.filename} has no inputs, so it has no response.`,
      'Call listen to hear it. To measure its filter or reverb, submit that alone as process.',
    );
  }
  const defaults = { start: 'live', durationMs: plannedMs } as const;
  const { performance, warnings } = await resolveTake(app, patch, take, call, defaults);
  const { sampleRate, channels, frames } = performance.plan;
  const tooHigh = frequenciesHz?.find((hz) => hz > sampleRate / 2);
  if (tooHigh) {
    const message = `${tooHigh} Hz is above ${sampleRate / 2} Hz, half the sample rate.`;
    throw new Failure('invalid_args', message, 'Leave it out, or raise sampleRate.');
  }
  if (channel && channel > channels) {
    const message = `There is no channel ${channel}: the patch has ${channels}.`;
    throw new Failure('invalid_args', message, 'Count from 1, or leave it out for their mean.');
  }
  if (input?.type === 'file' || input?.type === 'sound') {
    warnings.push('The recording is not used: a response is measured with test signals.');
  }

  const levelDb = input?.levelDb ?? signalDefaults.levelDb;
  const options = { levelDb, frequenciesHz, channel, until, frames: take.durationMs && frames };
  const { response, ...drawn } = await app.render.run(
    (worker) => worker.measureResponse(performance, options, image),
    job(),
  );
  return {
    ...drawn,
    reply: { ...response, sha1: patch.sha1, ...(warnings.length > 0 && { warnings }) },
  };
}

export const measureHandlers: Handlers<typeof measureTools> = {
  async measure_response(args, call, app) {
    const { reply, plot } = await measureResponse(app, args, call);
    if (plot) call.attachPicture(plot);
    return reply;
  },
  scan_params: scanParams,
  analyze_audio: analyzeAudio,
};
