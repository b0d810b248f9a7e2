import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ensureInstalled, root, toolPath } from './setup.js';

ensureInstalled();
const playwright = toolPath('playwright', '@playwright/test');

/** Playwright's global set-up builds what is stale and gets a browser. */
const steps = new Map(
  Object.entries({
    format: [toolPath('prettier'), '--check', '--log-level', 'warn', '.'],
    types: [toolPath('tsc', 'typescript-native'), '-b'],
    lint: [toolPath('oxlint')],
    unused: [toolPath('knip'), '--no-progress'],
    build: ['scripts/build.js', '--if-stale'],
    unit: [toolPath('vitest'), 'run'],
    e2e: [playwright, 'test'],
    thorough: [playwright, 'test', '-c', 'tests/trust'],
    install: [playwright, 'test', '-c', 'tests/install'],
    plugins: [toolPath('vitest'), 'run', '-c', 'tests/plugins/vitest.config.ts'],
    screenshots: [playwright, 'test', '-c', 'tests/screenshots'],
    bench: [playwright, 'test', '-c', 'tests/bench'],
  }),
);

/** The steps of a stage run side by side. Those of the first use one core each, and say little. */
const wholeTest = [['format', 'types', 'lint', 'unused', 'build'], ['unit'], ['e2e']];

// With no argument, the whole test runs. Else the first names one step, and the rest are its tool's.
const [only, ...rest] = process.argv.slice(2);
if (only !== undefined && !steps.has(only)) {
  console.error(`"${only}" is none of the steps: ${[...steps.keys()].join(', ')}.`);
  process.exit(2);
}

/** @param {string} name */
async function passes(name) {
  const started = Date.now();
  const args = [...(steps.get(name) ?? []), ...rest];
  const child = spawn(process.execPath, args, { cwd: root, stdio: 'inherit' });
  await once(child, 'exit');
  const passed = child.exitCode === 0;
  console.log(`${passed ? '✓' : '✗'} ${name} (${Math.round((Date.now() - started) / 1000)} s)`);
  return passed;
}

for (const stage of only === undefined ? wholeTest : [[only]]) {
  if ((await Promise.all(stage.map(passes))).includes(false)) process.exit(1);
}
