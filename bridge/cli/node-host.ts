import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { MessageChannel, Worker } from 'node:worker_threads';
import type { Endpoint } from 'comlink';
import { Failure } from '../../shared/contract/errors';
import type { WorkerHost } from '../../shared/engine/workers/host';
import { appFolder } from '../about';

/**
 * Node cannot lend the compiler further stacks as Chrome does, so it gets one that holds as much.
 * A much deeper one would let an endless recursion run on for long, and then crash the compiler.
 */
const stackSizeMb = 12;

/** The compiler ships once, in the app, in a folder that is named by its content. */
function findCompilerFolder(): string {
  const assets = join(appFolder, 'assets');
  try {
    const name = readdirSync(assets).find((entry) => /^faust-\w+$/.test(entry));
    if (name) return join(assets, name);
  } catch {
    // The message below covers a missing folder too.
  }
  throw new Failure(
    'internal',
    `The Faust compiler is missing from ${assets}.`,
    'Install Famulus again; in a checkout, `npm run build` makes it.',
  );
}

/** Runs the engine's workers as threads of this process. They end with it. */
export function createNodeHost(): WorkerHost {
  const folder = findCompilerFolder();
  return {
    cores: availableParallelism(),
    compilerFileUrl: (name) => pathToFileURL(join(folder, name)).href,
    readCompilerFile: async (name) => new Uint8Array(await readFile(join(folder, name))).buffer,
    spawn(kind) {
      const { port1: port, port2: farPort } = new MessageChannel();
      const thread = new Worker(new URL(/* @vite-ignore */ `${kind}.worker.js`, import.meta.url), {
        workerData: farPort,
        transferList: [farPort],
        resourceLimits: { stackSizeMb },
      });
      // The pool expects what a browser's worker is: one object for messages, errors and its end.
      thread.on('error', ({ message }) => {
        port.dispatchEvent(Object.assign(new Event('error'), { message }));
      });
      return Object.assign(port as unknown as Endpoint, {
        terminate: () => void thread.terminate(),
      });
    },
  };
}
