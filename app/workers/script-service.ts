import { limits } from '../../shared/contract/limits';
import type { ScriptResult } from '../../shared/engine/song/script';
import { scriptDeadlineMs, tooSlow } from '../../shared/engine/song/script-limits';
import type { Song } from '../../shared/engine/song/song';
import { Pool } from '../../shared/engine/workers/pool';
import { TaskQueue } from '../../shared/contract/queue';
import type { ScriptApi } from './script.worker';

export type RunScript = (song: Song, code: string, signal: AbortSignal) => Promise<ScriptResult>;

const pool = new Pool<ScriptApi>({
  size: 1,
  spawn: () => new Worker(new URL('./script.worker.ts', import.meta.url), { type: 'module' }),
});
const turns = new TaskQueue();

/** Scripts have a worker of their own, so none waits for a render. Loading it is not held against them. */
export const runScript: RunScript = (song, code, signal) =>
  turns.run(async () => {
    await pool.run((api) => api.load(), { deadlineMs: limits.compileMs, signal });
    const options = { deadlineMs: scriptDeadlineMs, timeoutFailure: tooSlow(), signal };
    return pool.run((api) => api.runScript(song, code), options);
  });
