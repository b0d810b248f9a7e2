import type { Remote } from 'comlink';
import { Failure } from '../../contract/errors';
import type { Progress } from '../../contract/protocol';
import type { JobOptions } from '../workers/pool';
import type { RenderApi } from '../workers/render-api';
import type { RenderService } from '../workers/render-service';

/** The time that a scan has, and who is told how far it is. */
export interface ScanBudget {
  /** No trial starts that would end after this, as `Date.now` gives it. */
  until: number;
  job: () => Partial<JobOptions>;
  onProgress?: (progress: Progress) => void;
}

/**
 * Spreads the trials of a scan over the render workers. They wait here and not in the pool, so that
 * other calls get a turn and the clock is read late.
 */
export class TrialQueue {
  /** How many trials there was no time for. */
  skipped = 0;
  #total = 0;
  #done = 0;
  #idle: number;
  readonly #waiting: (() => void)[] = [];

  constructor(
    private readonly render: RenderService,
    private readonly budget: ScanBudget,
    private readonly trialMs: number,
  ) {
    this.#idle = render.size;
  }

  /** Runs a trial in its turn. It gives null once time has run out. */
  async run<T>(trial: (worker: Remote<RenderApi>) => Promise<T>): Promise<T | null> {
    const { until, job, onProgress } = this.budget;
    this.#total++;
    if (this.#idle > 0) this.#idle--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      if (Date.now() + this.trialMs < until) return await this.render.run(trial, job());
    } catch (thrown) {
      if (Failure.from(thrown).code !== 'timeout') throw thrown;
    } finally {
      onProgress?.({ done: ++this.#done, total: this.#total, message: 'Scanning' });
      const next = this.#waiting.shift();
      if (next) next();
      else this.#idle++;
    }
    this.skipped++;
    return null;
  }
}
