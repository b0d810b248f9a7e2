import { createSignal, untrack, type Accessor, type Signal } from 'solid-js';
import type { Preferences } from '../../storage/preferences';

let preferences: Preferences | undefined;
const signals = new Map<string, Signal<unknown>>();

function sharedSignal(name: string): Signal<unknown> {
  const known = signals.get(name);
  if (known) return known;
  // eslint-disable-next-line solid/reactivity -- The pair is kept whole, to be shared.
  const signal = createSignal(preferences?.stored.get(name));
  signals.set(name, signal);
  return signal;
}

/** Called once, before the first page is shown. */
export function loadPreferences(opened: Preferences): void {
  preferences = opened;
  for (const [name, [, set]] of signals) set(opened.stored.get(name));
}

/**
 * A signal that outlives the page, shared by all who use its name. A stored value of another type
 * than `fallback` is ignored.
 */
export function preference<T>(name: string, fallback: T): [Accessor<T>, (value: T) => void] {
  const [value, setValue] = sharedSignal(name);
  return [
    () => (value() !== null && typeof value() === typeof fallback ? (value() as T) : fallback),
    (next) => {
      if (next === untrack(value)) return;
      setValue(() => next);
      preferences?.set(name, next);
    },
  ];
}
