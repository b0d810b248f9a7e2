import { defineConfig } from '@playwright/test';
import bench from '../playwright.config';

export default defineConfig({
  ...bench,
  testMatch: '*.fit.ts',
  globalSetup: '../../support/global-setup.ts',
  outputDir: '../../../test-results',
  timeout: 3_600_000,
  reporter: './reporter.ts',
});
