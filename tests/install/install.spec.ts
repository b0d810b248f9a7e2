import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from '../../scripts/setup.js';
import { expect, test } from '../support/fixtures';
import { runMainJob } from '../support/main-job';

// What npm passes down to a script would point the inner npm at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|config_(local_)?prefix)/.test(name),
  ),
);
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, env, encoding: 'utf8' });
const npm = (cwd, ...args) => run(cwd, process.execPath, process.env.npm_execpath, ...args);

/** Each puts the package into a folder, and gives what `npm install` takes. */
const sources = {
  'the tarball'(dir) {
    npm(root, 'pack', '--silent', '--pack-destination', dir);
    return join(
      dir,
      readdirSync(dir).find((name) => name.endsWith('.tgz')),
    );
  },

  'a git URL'(dir) {
    // A repository of the files as they are now, so that what is not committed is tested too.
    const repository = join(dir, 'repository');
    const names = run(root, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
    for (const name of names.split('\0').filter((name) => name && existsSync(join(root, name)))) {
      cpSync(join(root, name), join(repository, name));
    }
    const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'];
    for (const args of [
      ['init', '--quiet'],
      ['add', '.'],
      ['commit', '-m', 'Test'],
    ]) {
      run(repository, 'git', ...settings.flatMap((setting) => ['-c', setting]), ...args);
    }
    return `git+${pathToFileURL(repository).href}`;
  },
};

for (const [name, prepare] of Object.entries(sources)) {
  test(`installed from ${name}, it does the main job`, async ({ sandbox }) => {
    const { dir } = sandbox;
    writeFileSync(join(dir, 'package.json'), '{ "private": true }');
    npm(dir, 'install', '--no-audit', '--no-fund', prepare(dir));
    const installed = readdirSync(join(dir, 'node_modules')).filter((name) => name[0] !== '.');
    expect(installed).toEqual(['faust-famulus']);

    writeFileSync(join(dir, 'tone.dsp'), 'import("stdfaust.lib");\nprocess = os.osc(440) * 0.2;');
    expect(npm(dir, 'exec', '--no', '--', 'famulus', 'check', 'tone.dsp')).toContain('A4');

    sandbox.program = join(dir, 'node_modules/faust-famulus/dist/bridge/famulus.js');
    await runMainJob(sandbox);
  });
}
