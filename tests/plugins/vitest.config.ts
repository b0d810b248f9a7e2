import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { assemblyScript } from '../../scripts/assemblyscript.ts';

export default defineConfig({
  plugins: [assemblyScript()],
  test: {
    root: join(import.meta.dirname, '../..'),
    include: ['tests/plugins/*.test.ts'],
    globalSetup: ['tests/plugins/setup.ts', 'tests/support/global-setup.ts'],
    // Each file runs one compiler at a time.
    env: { CMAKE_BUILD_PARALLEL_LEVEL: '1' },
    maxWorkers: '100%',
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
