const hz = 220;
const harmonics = 12;
const fadeS = 0.015;
/** The peak of the sum of those harmonics, each at one over its number. */
const tonePeak = 1.731;

/** The phrase is a burst of noise, then A3 held, then A3 plucked, and silence from here on. */
export const phraseMs = 1400;

/** 1 between two times and 0 outside, with fades that make no click. */
function gate(seconds: number, from: number, to: number): number {
  const inside = Math.min(seconds - from, to - seconds) / fadeS;
  return inside <= 0 ? 0 : inside >= 1 ? 1 : 0.5 - 0.5 * Math.cos(Math.PI * inside);
}

function tone(seconds: number, sampleRate: number): number {
  const phase = 2 * Math.PI * hz * seconds;
  const twiceCosine = 2 * Math.cos(phase);
  let before = 0;
  let sine = Math.sin(phase);
  let sum = 0;
  for (let k = 1; k <= harmonics && k * hz < sampleRate / 2; k++) {
    sum += sine / k;
    const next = twiceCosine * sine - before;
    before = sine;
    sine = next;
  }
  return sum / tonePeak;
}

/**
 * A sample of the test phrase for effects, with a peak of 1. It keeps to one pitch, so that an
 * effect's own pitch shows, and has no click or aliasing to be blamed on the effect.
 */
export function phraseAt(seconds: number, sampleRate: number, noise: number): number {
  if (seconds < 0.2) return 0.5 * noise * gate(seconds, 0.01, 0.12);
  const pluck = gate(seconds, 1.05, phraseMs / 1000);
  const level =
    0.8 * gate(seconds, 0.2, 0.95) + pluck * (0.5 + 0.5 * 2 ** (-20 * Math.max(0, seconds - 1.07)));
  return level > 0 ? level * tone(seconds, sampleRate) : 0;
}
