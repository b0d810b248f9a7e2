import { defineConfig } from 'vitest/config';
import app from '../../../vite.config.ts';

export default defineConfig({
  ...app,
  test: {
    ...app.test,
    include: ['tests/bench/fit/*.node.ts'],
    testTimeout: 3_600_000,
    disableConsoleIntercept: true,
    fileParallelism: false,
    reporters: ['dot'],
  },
});
