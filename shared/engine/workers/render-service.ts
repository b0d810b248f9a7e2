import type { Remote } from 'comlink';
import { Failure } from '../../contract/errors';
import { limits } from '../../contract/limits';
import type { WorkerHost } from './host';
import { type JobOptions, Pool, type PoolOptions } from './pool';
import type { RenderApi } from './render-api';

/** The render workers, as commands see them. */
export interface RenderService {
  /** How many tasks run at once. */
  readonly size: number;
  /** Starts a worker ahead of need. */
  warm(): void;
  /** Gives the task a worker to itself. By default its deadline leaves a call time to answer. */
  run<T>(
    task: (worker: Remote<RenderApi>) => Promise<T>,
    options?: Partial<JobOptions>,
  ): Promise<T>;
}

const deadlineMs = limits.callMs - 5000;

const tooHeavy = (ms: number) =>
  new Failure(
    'timeout',
    `The render was stopped after ${ms / 1000} s: the patch is too heavy for this take.`,
    'Lower durationMs, sampleRate or the number of notes that sound at once.',
  );

/** Workers start when they are needed. There are at least two, so that a verdict holds nothing up. */
export function createRenderService(
  host: WorkerHost,
  own: Partial<PoolOptions<RenderApi>> = {},
): RenderService {
  const { size = Math.min(8, Math.max(2, host.cores - 1)) } = own;
  const pool = new Pool<RenderApi>({ spawn: () => host.spawn('render'), ...own, size });
  return {
    size,
    warm: () => pool.warm(),
    run(task, options = {}) {
      const ms = options.deadlineMs ?? deadlineMs;
      return pool.run(task, { timeoutFailure: tooHeavy(ms), ...options, deadlineMs: ms });
    },
  };
}
