import { defineConfig } from '@playwright/test';
import e2e from '../../playwright.config';

/** The end-to-end tests in full: those that `npm test` samples read `isThorough`. */
export default defineConfig({
  ...e2e,
  testDir: '../e2e',
  globalSetup: '../support/global-setup.ts',
  outputDir: '../../test-results',
  timeout: 2 * 3_600_000,
  metadata: { isThorough: true },
});
