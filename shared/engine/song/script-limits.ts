import { Failure } from '../../contract/errors';
import { limits } from '../../contract/limits';

/** A script that QuickJS has not interrupted by now is stopped together with its worker. */
export const scriptDeadlineMs = limits.scriptMs + 300;

export const tooSlow = (): Failure =>
  new Failure(
    'timeout',
    `The script was stopped after ${limits.scriptMs / 1000} s. Nothing was changed.`,
    'Look for a loop that never ends. Set a whole pattern or list of notes in one call, not step by step.',
  );
