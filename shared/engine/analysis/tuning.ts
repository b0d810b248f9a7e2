// How far a note's pitch lies from that of the key that played it.
import type { Issue } from '../../contract/tools/report';
import { peakOf, round } from './audio';
import { centsBetween, hzOfKey, noteName } from './notes';
import { type FineSpectrum, findPartials, fineSpectrum, powerBetween } from './partials';
import { detectPitch } from './pitch';

/** The pitch of a note against its key. */
export interface Tuning {
  cents: number;
  /** False where the sound has no period, as a bell has none, and a partial near the key was read. */
  isPeriodic: boolean;
}

/** Enough for the first harmonics. Fewer samples make the search for a period quick. */
const samplesAPeriod = 16;
/** A partial this near the key's pitch may stand for it. */
const nearCents = 100;
/** In fewer, one partial does not stand clear of those beside it. */
const fewestCycles = 16;

/** Every `factor`th sample, under a triangular window that keeps most aliases out. */
function decimate(samples: Float32Array, factor: number): Float32Array {
  if (factor < 2) return samples;
  const kept = new Float32Array(Math.floor(samples.length / factor));
  let rising = 0;
  for (let at = 0; at < kept.length; at++) {
    let [sum, moment] = [0, 0];
    for (let i = 0; i < factor; i++) {
      const sample = samples[at * factor + i]!;
      sum += sample;
      moment += i * sample;
    }
    kept[at] = (rising + factor * sum - moment) / factor ** 2;
    rising = moment;
  }
  return kept;
}

/** The mean frequency of the power around a partial, which vibrato and detuned copies leave in place. */
function centreOf({ power, binHz, resolutionHz }: FineSpectrum, hz: number): number {
  const reach = Math.max(0.08 * hz, Math.min(0.5 * hz, 4 * resolutionHz));
  const last = Math.min(power.length - 1, (hz + reach) / binHz);
  let [sum, moment] = [0, 0];
  for (let bin = Math.ceil((hz - reach) / binHz); bin <= last; bin++) {
    sum += power[bin]!;
    moment += bin * power[bin]!;
  }
  return sum > 0 ? (binHz * moment) / sum : hz;
}

function readTuning(samples: Float32Array, sampleRate: number, keyHz: number, lowestHz: number) {
  const spectrum = fineSpectrum(samples, sampleRate);
  const pitch = detectPitch(samples, sampleRate, lowestHz, spectrum);
  const isVibrato = pitch.kind === 'moving' && centsBetween(pitch.lowHz, pitch.highHz) < 300;
  const periodHz = pitch.kind === 'note' || isVibrato ? pitch.hz : null;
  const partials = findPartials(spectrum, 30);
  const near = partials.filter(({ hz }) => Math.abs(centsBetween(keyHz, hz)) < nearCents);
  const strongest = peakOf(near.map(({ power }) => power));
  const partialHz = near.find(({ power }) => power === strongest)?.hz;
  // Under a sub-oscillator the wave repeats more slowly, and the note is still the key's.
  const hz = periodHz === null || periodHz < 0.6 * keyHz ? (partialHz ?? periodHz) : periodHz;
  const hasModes =
    (pitch.kind === 'inharmonic' || pitch.kind === 'chord') &&
    keyHz > fewestCycles * spectrum.resolutionHz;
  if (hz === null || (periodHz === null && !hasModes)) return null;
  const isStrong =
    powerBetween(spectrum, 0.92 * hz, 1.08 * hz) > 0.003 * powerBetween(spectrum, 15, Infinity);
  const exactHz = periodHz !== null && isStrong ? centreOf(spectrum, hz) : hz;
  return { cents: centsBetween(keyHz, exactHz), isPeriodic: periodHz !== null };
}

/** The tuning of the body of a note; null where it has no pitch. */
export function measureTuning(body: Float32Array, sampleRate: number, key: number): Tuning | null {
  const keyHz = hzOfKey(key);
  const factor = Math.max(1, Math.floor(sampleRate / keyHz / samplesAPeriod));
  const quick = readTuning(decimate(body, factor), sampleRate / factor, keyHz, keyHz / 4.3);
  // Anything but a pitch near the key, in some octave, could be an alias of the decimation.
  if (quick && quick.cents < 1300 && Math.abs(withinOctave(quick.cents)) < nearCents) return quick;
  return readTuning(body, sampleRate, keyHz, 24);
}

const withinOctave = (cents: number) => cents - 1200 * Math.round(cents / 1200);

/** `42 cents flat`. */
export const sayCents = (cents: number): string =>
  `${round(Math.abs(cents))} cents ${cents < 0 ? 'flat' : 'sharp'}`;

export const tuningHint =
  'In a string or a tube, use a fractional delay such as de.fdelay4, and take the delay of the loop itself (1 sample for ~, and that of its filters) off its length. Otherwise look for a tuning control, or a limit on freq.';

/** One note that lies between its key and the next. Further off, it may be transposed or a drum. */
export function outOfTune(hz: number, key: number): Issue | null {
  const cents = centsBetween(hzOfKey(key), hz);
  if (Math.abs(cents) < 20 || Math.abs(cents) > 90) return null;
  return {
    kind: 'out_of_tune',
    severity: 'info',
    message: `It is ${sayCents(cents)} of the ${noteName(Math.round(key))} that was played.`,
    hint: tuningHint,
  };
}
