import { ensureInstalled, run, toolPath } from './setup.js';

ensureInstalled();
const playwright = toolPath('playwright', '@playwright/test');

/** Playwright's global set-up builds what is stale and gets a browser. */
const checks = {
  format: [toolPath('prettier'), '--check', '--log-level', 'warn', '.'],
  types: [toolPath('tsc', 'typescript'), '-b'],
  lint: [toolPath('eslint'), '--max-warnings', '0', '.'],
  unused: [toolPath('knip'), '--no-progress'],
  unit: [toolPath('vitest'), 'run'],
  e2e: [playwright, 'test'],
};
const steps = new Map(
  Object.entries({
    ...checks,
    thorough: [playwright, 'test', '-c', 'tests/trust'],
    bench: [playwright, 'test', '-c', 'tests/bench'],
  }),
);

// With no argument, every check runs. Else the first names one step, and the rest are its tool's.
const [only, ...rest] = process.argv.slice(2);
for (const name of only === undefined ? Object.keys(checks) : [only]) {
  const args = steps.get(name);
  if (!args) {
    console.error(`"${name}" is none of the steps: ${[...steps.keys()].join(', ')}.`);
    process.exit(2);
  }
  const started = Date.now();
  run(process.execPath, [...args, ...rest], { stdio: 'inherit' });
  console.log(`✓ ${name} (${Math.round((Date.now() - started) / 1000)} s)`);
}
