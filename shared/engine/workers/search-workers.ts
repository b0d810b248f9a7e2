import type { Remote } from 'comlink';
import type { WorkerHandle, WorkerHost } from './host';
import type { RenderApi } from './render-api';
import { createRenderService, type RenderService } from './render-service';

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

/** Gives each search a worker for every core. */
export const searchWorkersOn =
  (host: WorkerHost): StartWorkers =>
  (prepare) => {
    const workers: WorkerHandle[] = [];
    const service = createRenderService(host, {
      size: Math.min(mostWorkers, host.cores),
      prepare,
      spawn() {
        const worker = host.spawn('render');
        workers.push(worker);
        return worker;
      },
    });
    return { ...service, terminate: () => workers.forEach((worker) => worker.terminate()) };
  };
