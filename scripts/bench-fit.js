import { ensureInstalled, run, toolPath } from './setup.js';

ensureInstalled();

const inChrome = [
  toolPath('playwright', '@playwright/test'),
  'test',
  '-c',
  'tests/bench/fit',
  '-g',
];
const inNode = [toolPath('vitest'), 'run', '-c', 'tests/bench/fit/vitest.config.ts'];
const parts = new Map([
  ['recovery', inChrome],
  ['shifted', inChrome],
  ['misfits', inChrome],
  ['workers', inChrome],
  ['cost', inNode],
  ['strategies', inNode],
]);

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : parts.keys()) {
  const args = parts.get(name);
  if (!args) {
    console.error(`"${name}" is none of the parts: ${[...parts.keys()].join(', ')}.`);
    process.exit(2);
  }
  run(process.execPath, [...args, name], { stdio: 'inherit' });
}
