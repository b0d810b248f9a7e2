// What a fresh clone lacks. This runs before anything is installed, so it imports only Node.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findChrome } from '../bridge/chrome/find.js';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const bridgePath = join(root, 'dist/bridge/famulus.js');

/** @param {string} path */
const readText = (path) => readFileSync(join(root, path), 'utf8');

/**
 * Runs a program to its end, and exits with it if it fails. Its output goes to stderr, so that a
 * set-up never disturbs what the caller prints.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(program, args, options) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: [0, 2, 2], ...options });
  if (error) console.error(`Could not run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * The script of an installed tool. Node runs it alike on every platform, with no shell.
 * @param {string} name
 * @param {string} [from] Its package, where that has another name.
 */
export function toolPath(name, from = name) {
  /** @type {unknown} */
  const manifest = JSON.parse(readText(`node_modules/${from}/package.json`));
  const { bin } = /** @type {{ bin: string | Record<string, string> }} */ (manifest);
  return join(root, 'node_modules', from, typeof bin === 'string' ? bin : (bin[name] ?? ''));
}

/**
 * @param {string} path
 * @returns {{ version?: string, devDependencies?: Record<string, string> }}
 */
function readManifest(path) {
  /** @type {unknown} */
  const manifest = existsSync(join(root, path)) ? JSON.parse(readText(path)) : {};
  return /** @type {object} */ (manifest);
}

export function ensureInstalled() {
  const isInstalled = Object.entries(readManifest('package.json').devDependencies ?? {}).every(
    // An alias is written as npm:name@version.
    ([name, wanted]) =>
      readManifest(`node_modules/${name}/package.json`).version === wanted.split('@').at(-1),
  );
  if (isInstalled) return;
  console.error('Installing the development dependencies…');
  // The flags undo what an outer `npm install -g` or NODE_ENV=production would pass down.
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  const local = ['--global=false', '--location=project', '--dry-run=false'];
  const npm = process.env.npm_execpath;
  if (npm?.endsWith('npm-cli.js')) run(process.execPath, [npm, ...args, ...local]);
  else run('npm', [...args, ...local], { shell: process.platform === 'win32' });
}

/** Each build, with the files and folders that it is made from. */
const builds = {
  app: { config: 'vite.config.ts', sources: ['app', 'public', 'shared', 'scripts'] },
  bridge: {
    config: 'bridge/vite.config.js',
    sources: ['bridge', 'shared', 'scripts', 'package.json'],
  },
};

/** @param {string[]} sources */
function fingerprint(sources) {
  const hash = createHash('sha1');
  /** @param {string} path */
  const add = (path) => {
    const stats = statSync(join(root, path), { throwIfNoEntry: false });
    if (stats?.isFile()) hash.update(path).update(readFileSync(join(root, path)));
    if (!stats?.isDirectory()) return;
    for (const name of readdirSync(join(root, path)).sort()) add(`${path}/${name}`);
  };
  sources.forEach(add);
  return hash.digest('hex');
}

/** Builds whatever is missing or older than its sources; with `force`, everything. */
export function ensureBuilt({ force = false } = {}) {
  ensureInstalled();
  for (const [name, { config, sources }] of Object.entries(builds)) {
    const stamp = `dist/.${name}-built-from`;
    const wanted = fingerprint([config, 'package-lock.json', ...sources]);
    const isThere = [stamp, `dist/${name}`].every((path) => existsSync(join(root, path)));
    if (!force && isThere && readText(stamp) === wanted) continue;
    console.error(`Building the ${name}…`);
    const env = { ...process.env, NODE_ENV: 'production' };
    const logLevel = force ? 'warn' : 'error';
    run(process.execPath, [toolPath('vite'), 'build', '-c', config, '-l', logLevel], { env });
    writeFileSync(join(root, stamp), wanted);
  }
}

/** An installed Chrome or Chromium; else Debian's package, when root; else Playwright's own. */
export async function ensureBrowser() {
  if (!findChrome() && process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    for (const args of [['update'], ['install', '-y', '--no-install-recommends', 'chromium']]) {
      spawnSync('apt-get', args, { stdio: [0, 2, 2], env });
    }
  }
  const installed = findChrome();
  if (installed) return installed;
  const { chromium } = await import('@playwright/test');
  if (!existsSync(chromium.executablePath())) {
    run(process.execPath, [toolPath('playwright', '@playwright/test'), 'install', 'chromium']);
  }
  return chromium.executablePath();
}
