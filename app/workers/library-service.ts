import { transfer, type Remote } from 'comlink';
import { standardRanges } from 'virtual:faust-files';
import type { LibraryService } from '../../shared/engine/compiler/library/service';
import { browserHost } from './browser-host';
import type { LibraryWorker } from './library.worker';
import { Pool } from '../../shared/engine/workers/pool';

const deadlineMs = 20_000;

/** The library index, in a worker. Nothing is loaded until the first call. */
export function createLibraryService(): LibraryService {
  const pool = new Pool<LibraryWorker>({
    size: 1,
    spawn: () => new Worker(new URL('./library.worker.ts', import.meta.url), { type: 'module' }),
    async prepare(worker) {
      const json = await browserHost.readCompilerFile('index.json');
      await worker.open(transfer(json, [json]));
    },
  });
  const ask = <T>(task: (worker: Remote<LibraryWorker>) => Promise<T>) =>
    pool.run(task, { deadlineMs });

  return {
    complete: (...args) => ask((worker) => worker.complete(...args)),
    resolve: (...args) => ask((worker) => worker.resolve(...args)),
    search: (...args) => ask((worker) => worker.search(...args)),
    lookUp: (...args) => ask((worker) => worker.lookUp(...args)),
    listModule: (...args) => ask((worker) => worker.listModule(...args)),
    examples: (...args) => ask((worker) => worker.examples(...args)),
    assess: (...args) => ask((worker) => worker.assess(...args)),
    async text(file) {
      const range = standardRanges.find((one) => one.file === file);
      if (!range) return null;
      const data = await browserHost.readCompilerFile('libfaust-wasm.data');
      return new TextDecoder().decode(data.slice(range.start, range.end));
    },
  };
}
