import { defineConfig } from '@playwright/test';
import e2e from '../../playwright.config';

export default defineConfig({
  ...e2e,
  testDir: '.',
  globalSetup: '../support/global-setup.ts',
  outputDir: '../../test-results',
  // A scene that plays needs the processor to itself.
  workers: 1,
  timeout: 300_000,
  use: {
    ...e2e.use,
    colorScheme: 'dark',
    actionTimeout: 60_000,
  },
});
