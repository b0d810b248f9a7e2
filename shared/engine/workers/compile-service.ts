import { Failure } from '../../contract/errors';
import { limits } from '../../contract/limits';
import { cachedService, type ProgramStore, type Runner } from '../compiler/cached-service';
import type { CompileService } from '../compiler/service';
import type { CompileWorker } from './compile-api';
import type { WorkerHost } from './host';
import { Pool } from './pool';

const runawayHint =
  'Look for a very large count in par, seq, sum or prod, a very high order given to a filter, or a recursion that branches.';

const crowdedMs = 10_000;
const crowdedOut = new Failure(
  'busy',
  `The compile was stopped after over ${crowdedMs / 1000} s, since every worker was taken and another was waiting.`,
  `${runawayHint} If there is none, send it again by itself.`,
);

/** A start that has its program stored draws the page first, and starts a worker this much later. */
const idleStartMs = 1000;

interface CompileServiceOptions {
  /** Keeps the last program from one start to the next. */
  store?: ProgramStore;
  /** The most compiles at once. */
  size?: number;
  deadlineMs?: number;
  /** Starts a worker at once, for a caller that is about to compile. */
  warm?: boolean;
}

/** The compiler, in workers. */
export function createCompileService(
  host: WorkerHost,
  { store, warm, size = 4, deadlineMs = limits.compileMs }: CompileServiceOptions = {},
): CompileService {
  // The workers share one module, so what the runtime optimises for one serves them all.
  let parts: Promise<[WebAssembly.Module, ArrayBuffer]> | undefined;
  const load = () =>
    (parts ??= Promise.all([
      host.readCompilerFile('libfaust-wasm.wasm').then((bytes) => WebAssembly.compile(bytes)),
      host.readCompilerFile('libfaust-wasm.data'),
    ]).catch((error: unknown) => {
      parts = undefined;
      throw error;
    }));

  const pool = new Pool<CompileWorker>({
    size,
    backgroundSize: 2,
    crowded: { afterMs: crowdedMs, failure: crowdedOut },
    spawn: () => host.spawn('compile'),
    prepare: async (worker) =>
      worker.boot(host.compilerFileUrl('libfaust-wasm.js'), ...(await load())),
  });
  if (warm) pool.warm();
  void store?.stored.then((entry) => setTimeout(() => pool.warm(), entry ? idleStartMs : 0));

  const timeoutFailure = new Failure(
    'timeout',
    `The compiler was stopped after ${deadlineMs / 1000} s, the limit for a compile.`,
    runawayHint,
  );
  const run: Runner = (task, options) => {
    const result = pool.run((worker) => task(worker), { ...options, deadlineMs, timeoutFailure });
    // A spare worker stands ready, so that background work never holds up a compile.
    if (options.background) pool.warm();
    return result;
  };
  return cachedService(run, store);
}
