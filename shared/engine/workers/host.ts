import type { Endpoint } from 'comlink';

/** A worker's near end. It sends an `error` event if it crashes. */
export type WorkerHandle = Endpoint & { terminate(): void };

/** All that the engine needs from a platform: the tab has one such host, and Node another. */
export interface WorkerHost {
  cores: number;
  /** Starts a worker that serves `compileApi` or `renderApi`. */
  spawn(kind: 'compile' | 'render'): WorkerHandle;
  /** Where a worker can import one of the compiler's files from. */
  compilerFileUrl(name: string): string;
  readCompilerFile(name: string): Promise<ArrayBuffer>;
}
