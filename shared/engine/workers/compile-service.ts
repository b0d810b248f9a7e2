import { Failure } from '../../contract/errors';
import { limits } from '../../contract/limits';
import { cachedService, type ProgramStore, type Runner } from '../compiler/cached-service';
import type { CompileService } from '../compiler/service';
import type { CompileWorker } from '../../../app/workers/compile.worker';
import { faustFileUrl, fetchFaustFile } from '../../../app/workers/faust-files';
import { Pool } from './pool';

const runawayHint =
  'Look for a very large count in par, seq, sum or prod, or a recursion that branches.';

const late = new Failure(
  'timeout',
  `The compiler was stopped after ${limits.compileMs / 1000} s, the limit for a compile.`,
  runawayHint,
);

const crowdedMs = 10_000;
const crowdedOut = new Failure(
  'busy',
  `The compile was stopped after over ${crowdedMs / 1000} s, since every worker was taken and another was waiting.`,
  `${runawayHint} If there is none, send it again by itself.`,
);

/** A start that needs no compiler draws the page first, and then readies one for the first edit. */
const settleMs = 1000;

/** The compiler, in workers. */
export function createCompileService(keeper?: ProgramStore): CompileService {
  // The workers share one module, so what the browser optimises for one serves them all.
  let parts: Promise<[WebAssembly.Module, ArrayBuffer]> | undefined;
  const load = () =>
    (parts ??= Promise.all([
      fetchFaustFile('libfaust-wasm.wasm').then((bytes) => WebAssembly.compile(bytes)),
      fetchFaustFile('libfaust-wasm.data'),
    ]).catch((error: unknown) => {
      parts = undefined;
      throw error;
    }));

  const pool = new Pool<CompileWorker>({
    size: 4,
    backgroundSize: 2,
    crowded: { afterMs: crowdedMs, failure: crowdedOut },
    spawn: () =>
      new Worker(new URL('../../../app/workers/compile.worker.ts', import.meta.url), {
        type: 'module',
      }),
    prepare: async (worker) => worker.boot(faustFileUrl('libfaust-wasm.js'), ...(await load())),
  });

  void keeper?.stored.then((entry) => setTimeout(() => pool.warm(), entry ? settleMs : 0));

  const run: Runner = (task, options) => {
    const result = pool.run((worker) => task(worker), {
      ...options,
      deadlineMs: limits.compileMs,
      timeoutFailure: late,
    });
    // A spare worker stands ready, so that background work never holds up a compile.
    if (options.background) pool.warm();
    return result;
  };
  return cachedService(run, keeper);
}
