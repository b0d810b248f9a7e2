import { meanOf, median, peakOf } from './audio';
import { centsBetween, keyOfHz } from './notes';
import {
  type FineSpectrum,
  type Partial,
  findPartials,
  fineSpectrum,
  totalPower,
} from './partials';
import { type Periodicity, findPeriod } from './period';

/** What kind of pitch a sound has, and where it lies. */
export type Pitch =
  | { kind: 'note'; hz: number; confidence: number }
  /** A melody, a glide or a sweep: `hz` is the middle one of the pitches found. */
  | { kind: 'moving'; hz: number; confidence: number; lowHz: number; highHz: number }
  | { kind: 'chord'; notesHz: number[] }
  | { kind: 'inharmonic'; strongestHz: number }
  | { kind: 'none' };

const maxFrames = 5;
const quickLowestHz = 200;
const shortChordS = 0.3;
/** How far vibrato or detuning may spread a partial, as a share of its frequency. */
const spread = 0.03;

/**
 * The pitch of a stretch of sound. Its period gives the candidate, since that survives vibrato and
 * a missing fundamental; its partials then confirm it, or show a chord or a bell.
 */
export function detectPitch(
  samples: Float32Array,
  sampleRate: number,
  lowestHz = 24,
  spectrum: FineSpectrum = fineSpectrum(samples, sampleRate),
): Pitch {
  const partials = findPartials(spectrum, 40);
  const frames = framePeriods(samples, sampleRate, lowestHz);
  const middle = median(frames.map(({ hz }) => hz));
  const agreeing = frames.filter(({ hz }) => Math.abs(hz / middle - 1) < spread);
  const confidence = median(agreeing.map(({ clarity }) => clarity));
  const steady = agreeing.length > 0.7 * frames.length;
  const repeats = steady && confidence > (agreeing.length >= 4 ? 0.4 : 0.75);
  const hz = repeats ? fundamental(meanOf(agreeing.map((frame) => frame.hz)), partials) : null;

  // A Hann window spreads a partial over 1.5 times the resolution.
  const tonalPower = (1.5 * totalPower(partials) * spectrum.resolutionHz) / spectrum.binHz;
  const tonalShare = tonalPower / (meanOf(spectrum.power) * spectrum.power.length);
  // Any two modes of a drum lie near some interval, so a short chord must be almost free of noise.
  const mayBeChord = tonalShare > (samples.length < shortChordS * sampleRate ? 0.85 : 0.4);
  const notesHz = mayBeChord ? chordNotes(partials) : null;
  if (hz !== null && isSingleNote(hz, confidence, partials, notesHz)) {
    return { kind: 'note', hz, confidence };
  }
  const moving = steady
    ? null
    : movingPitch(
        frames,
        partials,
        (frame) => frame.clarity > 0.85 && harmonicsIn(frame, sampleRate).includes(1),
      );
  if (moving) return moving;
  if (notesHz) return { kind: 'chord', notesHz };
  const strongest = partials.toSorted((a, b) => b.power - a.power)[0];
  if (strongest && tonalShare > 0.4) return { kind: 'inharmonic', strongestHz: strongest.hz };
  // A quick sweep repeats only within short frames. So does a band of noise, but with no harmonics.
  const brief = framePeriods(samples, sampleRate, quickLowestHz);
  const isTone = (frame: Frame) =>
    frame.clarity > 0.7 && harmonicsIn(frame, sampleRate).length > (frame.clarity > 0.98 ? 0 : 1);
  return movingPitch(brief, partials, isTone) ?? { kind: 'none' };
}

/** The share of the partials' power that lies between the harmonics of a fundamental. */
function strayShare(f0: number, partials: Partial[]): number {
  const strays = partials.filter(({ hz }) => {
    const harmonic = Math.max(1, Math.round(hz / f0));
    return Math.abs(hz / f0 - harmonic) > Math.min(0.2, 0.04 * harmonic);
  });
  return totalPower(strays) / (totalPower(partials) || 1);
}

/** Whether a fundamental is the sound's one pitch, and not the common period of several. */
function isSingleNote(
  f0: number,
  confidence: number,
  partials: Partial[],
  notesHz: number[] | null,
): boolean {
  if (!notesHz) return confidence > 0.95 || strayShare(f0, partials) < 0.1;
  // Frames that are purely one of the notes show that the others come before or after it.
  if (confidence > 0.995 && notesHz.some((hz) => Math.abs(hz / f0 - 1) < spread)) return true;
  // Harmonics are in exact ratios, which even a tempered fifth misses by 2 cents. A stiff string's
  // miss by more, but then its fundamental is there to be seen.
  const cents = confidence > 0.99 && clusterAt(partials, f0, 0.01) ? 6 : 1.2;
  const unit = notesHz[0]! / Math.max(1, Math.round(notesHz[0]! / f0));
  return notesHz.every((hz) => offHarmonic(unit, hz) < cents);
}

/** The pitches of the frames, if most of them have a clear one. */
function movingPitch(
  frames: Frame[],
  partials: Partial[],
  isClear: (frame: Frame) => boolean,
): Pitch | null {
  const clear = frames.filter(isClear);
  if (clear.length <= frames.length / 2) return null;
  const found = clear.map((frame) => frame.hz);
  const [lowHz, hz, highHz] = [Math.min(...found), median(found), Math.max(...found)];
  const confidence = median(clear.map(({ clarity }) => clarity)) / 2;
  if (highHz >= lowHz * (1 + 2 * spread)) return { kind: 'moving', hz, confidence, lowHz, highHz };
  return strayShare(hz, partials) < 0.5 ? { kind: 'note', hz, confidence } : null;
}

type Frame = Periodicity & { samples: Float32Array };

/** The periods of a few frames spread over the sound. One that does not repeat has 0 Hz. */
function framePeriods(samples: Float32Array, sampleRate: number, lowestHz: number): Frame[] {
  const length = Math.min(samples.length, Math.round((3 * sampleRate) / lowestHz));
  const count = Math.min(maxFrames, Math.ceil((2 * samples.length) / Math.max(1, length)) - 1);
  const step = (samples.length - length) / Math.max(1, count - 1);
  const audible = 0.03 * peakOf(samples);
  return Array.from({ length: Math.max(0, count) }, (_, index) => Math.floor(index * step))
    .map((start) => samples.subarray(start, start + length))
    .filter((frame) => peakOf(frame) > audible)
    .map((frame) => ({
      samples: frame,
      ...(findPeriod(frame, sampleRate, lowestHz) ?? { hz: 0, clarity: 0 }),
    }));
}

/** Which of the first harmonics of its rate a frame has. A chord or a rumble lacks the first. */
function harmonicsIn({ samples, hz }: Frame, sampleRate: number): number[] {
  const { power, binHz } = fineSpectrum(samples, sampleRate);
  const powerAt = (harmonic: number) => power[Math.round((harmonic * hz) / binHz)] ?? 0;
  const least = peakOf(power) / 300;
  return [1, 2, 3].filter((k) => powerAt(k) > Math.max(least, 10 * powerAt(k + 0.5)));
}

/** The partials within some share of a frequency, as one. */
function clusterAt(partials: Partial[], hz: number, within: number): Partial | null {
  const near = partials.filter((partial) => Math.abs(partial.hz / hz - 1) < within);
  const power = totalPower(near);
  const moment = near.reduce((sum, partial) => sum + partial.hz * partial.power, 0);
  return power > 0 ? { hz: moment / power, power } : null;
}

/** The exact fundamental behind a rate of repetition, or null where the partials deny it. */
function fundamental(roughHz: number, partials: Partial[]): number | null {
  const loudest = peakOf(partials.map(({ power }) => power));
  const exact = [1, 2, 3, 4, 5, 6, 7, 8].flatMap((harmonic) => {
    const cluster = clusterAt(partials, harmonic * roughHz, spread / harmonic ** 0.5);
    return cluster && cluster.power > loudest / 100 ? cluster.hz / harmonic : [];
  });
  const rateHz = exact[0] ?? roughHz;

  // Where the second or third harmonic dominates, the sound all but repeats at that one's rate.
  const powerAt = (hz: number) => clusterAt(partials, hz, 0.003)?.power ?? 0;
  // A faint mode of a tine or a bar may lie at 3/2 or 4/3 by chance, so that alone must be stronger.
  const between = (divisor: number) =>
    powerAt(rateHz / divisor) > loudest / 1000 ||
    powerAt(((divisor + 1) * rateHz) / divisor) > loudest / 100;
  const hz = rateHz / ([2, 3, 4].find(between) ?? 1);

  const has = (harmonic: number) =>
    clusterAt(partials, harmonic * hz, harmonic === 1 ? spread : 0.005) !== null;
  const implied = [2, 3, 4, 5, 6, 7, 8].some((k) => has(k) && (has(k + 1) || (k === 3 && has(5))));
  return has(1) || implied ? hz : null;
}

/** Two to six fundamentals on the tempered scale that account for the partials, or null. */
function chordNotes(partials: Partial[]): number[] | null {
  const loudest = peakOf(partials.map(({ power }) => power));
  const notes: number[] = [];
  let left = partials;
  for (;;) {
    const lowest = left.find(({ power }) => power > loudest / 40);
    if (!lowest) break;
    const note = clusterAt(left, lowest.hz, spread)!.hz;
    notes.push(note);
    left = left.filter(
      ({ hz }) => Math.abs(hz / lowest.hz - 1) >= spread && offHarmonic(note, hz) > 40,
    );
  }
  const tempered = notes.every((hz) => {
    const interval = keyOfHz(hz) - keyOfHz(notes[0]!);
    return Math.abs(interval - Math.round(interval)) < 0.18;
  });
  const explained = totalPower(left) < 0.1 * totalPower(partials);
  return notes.length >= 2 && notes.length <= 6 && tempered && explained ? notes : null;
}

/** The cents from a frequency to the nearest harmonic of a fundamental. */
const offHarmonic = (f0: number, hz: number) =>
  Math.abs(centsBetween(f0 * Math.max(1, Math.round(hz / f0)), hz));
