// The bridge's own builds, for an assistant and at the command line.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox';
import { Host, run } from './tools';

let sandbox: Sandbox;
beforeEach(async () => void (sandbox = await Sandbox.create()));
afterEach(() => sandbox.close());

const leftOver = () =>
  readdirSync(sandbox.dir).filter((name) => name.startsWith('famulus-plugin-'));

test('export_plugin builds every format as a job, which can be cancelled', async () => {
  const { call } = await sandbox.mcp(['--no-auto-render']);
  const path = join(sandbox.dir, 'a folder');
  await call('submit', { filename: 'all.dsp', code: 'process = 0.25;' });
  expect(await call('export_plugin', { path, waitMs: 0 })).toMatchObject({ status: 'running' });
  await expect.poll(leftOver, { timeout: 60_000 }).toHaveLength(1);
  expect(await call('cancel_job')).toMatchObject({ status: 'cancelled', plugins: [] });
  expect(leftOver()).toEqual([]);
  expect(existsSync(join(path, 'CMakeLists.txt'))).toBe(true);

  const progress = [];
  let job = await call('export_plugin', { path, waitMs: 0 });
  // The build reads nothing from the folder, where a tab may write what it likes.
  writeFileSync(join(path, 'CMakeLists.txt'), 'message(FATAL_ERROR "read")');
  while (job.status === 'running') {
    job = await call(
      'get_job',
      { waitMs: 30_000 },
      { onprogress: (it) => progress.push(it.progress) },
    );
  }
  expect(job).toMatchObject({ status: 'done', warnings: [] });
  expect(job.plugins.map(({ format }) => format)).toEqual(['vst3', 'clap', 'lv2']);
  for (const plugin of job.plugins) expect(existsSync(plugin.path)).toBe(true);
  expect(new Set(progress).size).toBeGreaterThan(2);
  expect(leftOver()).toEqual([]);

  // A generator with one output and no parameter.
  const host = await Host.build(sandbox.dir);
  const { outputs } = await host.run(job.plugins[1].path, ['start 48000', { frames: 2 }]);
  expect(outputs[0]).toEqual([Float32Array.of(0.25, 0.25), Float32Array.of(0.25, 0.25)]);
});

test('a failed build gives its cause and its log', async () => {
  writeFileSync(join(sandbox.dir, 'a.dsp'), 'process = _;');
  const env = { CFLAGS: '-DBLOCK_FRAMES=' };
  const { code, stderr } = await sandbox.run(['export', 'a.dsp', '--format', 'clap'], { env });
  const log = join(sandbox.dir, 'a-plugin/build.log');
  expect(code).toBe(1);
  expect(stderr).toMatch(/The build failed: dsp\/player\/state\.h:\d+:\d+: error: expected/);
  expect(stderr).toContain(log);
  expect(readFileSync(log, 'utf8')).toContain('Building C object');
  expect(leftOver()).toEqual([]);
});

test('the C and C++ files are formatted', async () => {
  const root = join(import.meta.dirname, '../..');
  const files = ['shared/engine/plugin/template', 'tests/plugins']
    .flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true }).map((name) => join(root, folder, name)),
    )
    .filter((path) => /\.[ch](pp)?$/.test(path));
  expect(files.length).toBeGreaterThan(10);
  await run('clang-format', ['--dry-run', '--Werror', ...files]);
});
