import { round } from './audio';

/** `85 ms`, `1.31 s`. */
export const sayTime = (ms: number): string =>
  ms < 999.5 ? `${round(ms)} ms` : `${round(ms / 1000, 2)} s`;

/** `41.2 Hz`, `3.05 kHz`. */
export const sayHz = (hz: number): string =>
  hz < 999.95 ? `${round(hz, 1)} Hz` : `${round(hz / 1000, 2)} kHz`;

/** `+3.5`, `-12`, `0`. */
export const signed = (value: number, decimals = 0): string =>
  `${round(value, decimals) > 0 ? '+' : ''}${round(value, decimals)}`;

/** Gives a phrase a capital and a full stop. */
export const sentence = (text: string): string =>
  `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

const closeness = [
  [0.02, 'all but the same'],
  [0.1, 'very close'],
  [0.25, 'similar'],
  [0.5, 'clearly different'],
  [Infinity, 'far apart'],
] as const;

/** What two sounds are to each other at this distance. */
export const sayCloseness = (distance: number): string =>
  closeness.find(([below]) => distance < below)?.[1] ?? '';
