import type { Remote } from 'comlink';
import type { RenderApi } from './render-api';
import { createRenderService, spawnRenderer, type RenderService } from './render-service';

/** Render workers that serve one job alone, so that it holds up no verdict, `listen` or swap. */
export interface Crew extends RenderService {
  /** Ends them at once, with whatever they are doing. */
  dismiss(): void;
}

/** `prepare` readies each worker, and one that replaces it. */
export type Hire = (prepare?: (worker: Remote<RenderApi>) => Promise<unknown>) => Crew;

const largestCrew = 12;

export const hire: Hire = (prepare) => {
  const workers: Worker[] = [];
  const service = createRenderService({
    size: Math.min(largestCrew, navigator.hardwareConcurrency),
    prepare,
    spawn() {
      const worker = spawnRenderer();
      workers.push(worker);
      return worker;
    },
  });
  return { ...service, dismiss: () => workers.forEach((worker) => worker.terminate()) };
};
