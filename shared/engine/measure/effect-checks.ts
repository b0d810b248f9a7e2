import { peakOfAll, toDb } from '../analysis/audio';
// The test phrase has one low note, which hides much of an effect. These signals show the rest.
import { Failure } from '../../contract/errors';
import type { SoundReport } from '../../contract/tools/report';
import type { TestSignal } from '../../contract/tools/take';
import { type Audio, fromDb, mixToMono, peakOf, round, sliceAudio } from '../analysis/audio';
import { centroidHz } from '../analysis/features';
import { loudnessLufs } from '../analysis/loudness';
import { fourierAt, windowed } from '../analysis/response/transfer';
import { measureStereo } from '../analysis/stereo';
import { isInstrument, listControls } from '../player/controls';
import { type RenderJob, buildInputs, render } from '../player/render';

/** Gives null where the patch traps, for a render that nobody asked to hear. */
export function unlessTrapped<T>(play: () => T): T | null {
  try {
    return play();
  } catch (thrown) {
    if (thrown instanceof Failure && thrown.code === 'dsp_trap') return null;
    throw thrown;
  }
}

/** Whether a job plays an effect with the test phrase, and with nothing else that is timed. */
export const isFedPhrase = ({ program, plan }: RenderJob): boolean =>
  program.process.description.inputs > 0 &&
  plan.events.length === 0 &&
  plan.inputs.some(({ type }) => type === 'phrase') &&
  !isInstrument(listControls(program));

/** The job with another signal, at the same level, in place of the test phrase. */
export function inPlaceOfPhrase(job: RenderJob, signal: Omit<TestSignal, 'levelDb'>): RenderJob {
  const inputs = job.plan.inputs.map((it) => (it.type === 'phrase' ? { ...it, ...signal } : it));
  return { ...job, plan: { ...job.plan, inputs } };
}

/** Noise that falls by 3 dB an octave: white noise through low-passes two octaves apart, summed. */
function toPink(white: Float32Array, sampleRate: number): Float32Array {
  const pink = new Float32Array(white.length);
  for (let hz = 25; hz < 1.2 * sampleRate; hz *= 4) {
    const step = 1 - Math.exp((-2 * Math.PI * hz) / sampleRate);
    for (let i = 0, state = 0; i < white.length; i++) {
      state += step * (white[i]! - state);
      pink[i]! += state / Math.sqrt(hz);
    }
  }
  const gain = peakOf(white) / peakOf(pink);
  return pink.map((x) => x * gain);
}

const settleS = 0.3;
const testHz = 997;

/** What goes in and what comes out once the patch has settled; null if it fails. */
function play(
  job: RenderJob,
  type: 'sine' | 'noise',
  seconds: number,
  gain = 1,
): [Audio, Audio] | null {
  const { sampleRate, inputs: given } = job.plan;
  const changed = inPlaceOfPhrase(job, { type, hz: testHz });
  const frames = Math.round((settleS + seconds) * sampleRate);
  const short = { ...changed, plan: { ...changed.plan, frames } };
  const inputs = buildInputs(short).map((samples, at) =>
    given[at]?.type !== 'phrase'
      ? samples
      : type === 'noise'
        ? toPink(samples, sampleRate)
        : samples.map((x) => x * gain),
  );
  const output = unlessTrapped(() => render(short, inputs));
  if (!output?.finite) return null;
  const fed = { sampleRate, channels: [inputs[given.findIndex((it) => it.type === 'phrase')]!] };
  const from = Math.round(settleS * sampleRate);
  return [sliceAudio(fed, from), sliceAudio(output, from)];
}

/**
 * What an effect makes of pink noise. Null if it distorts or compresses a sine, since that shows
 * better on a note; and null if no noise comes out.
 */
export function measureOnNoise(job: RenderJob): SoundReport['onNoise'] | null {
  const { sampleRate } = job.plan;
  const [, tone] = play(job, 'sine', 0.1) ?? [];
  if (!tone) return null;
  const samples = windowed(mixToMono(tone).samples);
  const [first, ...harmonics] = [1, 2, 3].map(
    (k) => fourierAt(samples, (k * testHz) / sampleRate).size,
  );
  if (Math.hypot(...harmonics) > fromDb(-40) * first!) return null;
  const [, quiet] = play(job, 'sine', 0.1, 1 / 32) ?? [];
  if (!quiet || Math.abs(toDb((32 * peakOfAll(quiet)) / peakOfAll(tone))) > 0.5) return null;

  const [input, output] = play(job, 'noise', 1) ?? [];
  const gainDb = input && output ? loudnessLufs(output) - loudnessLufs(input) : -Infinity;
  if (!output || gainDb < -80) return null;
  const { correlation = 1, balanceDb = 0 } = measureStereo(output) ?? {};
  return {
    gainDb: round(gainDb, 1),
    centroidHz: round(centroidHz(mixToMono(output).samples, sampleRate)),
    correlation,
    balanceDb,
  };
}
