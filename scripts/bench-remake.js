import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { ensureInstalled, run, toolPath } from './setup.js';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { model: { type: 'string', default: 'auto' }, keep: { type: 'string' } },
});
const [folder] = positionals;
if (folder === undefined) {
  console.error('npm run bench:remake -- DIR [--model auto|partials|classic] [--keep DIR]');
  process.exit(2);
}

/** @param {string} path */
const fromCaller = (path) => resolve(process.env.INIT_CWD ?? '.', path);

ensureInstalled();
const settings = {
  ...values,
  folder: fromCaller(folder),
  keep: values.keep && fromCaller(values.keep),
};
run(
  process.execPath,
  [toolPath('playwright', '@playwright/test'), 'test', '-c', 'tests/bench/fit', 'remake.fit'],
  { stdio: 'inherit', env: { ...process.env, FAMULUS_REMAKE: JSON.stringify(settings) } },
);
