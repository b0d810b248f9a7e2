import { LRUCache } from 'lru-cache';
import { Failure } from '../../shared/contract/errors';
import type { LayoutApi } from './layout.worker';
import { Pool } from '../../shared/engine/workers/pool';

/** Lays out a Graphviz DOT text, and gives its SVG. */
export type Layout = (dot: string, signal: AbortSignal) => Promise<string>;

const deadlineMs = 30_000;
/** Enough for both graphs of a version and of the one before it. */
const kept = 4;

/** A graph with more arrows than this would take most of the deadline, and could not be read. */
const mostEdges = 3000;

const hint =
  'Draw a part of the patch, or download the DOT text and use Graphviz on your computer.';
const timeoutFailure = new Failure(
  'timeout',
  `The graph is too large to lay out in ${deadlineMs / 1000} s.`,
  hint,
);

/** Graphviz loads with its worker, when the first graph is asked for. */
export function createLayout(): Layout {
  const pool = new Pool<LayoutApi>({
    size: 1,
    spawn: () => new Worker(new URL('./layout.worker.ts', import.meta.url), { type: 'module' }),
  });
  const drawn = new LRUCache<string, string>({ max: kept });
  return async (dot, signal) => {
    const edges = dot.split('" -> "').length - 1;
    if (edges > mostEdges) {
      const message = `The graph has ${edges} arrows, and at most ${mostEdges} are drawn.`;
      throw new Failure('too_large', message, hint);
    }
    const svg =
      drawn.get(dot) ??
      (await pool.run((api) => api.toSvg(dot), { deadlineMs, timeoutFailure, signal }));
    drawn.set(dot, svg);
    return svg;
  };
}
