import solid from 'vite-plugin-solid';
import { defineConfig } from 'vitest/config';
import { assemblyScript } from './scripts/assemblyscript.ts';
import { faust } from './scripts/faust-plugin.ts';
import { offline } from './scripts/offline-plugin.ts';
import { webAppRuntime } from './scripts/web-app-plugin.ts';

export default defineConfig({
  root: 'app',
  base: './',
  publicDir: '../public',
  plugins: [assemblyScript(), faust(), webAppRuntime(), solid(), offline()],
  worker: { format: 'es', plugins: () => [assemblyScript()] },
  build: { outDir: '../dist/app', emptyOutDir: true, target: 'es2023', assetsInlineLimit: 0 },
  test: {
    root: import.meta.dirname,
    include: ['tests/unit/**/*.test.ts'],
    environment: 'node',
    // Solid's plugin asks for every package's browser build, and that of ws is empty.
    alias: { ws: `${import.meta.dirname}/node_modules/ws/wrapper.mjs` },
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
