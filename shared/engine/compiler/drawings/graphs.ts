import { drawLoops, drawOperations, drawParts } from './dot';
import { findLoops } from './loops';
import { findParts } from './parts';
import type { Signal } from './signals';
import { summarizeLoops, summarizeParts } from './summaries';

/** The drawings of `process` or of `effect`, as Graphviz DOT texts. */
interface Graphs {
  /** Every operation. */
  signals: string;
  /** The named signals. The ids of its nodes are the keys of `parts`. */
  overview: string;
  /** The operations of each named signal. */
  parts: Record<string, { name: string; dot: string }>;
  tasks: string;
  summaries: { signals: string; tasks: string };
}

export interface PatchGraphs {
  process: Graphs;
  effect: Graphs | null;
}

/** Draws and summarises the signals of one of a patch's entries. */
export function drawGraphs(entry: string, signals: Signal[]): Graphs {
  const parts = findParts(signals);
  const loops = findLoops(signals, parts);
  const opening = parts.filter(({ marker, operations }) => marker ?? operations.size > 1);
  return {
    signals: drawOperations(signals, 'LR'),
    overview: drawParts(parts),
    parts: Object.fromEntries(
      opening.map(({ id, name, operations }) => [
        id,
        { name, dot: drawOperations(operations, 'TB') },
      ]),
    ),
    tasks: drawLoops(loops),
    summaries: {
      signals: summarizeParts(entry, signals, parts),
      tasks: summarizeLoops(entry, loops),
    },
  };
}
