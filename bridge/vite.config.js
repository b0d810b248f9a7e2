import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from 'vite';
import { assemblyScript } from '../scripts/assemblyscript.ts';
import { notices } from '../scripts/notices.ts';

const speexFolder = '../node_modules/@echogarden/speex-resampler-wasm/wasm';

/**
 * The resampler reads its wasm from beside its script, which a build for Node does not follow.
 * @type {import('vite').Plugin}
 */
const resamplerWasm = {
  name: 'famulus:resampler-wasm',
  generateBundle() {
    const fileName = 'speex-resampler-simd.wasm';
    const source = readFileSync(join(import.meta.dirname, speexFolder, fileName));
    this.emitFile({ type: 'asset', fileName, source });
  },
};

/** Bundles the bridge with all that it imports, so that the package has no dependencies. */
export default defineConfig({
  root: import.meta.dirname,
  publicDir: false,
  plugins: [assemblyScript(), resamplerWasm, notices('bridge').write],
  ssr: { noExternal: true },
  resolve: {
    alias: { '@modelcontextprotocol/server/_shims': join(import.meta.dirname, 'mcp/sdk-shims.ts') },
  },
  // ws would look for two optional native add-ons.
  define: { 'process.env.WS_NO_BUFFER_UTIL': 'true', 'process.env.WS_NO_UTF_8_VALIDATE': 'true' },
  build: {
    ssr: true,
    ssrEmitAssets: true,
    outDir: join(import.meta.dirname, '../dist/bridge'),
    emptyOutDir: true,
    target: 'node20',
    rolldownOptions: {
      input: ['famulus.ts', 'cli/compile.worker.ts', 'cli/render.worker.ts'].map((entry) =>
        join(import.meta.dirname, entry),
      ),
      // All lie in one folder, so that any of them finds the others and the app.
      output: { chunkFileNames: '[name]-[hash].js' },
      checks: { bundlerTimings: false },
    },
  },
});
