import { type Audio, clamp, rmsOf, round, toDb } from './audio';

export interface Stereo {
  /** 1 where the sides are alike, 0 where they are unrelated or one is silent, −1 where opposed. */
  correlation: number;
  /** How much louder the right is than the left, up to 100 dB either way. */
  balanceDb: number;
}

/** Null unless there are exactly two channels. */
export function measureStereo({ channels }: Audio): Stereo | null {
  const [left, right, third] = channels;
  if (!left || !right || third) return null;
  let product = 0;
  for (let i = 0; i < left.length; i++) product += left[i]! * right[i]!;
  const [leftRms, rightRms] = [rmsOf(left), rmsOf(right)];
  const scale = leftRms * rightRms * left.length;
  return {
    correlation: scale > 0 ? round(product / scale, 2) : 0,
    balanceDb: round(clamp(toDb(rightRms) - toDb(leftRms), -100, 100), 1),
  };
}
