import { defineConfig } from '@playwright/test';

/** An install from git fetches the development dependencies and builds, which takes minutes. */
export default defineConfig({
  globalSetup: '../support/global-setup.ts',
  outputDir: '../../test-results',
  timeout: 15 * 60_000,
  workers: 1,
  reporter: 'list',
});
