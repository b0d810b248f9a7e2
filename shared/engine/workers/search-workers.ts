import type { Remote } from 'comlink';
import type { RenderApi } from './render-api';
import { createRenderService, spawnRenderWorker, type RenderService } from './render-service';

/** Render workers that serve one job alone, so that it holds up no verdict, `listen` or swap. */
export interface SearchWorkers extends RenderService {
  /** Ends them at once, with whatever they are doing. */
  terminate(): void;
}

/** `prepare` readies each worker, and one that replaces it. */
export type StartWorkers = (
  prepare?: (worker: Remote<RenderApi>) => Promise<unknown>,
) => SearchWorkers;

const mostWorkers = 12;

export const startWorkers: StartWorkers = (prepare) => {
  const workers: Worker[] = [];
  const service = createRenderService({
    size: Math.min(mostWorkers, navigator.hardwareConcurrency),
    prepare,
    spawn() {
      const worker = spawnRenderWorker();
      workers.push(worker);
      return worker;
    },
  });
  return { ...service, terminate: () => workers.forEach((worker) => worker.terminate()) };
};
