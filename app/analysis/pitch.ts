import { meanOf, median, peakOf } from './audio';
import { centsBetween, keyOfHz } from './notes';
import { type FineSpectrum, type Partial, fineSpectrum, partialsOf, totalPower } from './partials';
import { type Periodicity, periodicityOf } from './period';

export type Pitch =
  | { kind: 'note'; hz: number; confidence: number }
  /** A melody, a glide or a sweep: `hz` is the middle one of the pitches found. */
  | { kind: 'moving'; hz: number; confidence: number; lowHz: number; highHz: number }
  | { kind: 'chord'; notesHz: number[] }
  | { kind: 'inharmonic'; strongestHz: number }
  | { kind: 'none' };

const FRAMES = 5;
/** How far vibrato or detuning may spread a partial, as a share of its frequency. */
const SPREAD = 0.03;

/**
 * The pitch of a stretch of sound. Its period gives the candidate, since that survives vibrato and
 * a missing fundamental; its partials then confirm it, or show a chord or a bell.
 */
export function pitchOf(
  samples: Float32Array,
  sampleRate: number,
  lowestHz = 24,
  spectrum: FineSpectrum = fineSpectrum(samples, sampleRate),
): Pitch {
  const partials = partialsOf(spectrum, 40);
  const frames = framePeriods(samples, sampleRate, lowestHz);
  const middle = median(frames.map(({ hz }) => hz));
  const agreeing = frames.filter(({ hz }) => Math.abs(hz / middle - 1) < SPREAD);
  const confidence = median(agreeing.map(({ clarity }) => clarity));
  const steady = agreeing.length > 0.7 * frames.length;
  const repeats = steady && confidence > (agreeing.length >= 4 ? 0.4 : 0.75);
  const hz = repeats ? fundamental(meanOf(agreeing.map((frame) => frame.hz)), partials) : null;

  const notesHz = chordNotes(partials);
  if (hz !== null && (!notesHz || areHarmonicsOf(hz, notesHz))) {
    return { kind: 'note', hz, confidence };
  }
  const clear = frames.filter((frame) => frame.clarity > 0.85 && isVoiced(frame, sampleRate));
  if (!steady && clear.length > 0.5 * frames.length) {
    const found = clear.map((frame) => frame.hz);
    const [lowHz, highHz] = [Math.min(...found), Math.max(...found)];
    const hz = median(found);
    if (highHz < lowHz * (1 + SPREAD)) return { kind: 'note', hz, confidence: confidence / 2 };
    return { kind: 'moving', hz, confidence: confidence / 2, lowHz, highHz };
  }
  if (notesHz) return { kind: 'chord', notesHz };
  const strongest = partials.toSorted((a, b) => b.power - a.power)[0];
  // A Hann window spreads a partial over 1.5 times the resolution.
  const tonal = (1.5 * totalPower(partials) * spectrum.resolutionHz) / spectrum.binHz;
  return strongest && tonal > 0.4 * meanOf(spectrum.power) * spectrum.power.length
    ? { kind: 'inharmonic', strongestHz: strongest.hz }
    : { kind: 'none' };
}

type Frame = Periodicity & { samples: Float32Array };

/** The periods of a few frames spread over the sound. One that does not repeat has 0 Hz. */
function framePeriods(samples: Float32Array, sampleRate: number, lowestHz: number): Frame[] {
  const length = Math.min(samples.length, Math.round((3 * sampleRate) / lowestHz));
  const count = Math.min(FRAMES, Math.ceil((2 * samples.length) / Math.max(1, length)) - 1);
  const step = (samples.length - length) / Math.max(1, count - 1);
  const audible = 0.03 * peakOf(samples);
  return Array.from({ length: Math.max(0, count) }, (_, index) => Math.floor(index * step))
    .map((start) => samples.subarray(start, start + length))
    .filter((frame) => peakOf(frame) > audible)
    .map((frame) => ({
      samples: frame,
      ...(periodicityOf(frame, sampleRate, lowestHz) ?? { hz: 0, clarity: 0 }),
    }));
}

/** Whether a frame has a partial at the rate at which it repeats, as a chord or a rumble has not. */
function isVoiced({ samples, hz }: Frame, sampleRate: number): boolean {
  const partials = partialsOf(fineSpectrum(samples, sampleRate), 30, 20);
  return partials.some((partial) => Math.abs(partial.hz / hz - 1) < 2 * SPREAD);
}

/** The exact fundamental behind a rate of repetition, or null where the partials deny it. */
function fundamental(rateHz: number, partials: Partial[]): number | null {
  const loudest = peakOf(partials.map(({ power }) => power));
  const at = (hz: number, within: number) =>
    partials
      .filter((partial) => Math.abs(partial.hz / hz - 1) < within)
      .sort((a, b) => b.power - a.power)[0];

  // Where the second or third harmonic dominates, the sound all but repeats at that one's rate.
  const between = (divisor: number) =>
    [1, divisor + 1].some((k) => (at((k * rateHz) / divisor, 0.003)?.power ?? 0) > loudest / 1000);
  const hz = rateHz / ([2, 3, 4].find(between) ?? 1);

  const has = (harmonic: number) => at(harmonic * hz, harmonic === 1 ? SPREAD : 0.005);
  const implied = [2, 3, 4, 5, 6, 7, 8].some((k) => has(k) && (has(k + 1) ?? (k === 3 && has(5))));
  if (!has(1) && !implied) return null;
  for (let harmonic = 1; harmonic <= 8; harmonic++) {
    const exact = at(harmonic * hz, 0.003);
    if (exact && exact.power > loudest / 100) return exact.hz / harmonic;
  }
  return hz;
}

/** Two to six fundamentals on the tempered scale that account for the partials, or null. */
function chordNotes(partials: Partial[]): number[] | null {
  const loudest = peakOf(partials.map(({ power }) => power));
  const notes: number[] = [];
  let left = partials;
  for (;;) {
    const lowest = left.find(({ power }) => power > loudest / 40);
    if (!lowest) break;
    const cluster = left.filter(({ hz }) => Math.abs(hz / lowest.hz - 1) < SPREAD);
    const note = cluster.reduce((sum, { hz, power }) => sum + hz * power, 0) / totalPower(cluster);
    notes.push(note);
    left = left.filter(
      (partial) => !cluster.includes(partial) && offHarmonic(note, partial.hz) > 40,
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

/** Harmonics are in exact ratios, which even a tempered fifth misses by 2 cents. */
function areHarmonicsOf(f0: number, notesHz: number[]): boolean {
  const unit = notesHz[0]! / Math.max(1, Math.round(notesHz[0]! / f0));
  return notesHz.every((hz) => offHarmonic(unit, hz) < 1.2);
}
