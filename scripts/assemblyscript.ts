import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { MemoryStream } from 'assemblyscript/asc';
import type { Plugin } from 'vite';

const scalarOptions = {
  optimizeLevel: 3,
  shrinkLevel: 0,
  runtime: 'stub',
  noAssert: true,
  noExportMemory: true,
};
/** Code with vectors works on arrays, so its memory is exported. */
const chooseOptions = (source: string) =>
  source.includes('v128')
    ? { ...scalarOptions, enable: ['simd'], noExportMemory: false }
    : scalarOptions;
const cacheFolder = join(import.meta.dirname, '../node_modules/.cache/assemblyscript');

async function compile(source: string): Promise<Uint8Array> {
  const { compileString } = await import('assemblyscript/asc');
  const { stderr, binary } = await compileString(source, chooseOptions(source));
  if (!binary) throw new Error(`AssemblyScript failed:\n${(stderr as MemoryStream).toString()}`);
  return binary;
}

/** The compiler takes seconds to start, which every run of a test would otherwise pay. */
async function compileOnce(source: string): Promise<Uint8Array> {
  const { version } = createRequire(import.meta.url)('assemblyscript/package.json') as {
    version: string;
  };
  const hash = createHash('sha1').update(JSON.stringify([version, chooseOptions(source), source]));
  const path = join(cacheFolder, `${hash.digest('hex')}.wasm`);
  const cached = await readFile(path).catch(() => null);
  if (cached) return cached;

  const wasm = await compile(source);
  const partial = `${path}.${randomUUID()}`;
  await mkdir(cacheFolder, { recursive: true });
  await writeFile(partial, wasm);
  await rename(partial, path);
  return wasm;
}

/**
 * Makes an `.as` file a module whose default export is its wasm. The bytes are written out in the
 * script, since a worklet can neither fetch nor decode base64.
 */
export function assemblyScript(): Plugin {
  return {
    name: 'assemblyscript',
    enforce: 'pre',
    async transform(source, id) {
      if (!/\.as(\?|$)/.test(id)) return null;
      const wasm = await compileOnce(source);
      // Marked pure, the bytes stay out of every bundle that runs no DSP.
      const code = `export default /* @__PURE__ */ new Uint8Array([${wasm.join(',')}]);`;
      return { code, map: null, moduleType: 'js' };
    },
  };
}
