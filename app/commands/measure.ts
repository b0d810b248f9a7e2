import type { measureTools } from '../../shared/contract/tools/measure';
import { framesOf, round } from '../../shared/engine/analysis/audio';
import { sayTime, sentence } from '../../shared/engine/analysis/words';
import { scanParams } from '../../shared/engine/measure/scan-params';
import {
  compareWith,
  copySpan,
  lengthMs,
  resolveSpan,
  sayComparison,
} from '../services/compare-recording';
import type { Handlers } from '../services/context';
import { prepareListen } from '../services/listening';
import { measureDynamics, measureResponse } from '../services/measure-effect';
import { openRecording } from '../services/open-recording';
import { loadPatch } from '../services/patch';
import { scanPatchNotes } from '../services/scan-notes';
import { startTimeBudget } from '../services/time-budget';

export const measureHandlers: Handlers<typeof measureTools> = {
  async measure_response(args, call, app) {
    const { reply, plot } = await measureResponse(app, args, call);
    if (plot) call.attachPicture(plot);
    return reply;
  },

  async measure_dynamics(args, call, app) {
    const { reply, plot } = await measureDynamics(app, args, call);
    if (plot) call.attachPicture(plot);
    return reply;
  },

  async scan_params({ paths, ...take }, call, app) {
    const budget = startTimeBudget(call);
    const patch = await loadPatch(app, take, { signal: call.signal, precision: take.precision });
    const prepared = await prepareListen(app, patch, take, call);
    return scanParams(app.render, prepared, { ...budget, paths, onProgress: call.reportProgress });
  },

  async scan_notes({ image, ...args }, call, app) {
    const { reply, charts } = await scanPatchNotes(app, args, call);
    if (image && charts.length > 0) {
      const height = 100 + 190 * charts.length;
      call.attachPicture(
        await app.render.run((worker) => worker.drawCharts(charts, height), {
          signal: call.signal,
        }),
      );
    }
    return reply;
  },

  async analyze_audio({ path, sound, fromMs, toMs, ...asked }, call, app) {
    const { compare, partials: count, image, metricsOptions, ...take } = asked;
    const { job } = startTimeBudget(call);
    const recording = await openRecording(app, { path, sound }, call);
    const { audio, format } = recording;
    const { sampleRate } = audio;
    const span = resolveSpan(recording, { fromMs, toMs });
    const part = copySpan(audio, span.fromMs, span.toMs);
    const [{ summary, ...report }, comparison, partials] = await Promise.all([
      app.render.run(
        (worker) => worker.analyze(part, metricsOptions, recording.channelMask),
        job(),
      ),
      compare
        ? compareWith(app, recording, take, call, { fromMs, toMs, job, samples: image })
        : null,
      count === undefined
        ? undefined
        : app.render.run((worker) => worker.measurePartials(part, count), job()),
    ]);
    const { sounds, ...compared } = comparison ?? {};
    if (image) {
      const draw = app.render.run(
        (worker) =>
          sounds
            ? worker.drawPair(sounds.recording, sounds.patch)
            : worker.drawSound(part, { issues: report.issues }),
        job(),
      );
      call.attachPicture(await draw);
    }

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
    return {
      summary: [sentence(what), summary, comparison && sayComparison(comparison)]
        .filter(Boolean)
        .join(' '),
      ...compared,
      ...report,
      partials,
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
