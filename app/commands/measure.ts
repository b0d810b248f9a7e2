import { Failure } from '../../shared/contract/errors';
import type { measureTools } from '../../shared/contract/tools/measure';
import type { Take } from '../../shared/contract/tools/take';
import { framesOf, round } from '../../shared/engine/analysis/audio';
import { sayTime, sentence } from '../../shared/engine/analysis/words';
import { scanParams } from '../../shared/engine/measure/scan-params';
import { signalDefaults } from '../../shared/engine/player/signals';
import type { Call } from '../services/call';
import {
  compareWith,
  copySpan,
  lengthMs,
  resolveSpan,
  sayComparison,
} from '../services/compare-recording';
import type { Context, Handlers } from '../services/context';
import { prepareListen } from '../services/listening';
import { openRecording } from '../services/open-recording';
import { loadPatch } from '../services/patch';
import { resolveTake } from '../services/take';
import { startTimeBudget } from '../services/time-budget';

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

  async scan_params({ paths, ...take }, call, app) {
    const budget = startTimeBudget(call);
    const patch = await loadPatch(app, take, { signal: call.signal, precision: take.precision });
    const prepared = await prepareListen(app, patch, take, call);
    return scanParams(app.render, prepared, { ...budget, paths, onProgress: call.reportProgress });
  },

  async analyze_audio({ path, sound, fromMs, toMs, compare, metricsOptions, ...take }, call, app) {
    const { job } = startTimeBudget(call);
    const recording = await openRecording(app, { path, sound }, call);
    const { audio, format } = recording;
    const { sampleRate } = audio;
    const span = resolveSpan(recording, { fromMs, toMs });
    const part = copySpan(audio, span.fromMs, span.toMs);
    const [{ summary, ...report }, comparison] = await Promise.all([
      app.render.run(
        (worker) => worker.analyze(part, metricsOptions, recording.channelMask),
        job(),
      ),
      compare ? compareWith(app, recording, take, call, { fromMs, toMs, job }) : null,
    ]);

    const stretch =
      framesOf(part) < framesOf(audio)
        ? `, from ${sayTime(span.fromMs)} to ${sayTime(span.toMs)} (times count from there)`
        : '';
    const what = `${format} of ${sayTime(lengthMs(audio))}, measured at ${recording.isAtOwnRate ? 'its own rate of ' : ''}${sampleRate} Hz${stretch}`;
    const warnings = [
      ...recording.warnings,
      ...(span.isCapped ? ['The rest is too long to measure at once: give fromMs to go on.'] : []),
      ...(!compare && Object.keys(take).length > 0
        ? ['The take is not used without compare.']
        : []),
      ...(comparison?.warnings ?? []),
    ];
    const { sounds, ...compared } = comparison ?? {};
    return {
      summary: [sentence(what), summary, comparison && sayComparison(comparison)]
        .filter(Boolean)
        .join(' '),
      ...compared,
      ...report,
      path,
      file: {
        format,
        sampleRate,
        channels: audio.channels.length,
        durationMs: round(lengthMs(audio), 1),
      },
      warnings: warnings.length > 0 ? warnings : undefined,
    };
  },
};
