import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { assemblyScript } from '../../scripts/assemblyscript.ts';

export default defineConfig({
  plugins: [assemblyScript()],
  test: {
    root: join(import.meta.dirname, '../..'),
    include: ['tests/plugins/*.test.ts'],
    globalSetup: ['tests/plugins/setup.ts', 'tests/support/global-setup.ts'],
    // Ardour is unreliable beside other work.
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
