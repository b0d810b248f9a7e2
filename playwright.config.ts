import { defineConfig } from '@playwright/test';

/** Chrome reads only the last such list, so this one repeats what Playwright depends on. */
const disabledFeatures = [
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'MediaRouter',
  'PaintHolding',
  // Each window would render its address bar's popup, which is a sixth of a short test's work.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
];

export default defineConfig({
  testDir: 'tests/e2e',
  globalSetup: './tests/support/global-setup.ts',
  // Each test is a bridge and a browser with workers of its own. More would starve the live sound.
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    launchOptions: { args: [`--disable-features=${disabledFeatures.join()}`] },
    viewport: { width: 1440, height: 900 },
    screenshot: 'only-on-failure',
    // Storing the whole app would slow every test. Those of offline use allow it.
    serviceWorkers: 'block',
  },
});
