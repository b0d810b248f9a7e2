import { nearestNote } from '../../../shared/engine/analysis/notes';

/** How frequencies are spread along an axis. */
export type Spacing = 'log' | 'linear';

/** Maps between frequencies and places on the screen. */
export interface FrequencyAxis {
  /** Where a frequency lies, from 0 to 1. */
  shareOf: (hz: number) => number;
  hzAt: (share: number) => number;
  ticks: number[];
}

const lowestHz = 20;

/** An axis up to half the sample rate, from 20 Hz if it is logarithmic. */
export function frequencyAxis(spacing: Spacing, sampleRate: number): FrequencyAxis {
  const top = sampleRate / 2;
  if (spacing === 'linear') {
    return {
      shareOf: (hz) => hz / top,
      hzAt: (share) => share * top,
      ticks: evenTicks(0, top, 8).filter((hz) => hz > 0 && hz < top),
    };
  }
  const span = Math.log(top / lowestHz);
  return {
    shareOf: (hz) => Math.log(hz / lowestHz) / span,
    hzAt: (share) => lowestHz * Math.exp(share * span),
    ticks: [10, 100, 1000, 10_000]
      .flatMap((decade) => [decade, 2 * decade, 5 * decade])
      .filter((hz) => hz > lowestHz && hz < top * 0.8),
  };
}

/** Round numbers across a range: multiples of 1, 2 or 5 times a power of ten, `most` steps at most. */
export function evenTicks(from: number, to: number, most: number): number[] {
  const least = (to - from) / most;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, index) =>
    Number(((first + index) * step).toPrecision(12)),
  );
}

/** The number with a typographic minus sign. */
export const signed = (text: string | number): string => String(text).replace('-', '−');

/** `500`, `2k`. */
export const tickText = (hz: number): string => (hz >= 1000 ? `${hz / 1000}k` : String(hz));

/** `−6.0 dB`, or `−∞ dB` for silence. */
export const dbText = (db: number): string => (db < -150 ? '−∞ dB' : `${signed(db.toFixed(1))} dB`);

/** `440.0 Hz · A4 +0¢`; below the range of notes, the frequency alone. */
export function pitchText(hz: number): string {
  const frequency = `${hz.toFixed(hz < 1000 ? 1 : 0)} Hz`;
  if (hz < 16) return frequency;
  const { note, cents } = nearestNote(hz);
  return `${frequency} · ${note} ${cents < 0 ? '−' : '+'}${Math.abs(cents)}¢`;
}
