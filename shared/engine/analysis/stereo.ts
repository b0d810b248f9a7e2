import {
  type Audio,
  type Mono,
  addScaled,
  clamp,
  mixToMono,
  powerToDb,
  rmsOf,
  round,
  toDb,
} from './audio';
import { octaveCentresHz, octavePowers } from './features';

/** How two channels relate, over all frequencies. */
export interface Stereo {
  /** 1 where the sides are alike, 0 where they are unrelated or one is silent, −1 where opposed. */
  correlation: number;
  /** How much louder the right is than the left, up to 100 dB either way. */
  balanceDb: number;
  /** How much less power their mean has than they do: 0 if alike, 3 if unrelated, at most 100. */
  monoLossDb: number;
}

function meanProduct(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i]! * b[i]!;
  return sum / (a.length || 1);
}

/** Null unless there are exactly two channels. */
export function measureStereo({ channels }: Audio): Stereo | null {
  const [left, right, third] = channels;
  if (!left || !right || third) return null;
  const product = meanProduct(left, right);
  const [leftRms, rightRms] = [rmsOf(left), rmsOf(right)];
  const power = (leftRms ** 2 + rightRms ** 2) / 2;
  const kept = power > 0 ? (power + product) / (2 * power) : 1;
  return {
    correlation: leftRms * rightRms > 0 ? round(product / (leftRms * rightRms), 2) : 0,
    balanceDb: round(clamp(toDb(rightRms) - toDb(leftRms), -100, 100), 1),
    monoLossDb: round(clamp(-powerToDb(kept), 0, 100), 1),
  };
}

/** One octave of a stereo sound. */
export interface OctaveWidth {
  hz: number;
  /** The side's share of the power of mid and side: 0 if alike, 0.5 if unrelated, 1 if opposed. */
  width: number;
  /** The octave's share of all the power. */
  share: number;
}

/** An octave with less of the power holds only what leaks from its neighbours. */
const faintestShare = 1e-4;

/** The width of each octave that holds any sound, from the first two channels. */
export function measureOctaveWidths({ channels, sampleRate }: Audio): OctaveWidth[] {
  const [left, right] = channels as [Float32Array, Float32Array];
  const powersOf = (sign: number) => octavePowers(addScaled(left.slice(), right, sign), sampleRate);
  const [mid, side] = [powersOf(1), powersOf(-1)];
  return octaveCentresHz.flatMap((hz, i) => {
    const power = mid.octaves[i]! + side.octaves[i]!;
    const share = power / (mid.all + side.all);
    return share > faintestShare ? { hz, width: round(side.octaves[i]! / power, 2), share } : [];
  });
}

/** The strongest octave that matters to the sound and all but vanishes in mono, if there is one. */
export const findCancelledOctave = (octaves: OctaveWidth[]): OctaveWidth | undefined =>
  octaves
    .filter(({ width, share }) => width > 0.85 && share > 0.05)
    .sort((a, b) => b.share - a.share)[0];

/**
 * The channel in which to measure pitch and timbre: the mean or, where that would lose partials
 * that each side has, the louder side. `octaves` saves measuring them again.
 */
export function mixForTone(audio: Audio, octaves?: OctaveWidth[]): Mono {
  const stereo = measureStereo(audio);
  const mayCancel = stereo && stereo.correlation < 0.95;
  return mayCancel && findCancelledOctave(octaves ?? measureOctaveWidths(audio))
    ? { samples: audio.channels[stereo.balanceDb > 0 ? 1 : 0]!, cancels: true }
    : mixToMono(audio);
}
