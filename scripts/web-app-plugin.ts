import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import { build, type Plugin, type Rolldown } from 'vite';
import solid from 'vite-plugin-solid';
import { assemblyScript } from './assemblyscript.ts';
import { collectNotices } from './notices.ts';

const moduleId = 'virtual:web-app-runtime';
const unhashedFile = 'assets/web-app.zip';
const source = join(import.meta.dirname, '../app/web-app');

/** No name has a hash, so that a new export overwrites every file of the last. */
const names = { chunkFileNames: 'assets/[name].js', assetFileNames: 'assets/[name][extname]' };

async function buildRuntime(): Promise<Uint8Array> {
  const { output } = (await build({
    configFile: false,
    root: source,
    base: './',
    publicDir: false,
    logLevel: 'warn',
    plugins: [assemblyScript(), solid({ dev: false, hot: false })],
    // Under the dev server, packages would otherwise give their development builds.
    resolve: { conditions: ['module', 'browser', 'production'] },
    worker: {
      format: 'es',
      plugins: () => [assemblyScript()],
      rolldownOptions: { output: { ...names, entryFileNames: 'assets/[name].js' } },
    },
    build: {
      write: false,
      target: 'es2023',
      assetsInlineLimit: 0,
      cssCodeSplit: false,
      rolldownOptions: {
        // It runs beside the studio's build, whose work would be counted as its plugins'.
        checks: { bundlerTimings: false },
        input: { app: join(source, 'main.tsx'), sw: join(source, 'service-worker.ts') },
        output: { ...names, entryFileNames: '[name].js' },
      },
    },
  })) as Rolldown.RolldownOutput;

  const files = output.map(
    (file) =>
      [file.fileName, Buffer.from(file.type === 'chunk' ? file.code : file.source)] as const,
  );
  const notices = collectNotices(
    'webApp',
    output.flatMap((file) => ('moduleIds' in file ? file.moduleIds : [])),
  );
  // A fixed date keeps the zip, and so its name, the same from build to build.
  const zip = new ZipWriter(new Uint8ArrayWriter(), {
    lastModDate: new Date(2000, 0),
    extendedTimestamp: false,
  });
  for (const [name, bytes] of [...files, ['licenses.txt', Buffer.from(notices)] as const]) {
    await zip.add(name, new Uint8ArrayReader(new Uint8Array(bytes)));
  }
  return zip.close();
}

/**
 * Builds what every exported web app has in common, and ships it as one zip, whose place
 * `virtual:web-app-runtime` tells. The dev server builds it for each export.
 */
export function webAppRuntime(): Plugin {
  return {
    name: 'famulus:web-app-runtime',
    resolveId: (id) => (id === moduleId ? `\0${id}` : null),
    async load(id) {
      if (id !== `\0${moduleId}`) return null;
      let fileName = unhashedFile;
      if (this.environment.mode === 'build') {
        const zip = await buildRuntime();
        const hash = createHash('sha256').update(zip).digest('hex').slice(0, 8);
        fileName = `assets/web-app-${hash}.zip`;
        this.emitFile({ type: 'asset', fileName, source: zip });
      }
      return `export const runtimeFile = ${JSON.stringify(fileName)};`;
    },
    configureServer(server) {
      server.middlewares.use(`/${unhashedFile}`, (_request, response, next) => {
        buildRuntime().then((zip) => response.end(zip), next);
      });
    },
  };
}
