import { Failure, type FailureData } from '../../shared/contract/errors';

/**
 * How a value differs from its predecessor, in a form that can be posted to another tab. An item of
 * an array that is a number is the index at which the predecessor had it.
 */
export type Delta =
  | { value: unknown }
  | { failure: FailureData }
  | { url: string }
  | { items: (number | Delta)[] }
  | { entries: [key: unknown, change: Delta | null][]; isMap: boolean; isNew: boolean };

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** The entries of a plain object, or of a Map whose keys survive a clone; else null. */
function entriesOf(value: unknown): Map<unknown, unknown> | null {
  if (value instanceof Map) return [...value.keys()].some(isObject) ? null : value;
  const isPlain = isObject(value) && Object.getPrototypeOf(value) === Object.prototype;
  return isPlain ? new Map(Object.entries(value)) : null;
}

/**
 * Compares two immutable values by identity, and describes only what was replaced. Functions and
 * compiled wasm cannot leave a tab, so they become null.
 */
export function findDelta(before: unknown, after: unknown): Delta {
  if (after instanceof Failure) return { failure: after.toJSON() };
  if (after instanceof URL) return { url: after.href };
  if (typeof after === 'function' || after instanceof WebAssembly.Module) return { value: null };
  if (Array.isArray(after)) {
    const earlier: unknown[] = Array.isArray(before) ? before : [];
    const indexes = new Map(earlier.map((item, index) => [item, index]));
    return { items: after.map((item) => indexes.get(item) ?? findDelta(undefined, item)) };
  }
  const now = entriesOf(after);
  if (!now) return { value: after };

  const kept = entriesOf(before);
  const earlier = kept ?? new Map<unknown, unknown>();
  const entries: [unknown, Delta | null][] = [];
  for (const key of earlier.keys()) if (!now.has(key)) entries.push([key, null]);
  for (const [key, value] of now) {
    const old = earlier.get(key);
    if (!Object.is(old, value) || !earlier.has(key)) entries.push([key, findDelta(old, value)]);
  }
  return { entries, isMap: after instanceof Map, isNew: !kept };
}

/** The next value. It shares with `before` all that was not replaced, so views need not redraw that. */
export function applyDelta(before: unknown, delta: Delta): unknown {
  if ('value' in delta) return delta.value;
  if ('failure' in delta) return Failure.fromData(delta.failure);
  if ('url' in delta) return new URL(delta.url);
  if ('items' in delta) {
    return delta.items.map((item) =>
      typeof item === 'number' ? (before as unknown[])[item] : applyDelta(undefined, item),
    );
  }
  const entries = new Map(delta.isNew ? null : entriesOf(before));
  for (const [key, change] of delta.entries) {
    if (change) entries.set(key, applyDelta(entries.get(key), change));
    else entries.delete(key);
  }
  return delta.isMap ? entries : Object.fromEntries(entries as Map<string, unknown>);
}
