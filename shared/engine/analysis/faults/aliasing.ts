import type { Issue } from '../../../contract/tools/report';
import { type Audio, mixToMono, powerToDb, round, withoutNonFinite } from '../audio';
import { blackmanHarris } from '../fft';
import {
  type FineSpectrum,
  findPartials,
  fineSpectrum,
  peakPowerNear,
  powerBetween,
  totalPower,
} from '../partials';
import type { Playback, Replay } from '../playback';
import { sayHz } from '../words';

/** The second render's rate differs by this much, and so does a partial that has folded once. */
const shiftHz = 101;
const longestMs = 640;
const shortestMs = 120;
/** Between Faust's band-limited saw at 3 kHz (−37) and a naive one at 110 Hz (−32). */
const audibleDb = -35;

/** Folded partials high up are masked by the true ones around them, so they count for less. */
const audibility = (hz: number) => 1 / (1 + (hz / 7000) ** 4);

/** The partials of one spectrum that the other has not in their place, but a fold away. */
function folded(own: FineSpectrum, other: FineSpectrum) {
  const partials = findPartials(own, 66, 600);
  const near = 1.5 * own.resolutionHz;
  const moved = partials.filter(
    ({ hz, power }) =>
      // The tuning of a delay line depends a little on the rate, which is no folding.
      peakPowerNear(other, hz, Math.max(near, 0.003 * hz)) < power / 10 &&
      [-1, 1, -2, 2].some((folds) => peakPowerNear(other, hz + folds * shiftHz, near) > power / 2),
  );
  const heard = moved.map(({ hz, power }) => ({ hz, power: power * audibility(hz) }));
  // This window spreads a partial over twice the resolution.
  const whole = (powerBetween(own, 0, Infinity) * own.binHz) / (2 * own.resolutionHz);
  return {
    shareDb: powerToDb(totalPower(heard) / whole),
    strongestHz: heard.sort((a, b) => b.power - a.power)[0]?.hz ?? 0,
  };
}

/**
 * Partials folded about Nyquist. At a slightly different rate a true partial stays where it is,
 * however inharmonic, while a folded one moves by exactly the difference.
 */
function findFolds(audio: Audio, [fromMs, bodyEndMs]: [number, number], replay?: Replay) {
  const toMs = Math.min(bodyEndMs, fromMs + longestMs);
  if (toMs - fromMs < shortestMs) return null;
  // Faust's ma.SR stops at 192 kHz.
  const shift = audio.sampleRate + shiftHz > 192_000 ? -shiftHz : shiftHz;
  const again = replay?.({ durationMs: toMs, sampleRate: audio.sampleRate + shift });
  if (!again) return null;
  const [first, second] = [audio, withoutNonFinite(again)].map((render) => {
    const [from, to] = [fromMs, toMs].map((ms) => Math.round((ms * render.sampleRate) / 1000));
    const body = { ...render, channels: render.channels.map((it) => it.subarray(from, to)) };
    return fineSpectrum(mixToMono(body).samples, render.sampleRate, { windowOf: blackmanHarris });
  }) as [FineSpectrum, FineSpectrum];
  // Where the pitch divides the rate, the folds hide on the harmonics and show only in the second.
  const [here, there] = [folded(first, second), folded(second, first)];
  const shareDb = Math.max(here.shareDb, there.shareDb);
  if (shareDb < audibleDb) return null;
  const where = here.shareDb > shareDb - 6 ? `, the strongest at ${sayHz(here.strongestHz)}` : '';
  return `fold back from above Nyquist, ${round(-shareDb)} dB below the sound${where}`;
}

/** C8, the piano's highest note. A low test note has too few harmonics near Nyquist to tell. */
const highNoteHz = 4186;
const highNoteMs: [number, number] = [250, 590];

function findFoldsOfHighNote(sampleRate: number, { withSine }: Playback) {
  const hz = round(Math.min(highNoteHz, sampleRate / 10.5));
  const replay = withSine?.(hz);
  const audio = replay?.({ durationMs: highNoteMs[1] });
  const folds = audio && findFolds(withoutNonFinite(audio), highNoteMs, replay);
  return folds && `With a sine of ${sayHz(hz)} as its input, partials ${folds}.`;
}

/** Audible folds in the body of a sound or, for an effect, in what it makes of a high note. */
export function aliasing(audio: Audio, body: [number, number], playback: Playback): Issue | null {
  const folds = findFolds(audio, body, playback.replay);
  const message = folds ? `Partials ${folds}.` : findFoldsOfHighNote(audio.sampleRate, playback);
  if (!message) return null;
  return {
    kind: 'aliasing',
    severity: 'warning',
    message,
    hint: folds
      ? 'Use os.sawtooth, os.square or os.triangle in place of os.lf_* and phasors; distort with aa.tanh1 or aa.hardclip; keep partials and FM sidebands under ma.SR/2.'
      : 'Distort with aa.tanh1 or aa.hardclip, lower the drive, or put a low-pass before it. measure_response gives the aliasing by frequency.',
  };
}
