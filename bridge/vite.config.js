import { join } from 'node:path';
import { defineConfig } from 'vite';

/** Bundles the bridge with all that it imports, so that the package has no dependencies. */
export default defineConfig({
  root: import.meta.dirname,
  publicDir: false,
  ssr: { noExternal: true },
  // ws would look for two optional native add-ons.
  define: { 'process.env.WS_NO_BUFFER_UTIL': 'true', 'process.env.WS_NO_UTF_8_VALIDATE': 'true' },
  build: {
    ssr: 'famulus.ts',
    outDir: join(import.meta.dirname, '../dist/bridge'),
    emptyOutDir: true,
    target: 'node20',
    license: { fileName: 'LICENSES.md' },
    rolldownOptions: { output: { codeSplitting: false } },
  },
});
