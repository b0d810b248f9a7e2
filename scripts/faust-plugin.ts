import { createHash } from 'node:crypto';
import { extname } from 'node:path';
import type { Plugin } from 'vite';
import { compilerFiles, standardRanges } from './faust-files.ts';
import { libraryIndex } from './faust-index.ts';

const moduleId = 'virtual:faust-files';
const contentTypes: Record<string, string> = {
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.wasm': 'application/wasm',
};

function gather() {
  const files = Object.entries({
    ...compilerFiles(),
    'index.json': Buffer.from(JSON.stringify(libraryIndex())),
  });
  const hash = createHash('sha256');
  for (const [, bytes] of files) hash.update(bytes);
  return { folder: `assets/faust-${hash.digest('hex').slice(0, 8)}/`, files };
}

/**
 * Ships the compiler's files and the library index in a folder named by their content, in the
 * build and in the dev server. `virtual:faust-files` tells the app where they are.
 */
export function faust(): Plugin {
  let gathered: ReturnType<typeof gather> | undefined;
  const shipped = () => (gathered ??= gather());
  return {
    name: 'famulus:faust',
    resolveId: (id) => (id === moduleId ? `\0${id}` : null),
    load(id) {
      if (id !== `\0${moduleId}`) return null;
      return `export const folder = ${JSON.stringify(shipped().folder)};
export const standardRanges = ${JSON.stringify(standardRanges())};`;
    },
    generateBundle() {
      if (this.environment.config.consumer !== 'client') return;
      const { folder, files } = shipped();
      for (const [name, source] of files) {
        this.emitFile({ type: 'asset', fileName: folder + name, source });
      }
    },
    configureServer(server) {
      server.middlewares.use((request, response, next) => {
        const { folder, files } = shipped();
        const file = files.find(([name]) => request.url?.endsWith(folder + name));
        if (!file) {
          next();
          return;
        }
        const [name, bytes] = file;
        response.setHeader('Content-Type', contentTypes[extname(name)] ?? 'text/plain');
        response.end(bytes);
      });
    },
  };
}
