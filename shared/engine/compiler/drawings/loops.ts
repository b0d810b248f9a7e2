// Faust's own graph of a vectorised build (`-vec -tg`) labels its loops with addresses, and says
// nothing of what they compute. So they are found here, by the rules that it divides signals by.
import { findDependents, orderByNeed, runsBySample, type Part } from './parts';
import type { Signal } from './signals';

/** A loop over a block of samples. */
export interface Loop {
  id: string;
  /** Why it cannot be a part of the loop that reads it. */
  reason: 'feedback' | 'delay line' | 'shared value' | 'output';
  /** The names of what it computes. */
  names: string[];
  operations: number;
  waitsFor: Set<Loop>;
}

/** For each signal, those with which it forms a cycle, itself among them. */
function findCycles(signals: Signal[], needs: (signal: Signal) => Signal[]): Map<Signal, Signal[]> {
  const readers = new Map(signals.map((signal) => [signal, [] as Signal[]]));
  for (const signal of signals)
    for (const needed of needs(signal)) readers.get(needed)?.push(signal);
  // Kosaraju's method: in this order, what reads a signal and has no cycle yet is in its cycle.
  const cycles = new Map<Signal, Signal[]>();
  for (const signal of orderByNeed(signals, needs).reverse()) {
    if (cycles.has(signal)) continue;
    const cycle = orderByNeed([signal], (it) =>
      (readers.get(it) ?? []).filter((reader) => !cycles.has(reader)),
    );
    for (const member of cycle) cycles.set(member, cycle);
  }
  return cycles;
}

/** The loops of a vectorised build, each after those that it waits for. */
export function findLoops(all: Signal[], parts: Part[]): Loop[] {
  const operandsOf = ({ kind, operands }: Signal) =>
    kind === 'fill' ? [] : operands.map(({ signal }) => signal);
  const outputs = all.filter(({ kind }) => kind === 'output');
  const signals = orderByNeed(outputs, operandsOf);
  const bySample = findDependents(signals, runsBySample);

  const [uses, delayed] = [new Map<Signal, number>(), new Set<Signal>()];
  const recursions = new Map<string, Signal[]>();
  for (const signal of signals) {
    for (const operand of operandsOf(signal)) uses.set(operand, (uses.get(operand) ?? 0) + 1);
    const [first] = signal.operands;
    // In `1'` and `1@x`, what is delayed is a number, which has no signal to stand for it.
    if (signal.kind === 'delay')
      delayed.add(first && /^[a-z]/.test(signal.label) ? first.signal : signal);
    if (signal.recursion)
      recursions.set(signal.recursion, [...(recursions.get(signal.recursion) ?? []), signal]);
  }
  const cycles = findCycles(signals, (it) => [
    ...operandsOf(it),
    ...(recursions.get(it.recursion ?? '') ?? []),
  ]);

  function findReason(signal: Signal): Loop['reason'] | undefined {
    if (signal.kind === 'output') return 'output';
    if (cycles.get(signal)?.some(({ recursion }) => recursion)) return 'feedback';
    if (delayed.has(signal)) return 'delay line';
    const isShared = (uses.get(signal) ?? 0) > 1 && !/^(?:input|delay)$/.test(signal.kind);
    return isShared && bySample.has(signal) ? 'shared value' : undefined;
  }

  const owners = new Map(
    parts.toReversed().flatMap(({ name, operations }) => [...operations].map((it) => [it, name])),
  );
  const loops = new Map<Signal, Loop>();
  const members = new Map<Loop, Signal[]>();
  for (const signal of signals) {
    const reason = loops.has(signal) ? undefined : findReason(signal);
    if (!reason) continue;
    const cycle = cycles.get(signal) ?? [];
    const names = [...new Set(cycle.map((it) => owners.get(it) ?? it.widget ?? it.label))];
    const loop: Loop = { id: '', reason, names, operations: 0, waitsFor: new Set() };
    members.set(loop, cycle);
    for (const member of cycle) loops.set(member, loop);
  }
  for (const [loop, cycle] of members) {
    const computed = orderByNeed(cycle, (signal) =>
      operandsOf(signal).filter((operand) => {
        const other = loops.get(operand) ?? loop;
        if (other !== loop) loop.waitsFor.add(other);
        return other === loop && bySample.has(operand);
      }),
    );
    loop.operations = computed.filter(({ kind }) => kind !== 'output' && kind !== 'input').length;
  }
  const ordered = orderByNeed(members.keys(), ({ waitsFor }) => waitsFor);
  ordered.forEach((loop, at) => (loop.id = `L${at}`));
  return ordered;
}
