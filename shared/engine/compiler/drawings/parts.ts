import type { Marker } from './markers';
import type { Signal } from './signals';

/**
 * All that one name of the source computes, however often it is used, less what its named
 * operands do. Each output is a part too, of whatever has no name.
 */
export interface Part {
  id: string;
  /** The user's name for it, or else the library's. */
  name: string;
  /** The library function that computes it, where that is not its name already. */
  call?: string;
  marker?: Marker;
  results: Signal[];
  operations: Set<Signal>;
  /** The parts that it reads, and whether each comes round a feedback loop. */
  reads: Map<Part, boolean>;
  /** The inputs and controls that it reads. */
  sources: Set<Signal>;
}

const isSource = ({ kind }: Signal) => kind === 'input' || kind === 'control';

/** The signals that depend on any of these, and they themselves. A table's contents are fixed. */
export function findDependents(
  signals: Signal[],
  isCause: (signal: Signal) => boolean,
): Set<Signal> {
  const readers = new Map(signals.map((signal) => [signal, [] as Signal[]]));
  for (const reader of signals.filter(({ kind }) => kind !== 'fill'))
    for (const { signal } of reader.operands) readers.get(signal)?.push(reader);
  const dependents = new Set(signals.filter(isCause));
  for (const signal of dependents)
    for (const reader of readers.get(signal) ?? []) dependents.add(reader);
  return dependents;
}

/** Whether a signal changes from sample to sample by itself. */
export const runsBySample = ({ kind, label }: Signal): boolean =>
  kind === 'input' || kind === 'delay' || /waveform\{|^(?:rwtable|prefix|buffer)\(/.test(label);

/** Divides the signals by their names. Each part follows those that it reads, feedback aside. */
export function findParts(signals: Signal[]): Part[] {
  const varying = findDependents(signals, (it) => isSource(it) || runsBySample(it));
  const byName = new Map<Marker | Signal, Part>();
  const byResult = new Map<Signal, Part>();
  for (const signal of signals) {
    const [marker] = varying.has(signal) && !isSource(signal) ? signal.markers : [];
    if (!marker && signal.kind !== 'output') continue;
    const own = signal.markers.find(({ kind }) => kind === 'definition');
    const part: Part = byName.get(marker ?? signal) ?? {
      id: marker ? `part-${byName.size}` : signal.id,
      name: (own ?? marker)?.name ?? signal.label,
      ...(own && marker?.kind === 'call' && { call: marker.name }),
      ...(marker && { marker }),
      results: [],
      operations: new Set(),
      reads: new Map(),
      sources: new Set(),
    };
    part.results.push(signal);
    part.operations.add(signal);
    byName.set(marker ?? signal, part);
    byResult.set(signal, part);
  }

  for (const part of byName.values()) {
    for (const { operands } of part.operations) {
      for (const { signal, fedBack } of operands) {
        const other = byResult.get(signal) ?? part;
        if (other !== part) part.reads.set(other, fedBack && (part.reads.get(other) ?? true));
        else (isSource(signal) ? part.sources : part.operations).add(signal);
      }
    }
  }
  const outputs = [...byName.values()].filter(({ marker }) => !marker);
  return orderByNeed(outputs, ({ reads }) => reads.keys());
}

/** All that some items need, each after what it needs itself. It keeps its own stack, for long chains. */
export function orderByNeed<T>(
  items: Iterable<T, undefined>,
  needs: (item: T) => Iterable<T, undefined>,
): T[] {
  const [seen, ordered] = [new Set<T>(), [] as T[]];
  const stack: { item?: T; rest: Iterator<T, undefined> }[] = [{ rest: items[Symbol.iterator]() }];
  for (let top = stack[0]; top; top = stack.at(-1)) {
    const { done, value } = top.rest.next();
    if (done) {
      stack.pop();
      if (top.item !== undefined) ordered.push(top.item);
    } else if (!seen.has(value)) {
      seen.add(value);
      stack.push({ item: value, rest: needs(value)[Symbol.iterator]() });
    }
  }
  return ordered;
}
