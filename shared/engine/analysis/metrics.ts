import { Failure } from '../../contract/errors';
import type { AudioMetrics, MetricsOptions } from '../../contract/tools/metrics';
import {
  type Audio,
  cancelsWarning,
  distinctChannels,
  floorDb,
  indexOfMax,
  meanOf,
  peakOf,
  powerToDb,
  rmsOf,
  round,
  toDb,
  withoutNonFinite,
} from './audio';
import { type Features, meanFeatures } from './features';
import { nearestNote } from './notes';
import { type FineSpectrum, fineSpectrum, peakPowerNear, powerBetween } from './partials';
import { type Pitch, detectPitch } from './pitch';
import { mixForTone } from './stereo';

const frame = 256;
const hopFrames = 128;
const roughnessBands = [
  [5, 20],
  [20, 50],
  [50, 100],
  [100, 200],
];

/** audio_metrics_v2: the envelope's phases, and the timbre of each. */
export function audioMetrics(audio: Audio, options: MetricsOptions = {}): AudioMetrics {
  const { sampleRate } = audio;
  const finite = withoutNonFinite(audio);
  const { samples, cancels } = mixForTone(finite);
  const curve = rmsCurve(samples, frame, hopFrames);
  const { onset, sustainStart, sustainEnd, releaseEnd } = findPhases(curve);
  const msOf = (frames: number) => (1000 * frames * hopFrames) / sampleRate;
  const transient = (from: number, to: number, offset: number) => {
    const part = samples.subarray(from * hopFrames + offset, to * hopFrames + offset);
    const features = meanFeatures(part.length < 512 ? part.subarray(0, 0) : part, sampleRate, 512);
    const spectralFluxDb = round(toDb(features.flux), 1);
    return { durationMs: round(msOf(to - from), 1), ...rounded(features), spectralFluxDb };
  };
  const held = samples.subarray(
    sustainStart * hopFrames,
    curve[sustainStart] ? sustainEnd * hopFrames + frame : 0,
  );
  const slope = slopeDbPerFrame(curve.subarray(sustainEnd, releaseEnd + 1));

  const idle = (['plateauFrac', 'plateauMinLenS'] as const).filter((name) => name in options);
  const warnings = [
    ...(finite === audio ? [] : ['The audio holds NaN or infinity, read here as 0.']),
    ...(cancels ? [cancelsWarning] : []),
    ...idle.map((name) => `${name} is accepted and has no effect.`),
  ];
  return {
    type: 'audio_metrics_v2',
    envelope: {
      attackMs: round(msOf(sustainStart - onset), 1),
      peakDbFS: round(toDb(peakOf(distinctChannels(finite).map((channel) => peakOf(channel)))), 2),
      sustainStartMs: round(msOf(sustainStart)),
      sustainEndMs: round(msOf(sustainEnd)),
      releaseMs: round(msOf(releaseEnd - sustainEnd), 1),
      decaySlopeDbPerS: round((slope * sampleRate) / hopFrames, 1),
    },
    attack: transient(onset, sustainStart, 0),
    sustain: sustainMetrics(held, sampleRate, options),
    // The release begins where the last frame of the sustain ends.
    release: transient(sustainEnd, releaseEnd, frame),
    ...(warnings.length > 0 && { warnings }),
  };
}

const rounded = ({ centroidHz, rolloff95Hz, flatness }: Features) => ({
  centroidHz: round(centroidHz),
  rolloff95Hz: round(rolloff95Hz),
  flatness: round(flatness, 4),
});

function sustainMetrics(
  held: Float32Array,
  sampleRate: number,
  options: MetricsOptions,
): AudioMetrics['sustain'] {
  const { fmin = 50, fmax = 2000, nHarm = 16, plateauCapS = 2 } = options;
  if (fmin >= fmax) {
    throw new Failure(
      'invalid_args',
      `metricsOptions.fmin (${fmin} Hz) is not below fmax (${fmax} Hz).`,
      'Give a range that holds the pitch; the default is 50 to 2000.',
    );
  }
  const samples = held.subarray(0, Math.round(plateauCapS * sampleRate));
  const spectrum = fineSpectrum(samples, sampleRate, { leastSize: 32_768 });
  const pitch = detectPitch(samples, sampleRate, Math.max(10, Math.min(24, fmin)), spectrum);
  const found = 'hz' in pitch && round(pitch.hz, 1) >= fmin && round(pitch.hz, 1) <= fmax;
  const note = samples.length === 0 ? 'Silence has no pitch.' : pitchNote(pitch, found, fmin, fmax);
  return {
    durationMs: round((1000 * samples.length) / sampleRate),
    f0Hz: found ? round(pitch.hz, 1) : 0,
    f0Confidence: found ? round(pitch.confidence, 2) : 0,
    harmonicsDb: found ? harmonicLevels(spectrum, pitch.hz, nHarm) : [],
    hnrDb: found ? harmonicsToNoise(spectrum, pitch.hz) : 0,
    ...modulation(samples, sampleRate, options.roughnessBands ?? roughnessBands),
    features: rounded(meanFeatures(samples, sampleRate, 2048)),
    ...(note && { note }),
  };
}

function pitchNote(pitch: Pitch, inRange: boolean, fmin: number, fmax: number): string | null {
  const unread = 'so f0Hz, harmonicsDb and hnrDb do not apply';
  if (pitch.kind === 'none') return `The sound has no pitch, ${unread}.`;
  if (pitch.kind === 'inharmonic') {
    return `The partials are inharmonic (the strongest is at ${round(pitch.strongestHz, 1)} Hz), ${unread}.`;
  }
  if (pitch.kind === 'chord') {
    const names = pitch.notesHz.map((hz) => nearestNote(hz).note);
    return `This is a chord (${names.join(', ')}), ${unread}.`;
  }
  if (!inRange) {
    return `The pitch, ${round(pitch.hz, 1)} Hz, is outside ${fmin} to ${fmax} Hz: set metricsOptions.fmin and fmax.`;
  }
  if (pitch.kind === 'note') return null;
  return `The pitch moves between ${round(pitch.lowHz)} and ${round(pitch.highHz)} Hz, so the harmonics are only indicative.`;
}

/** The level of each of the first harmonics, against the strongest of them. */
export function harmonicLevels(spectrum: FineSpectrum, f0: number, count: number): number[] {
  const reach = Math.min(15 + spectrum.binHz, f0 / 2.5);
  const powers = Array.from({ length: count }, (_, k) =>
    peakPowerNear(spectrum, (k + 1) * f0, reach),
  );
  const strongest = peakOf(powers);
  return powers.map((power) => round(powerToDb(power / strongest), 1));
}

function harmonicsToNoise(spectrum: FineSpectrum, f0: number): number {
  // Under 60 Hz, 30 to 50 Hz above one harmonic would reach the next, so the bands shrink.
  const scale = Math.min(1, f0 / 60);
  const reach = Math.max(8 * scale, spectrum.binHz / 2);
  let harmonic = 0;
  let noise = 0;
  for (let k = 1; k <= 40; k++) {
    harmonic += powerBetween(spectrum, k * f0 - reach, k * f0 + reach);
    noise += powerBetween(spectrum, k * f0 + 30 * scale, k * f0 + 50 * scale);
  }
  return noise > 0 ? round(Math.min(-floorDb, powerToDb(harmonic / noise)), 1) : 0;
}

/** How the level wavers in each band of rates: its share of all wavering, and its depth. */
function modulation(samples: Float32Array, sampleRate: number, bands: number[][]) {
  const hop = 64;
  const curve = rmsCurve(samples, frame, hop);
  const mean = meanOf(curve);
  // Without the last frame, the periodic window is the symmetric one that faustcode uses.
  const wavering = curve.subarray(0, -1).map((level) => level - mean);
  const spectrum = fineSpectrum(wavering, sampleRate / hop);
  const magnitudes = { ...spectrum, power: spectrum.power.map(Math.sqrt) };
  const whole = powerBetween(magnitudes, 0, Infinity);
  const lobe = (1.5 * spectrum.resolutionHz) / spectrum.binHz;
  const roughnessDb: Record<string, number> = {};
  const modulationDepthDb: Record<string, number> = {};
  for (const [low = 0, high = 0] of bands) {
    const depth = Math.sqrt(powerBetween(spectrum, low, high) / lobe) / mean;
    roughnessDb[`${low}-${high}Hz`] = round(toDb(powerBetween(magnitudes, low, high) / whole), 1);
    modulationDepthDb[`${low}-${high}Hz`] = round(toDb(depth), 1);
  }
  return { roughnessDb, modulationDepthDb };
}

/** The RMS of each whole frame of `size` samples, `hop` apart; of everything, where none is whole. */
function rmsCurve(samples: Float32Array, size: number, hop: number): Float32Array {
  const curve = new Float32Array(Math.max(1, Math.floor((samples.length - size) / hop) + 1));
  const hops = size / hop;
  if (!Number.isInteger(hops) || samples.length < size) {
    return curve.map((_, frame) => rmsOf(samples, frame * hop, frame * hop + size));
  }
  // Frames overlap by whole hops, so each sample need be squared only once.
  const powers = new Float64Array(curve.length + hops - 1);
  for (let at = 0; at < powers.length; at++)
    powers[at] = rmsOf(samples, at * hop, (at + 1) * hop) ** 2;
  for (let frame = 0; frame < curve.length; frame++) {
    curve[frame] = Math.sqrt(meanOf(powers, frame, frame + hops));
  }
  return curve;
}

/** Where a sound's phases begin and end, as indexes into its RMS curve. */
interface Phases {
  /** The first frame at 10% of the peak. */
  onset: number;
  /** The first frame at 90%. */
  sustainStart: number;
  /** The last frame above 50%. */
  sustainEnd: number;
  /** The first frame after that under 10%, or else the last frame. */
  releaseEnd: number;
}

function findPhases(curve: Float32Array): Phases {
  const peak = curve[indexOfMax(curve)]!;
  const sustainStart = curve.findIndex((level) => level >= 0.9 * peak);
  const sustainEnd = Math.max(
    sustainStart,
    curve.findLastIndex((level) => level > 0.5 * peak),
  );
  let releaseEnd = sustainEnd;
  while (releaseEnd < curve.length - 1 && curve[releaseEnd]! >= 0.1 * peak && peak > 0)
    releaseEnd++;
  const onset = curve.findIndex((level) => level >= 0.1 * peak);
  return { onset, sustainStart, sustainEnd, releaseEnd };
}

/** The least-squares slope of a curve's level, in dB for each of its frames. */
function slopeDbPerFrame(curve: Float32Array): number {
  const levels = Float64Array.from(curve, toDb);
  const [middle, mean] = [(levels.length - 1) / 2, meanOf(levels)];
  let covariance = 0;
  let variance = 0;
  levels.forEach((level, frame) => {
    covariance += (frame - middle) * (level - mean);
    variance += (frame - middle) ** 2;
  });
  return variance > 0 ? covariance / variance : 0;
}
