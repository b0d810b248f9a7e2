import { Failure } from '../../shared/contract/errors';
import { limits } from '../../shared/contract/limits';
import type { JobOptions } from '../../shared/engine/workers/pool';
import type { Call } from './call';

/** Work is planned to end this long before a call must answer, and is stopped at the second figure. */
const [plannedMarginMs, hardMarginMs] = [15_000, 4000];

/** The time that a call has for several jobs, counted from now, its compile included. */
export interface TimeBudget {
  /** When the work should be over, as `Date.now` gives it. */
  until: number;
  /** The options for a job that starts now. */
  job: () => JobOptions;
}

/** Starts the clock of a call that runs several jobs in workers. */
export function startTimeBudget({ signal }: Pick<Call, 'signal'>): TimeBudget {
  const end = Date.now() + limits.callMs;
  const late = new Failure(
    'timeout',
    `It could not be measured within ${limits.callMs / 1000} s: the patch is too heavy for this take.`,
    'Lower durationMs, sampleRate or the number of notes that sound at once.',
  );
  return {
    until: end - plannedMarginMs,
    job: () => ({
      signal,
      timeoutFailure: late,
      deadlineMs: Math.max(1, end - hardMarginMs - Date.now()),
    }),
  };
}
