import solid from 'vite-plugin-solid';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { assemblyScript } from './scripts/assemblyscript.ts';
import { faust } from './scripts/faust-plugin.ts';
import { notices } from './scripts/notices.ts';
import { offline } from './scripts/offline-plugin.ts';
import { webAppRuntime } from './scripts/web-app-plugin.ts';

const quickJs = '@jitl/quickjs-wasmfile-release-sync';
const licences = notices('studio');
// The resampler imports `module`, but only where it finds itself in Node.
const rolldownOptions = { checks: { bundlerTimings: false }, external: ['module'] };

/** The tests that play the most sound start first, so that no core waits for them at the end. */
class SoundFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isSlow = ({ moduleId }: TestSpecification) =>
      /\/unit\/(measure|remake|song)|examples\.test/.test(moduleId);
    return (await super.sort(files)).sort((a, b) => Number(isSlow(b)) - Number(isSlow(a)));
  }
}

export default defineConfig({
  root: 'app',
  base: './',
  publicDir: '../public',
  plugins: [assemblyScript(), faust(), webAppRuntime(), solid(), licences.write, offline()],
  worker: { format: 'es', plugins: () => [assemblyScript(), licences.gather()], rolldownOptions },
  build: {
    outDir: '../dist/app',
    emptyOutDir: true,
    target: 'es2023',
    assetsInlineLimit: 0,
    // Graphviz is one large chunk, which is loaded only for a graph.
    chunkSizeWarningLimit: 2_000,
    rolldownOptions,
  },
  test: {
    root: import.meta.dirname,
    include: ['tests/unit/**/*.test.ts'],
    environment: 'node',
    // Solid's plugin asks for every package's browser build, which these two cannot use in Node.
    alias: {
      ws: `${import.meta.dirname}/node_modules/ws/wrapper.mjs`,
      [`${quickJs}/emscripten-module`]: `${import.meta.dirname}/node_modules/${quickJs}/dist/emscripten-module.mjs`,
    },
    server: { deps: { inline: [quickJs] } },
    // Files share a process, and so a compiler that is already warm. A test undoes what it stubs.
    isolate: false,
    sequence: { sequencer: SoundFirst },
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
