import type { Options } from '../options';
import type { Flags } from './flags';

export interface Invocation {
  options: Options;
  flags: Flags;
  files: string[];
  /** Aborts on Ctrl-C and its kin. The command then ends what it started. */
  stop: AbortSignal;
}

/** Resolves with the exit code. */
export type CliCommand = (invocation: Invocation) => Promise<number>;

export const print = (text: string): void => void process.stdout.write(`${text}\n`);

export const untilAborted = (stop: AbortSignal): Promise<void> =>
  new Promise((resolve) => {
    if (stop.aborted) resolve();
    stop.addEventListener('abort', () => resolve());
  });
