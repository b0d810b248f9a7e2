import { folder } from 'virtual:faust-files';
import { Failure } from '../../shared/contract/errors';
import type { WorkerHost } from '../../shared/engine/workers/host';

/** Runs the engine in web workers, with the compiler's files from wherever the app is hosted. */
export const browserHost: WorkerHost = {
  cores: navigator.hardwareConcurrency,
  spawn: (kind) =>
    kind === 'compile'
      ? new Worker(new URL('./compile.worker.ts', import.meta.url), { type: 'module' })
      : new Worker(new URL('./render.worker.ts', import.meta.url), { type: 'module' }),
  compilerFileUrl: (name) => new URL(folder + name, document.baseURI).href,
  async readCompilerFile(name) {
    const url = browserHost.compilerFileUrl(name);
    const response = await fetch(url).catch(() => undefined);
    if (response?.ok) return response.arrayBuffer();
    throw new Failure(
      'internal',
      `A part of the Faust compiler did not load: ${url}.`,
      'Check that Famulus is still being served, and call again or reload the tab.',
    );
  },
};
