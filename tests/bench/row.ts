import { test } from '@playwright/test';

/** One turn. It is timed, unless it returns a number: its own figure, such as a time taken inside the page. */
type Turn = (round: number) => unknown;

interface Comparison {
  ours: Turn;
  baseline: Turn;
  /** What the baseline is, in a few words. */
  against: string;
  /** The highest ratio of ours to the baseline that we accept. */
  goal?: number;
  rounds?: number;
  /** Of the figures that the turns give themselves. */
  unit?: string;
  /** Runs untimed after each turn, for instance to let background work end. */
  between?: () => Promise<unknown>;
}

export interface Row extends Pick<Comparison, 'against' | 'goal'> {
  name: string;
  ours: number;
  baseline: number;
  unit: string;
}

const median = (figures: number[]) => figures.toSorted((a, b) => a - b)[figures.length >> 1]!;

/**
 * Runs ours and the baseline in turns, so that both meet the same load, and adds their medians to
 * the table. Round 0 warms up and does not count. A missed goal is shown; it fails nothing.
 */
export async function row(name: string, comparison: Comparison): Promise<void> {
  const { against, goal, rounds = 9, unit = 'ms', between } = comparison;
  const figures = { ours: [] as number[], baseline: [] as number[] };
  for (let round = 0; round <= rounds; round++) {
    for (const side of ['baseline', 'ours'] as const) {
      const started = performance.now();
      const own = await comparison[side](round);
      if (round > 0)
        figures[side].push(typeof own === 'number' ? own : performance.now() - started);
      await between?.();
    }
  }
  const [ours, baseline] = [median(figures.ours), median(figures.baseline)];
  addRow({ name, ours, baseline, against, goal, unit });
}

/** Adds figures that were not taken in turns. */
export function addRow(figures: Row): void {
  test.info().annotations.push({ type: 'row', description: JSON.stringify(figures) });
}
