import { peakOf, toDb } from '../../../shared/engine/analysis/audio';
import { dbText, evenTicks, pitchText, signed } from './axes';
import { markCursor, markX, markY, type Painter } from './screen';
import { leadShare, Trigger } from './trigger';

const leastRange = 1 / 64;
/** The range shrinks by half in this time, so that a decay is seen to decay. */
const rangeHalfLifeS = 2;

/** A painter of the triggered waveform, whose range follows the level. */
export function createWaveform(): Painter {
  let trigger = new Trigger();
  let triggerInputs: unknown;
  let held = { peak: 0, end: 0 };

  return (screen, trace, settings, cursor) => {
    const { context, width, height, colours } = screen;
    const { spanMs, trigger: wanted } = settings;
    if (settings !== triggerInputs) [trigger, triggerInputs] = [new Trigger(), settings];
    const frames = Math.min(trace.samples.length - 2, (spanMs * trace.sampleRate) / 1000);
    const shownMs = (1000 * frames) / trace.sampleRate;
    const sweep = trigger.sweep(trace, frames, wanted);

    const first = Math.floor(sweep?.start ?? 0);
    const last = Math.min(trace.samples.length - 1, Math.ceil(first + frames + 1));
    const peak = sweep ? peakOf(sweep.samples, first, last) : 0;
    const halvings = Math.abs(trace.end - held.end) / trace.sampleRate / rangeHalfLifeS;
    held = { peak: Math.max(peak, held.peak / 2 ** halvings), end: trace.end };
    const reach = Math.max(leastRange, held.peak || 1, Math.abs(wanted.threshold));
    const range = 2 ** Math.ceil(Math.log2(reach) - 0.01);
    const yOf = (sample: number) => (height / 2) * (1 - (0.78 * sample) / range);

    for (const ms of evenTicks(-leadShare * shownMs, (0.97 - leadShare) * shownMs, width / 60)) {
      markX(screen, (ms / shownMs + leadShare) * width, ms === 0 ? '0 ms' : signed(ms));
    }
    for (const level of [range, 0, -range]) {
      markY(screen, yOf(level), signed(Number(level.toPrecision(3))));
    }
    context.fillStyle = colours.accent;
    context.fillText('◀', width - 9, yOf(wanted.threshold) + 4);
    if (!sweep) return 'Waiting for the trigger';

    // Where many samples share a pixel, its lowest and highest are all that can be seen.
    const { samples, start } = sweep;
    const stride = Math.max(1, Math.floor(frames / width));
    context.beginPath();
    for (let i = first; i <= last; i += stride) {
      let [low, high] = [samples[i]!, samples[i]!];
      for (let j = i + 1; j < i + stride && j <= last; j++) {
        low = Math.min(low, samples[j]!);
        high = Math.max(high, samples[j]!);
      }
      const x = ((i - start) / frames) * width;
      const falls = samples[Math.min(last, i + stride)]! < samples[i]!;
      context.lineTo(x, yOf(falls ? high : low));
      if (high > low) context.lineTo(x, yOf(falls ? low : high));
    }
    context.stroke();

    if (!cursor) return peak > 0 ? `Peak ${dbText(toDb(peak))}` : '';
    const sample = samples[Math.round(start + cursor.x * frames)] ?? 0;
    const ms = (cursor.x - leadShare) * shownMs;
    markCursor(screen, cursor.x * width, yOf(sample));
    // The time since the crossing, read as a period, measures a pitch.
    const pitch = sweep.triggered && ms > 0.05 ? ` · ${pitchText(1000 / ms)}` : '';
    return `${signed(ms.toFixed(2))} ms${pitch} · ${signed(sample.toFixed(3))} · ${dbText(toDb(Math.abs(sample)))}`;
  };
}
