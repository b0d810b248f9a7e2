import { createSignal, onCleanup } from 'solid-js';

const units = [
  ['d', 86_400],
  ['h', 3_600],
  ['min', 60],
  ['s', 1],
] as const;

/** Gives how long ago a time was ("now", "4 min"), and keeps that true. */
export function useAge(): (at: number) => string {
  const [now, setNow] = createSignal(Date.now());
  const timer = setInterval(() => setNow(Date.now()), 5_000);
  onCleanup(() => clearInterval(timer));
  function age(at: number) {
    const seconds = (now() - at) / 1000;
    const [unit, length] = units.find(([, length]) => seconds >= length) ?? ['s', 1];
    return seconds < 5 ? 'now' : `${Math.floor(seconds / length)} ${unit}`;
  }
  return age;
}

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
/** A date and time in the person's locale. */
export const formatDate = (at: number): string => dates.format(at);
