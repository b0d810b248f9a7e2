import { defineConfig } from '@playwright/test';
import e2e from '../../playwright.config';

export default defineConfig({
  ...e2e,
  testDir: '.',
  testMatch: '*.bench.ts',
  globalSetup: '../support/global-setup.ts',
  outputDir: '../../test-results',
  workers: 1,
  timeout: 600_000,
  reporter: './reporter.ts',
});
