import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'vite';
import { appPolicy } from '../shared/contract/csp.ts';

const workerName = 'sw.js';
const workerSource = new URL('../app/offline/worker/service-worker.ts', import.meta.url);

/** Every file of a build. The name of an asset holds its hash; any other file needs a revision. */
function listFiles(folder: string) {
  const hashOf = (url: string) =>
    createHash('sha1')
      .update(readFileSync(join(folder, url)))
      .digest('hex');
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => path !== workerName && statSync(join(folder, path)).isFile())
    .map((path) => path.replaceAll(sep, '/'))
    .sort()
    .map((url) => ({ url, revision: url.startsWith('assets/') ? null : hashOf(url) }));
}

/** Adds to a built app the service worker that stores all of it. */
export async function writeServiceWorker(folder: string): Promise<void> {
  await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    define: {
      'process.env.NODE_ENV': '"production"',
      appFiles: JSON.stringify(listFiles(folder)),
    },
    build: {
      outDir: folder,
      emptyOutDir: false,
      target: 'es2023',
      rolldownOptions: {
        input: fileURLToPath(workerSource),
        output: { format: 'iife', entryFileNames: workerName },
      },
    },
  });
}

/** Makes a build stand alone: it works offline, and brings its policy to a host that sends none. */
export function offline(): Plugin {
  const meta = (attrs: Record<string, string>) =>
    ({ tag: 'meta', attrs, injectTo: 'head-prepend' }) as const;
  return {
    name: 'famulus:offline',
    apply: 'build',
    transformIndexHtml: () => [
      meta({ 'http-equiv': 'Content-Security-Policy', content: appPolicy }),
      meta({ name: 'referrer', content: 'no-referrer' }),
    ],
    writeBundle: {
      order: 'post',
      handler: async ({ dir }) => {
        if (dir) await writeServiceWorker(dir);
      },
    },
  };
}
