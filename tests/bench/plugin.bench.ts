import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dpf, Host } from '../plugins/tools';
import { expect, test } from '../support/fixtures';
import type { Sandbox } from '../support/sandbox';
import { buildNative, hasNativeFaust } from './native';
import { chordOf, patches } from './patches';
import { addRow, row } from './row';

test.skip(!hasNativeFaust || !existsSync(dpf), 'It needs faust, g++, cmake and dpf-source.');

/** Runs `famulus export`, and gives the milliseconds that it took. */
async function exportPatch(sandbox: Sandbox, name: string, code: string, ...flags: string[]) {
  writeFileSync(join(sandbox.dir, `${name}.dsp`), code);
  const started = performance.now();
  expect(await sandbox.run(['export', `${name}.dsp`, '-o', name, ...flags])).toMatchObject({
    code: 0,
  });
  return performance.now() - started;
}

test('exporting and building', async ({ sandbox }) => {
  const code = patches.synth.code();
  for (const [name, flags, limit, rounds] of [
    ["Exporting a small synth's source", ['--source-only'], 2000, 3],
    ['Exporting it and building a VST3', ['--format', 'vst3'], 15_000, 1],
  ] as const) {
    const times = [];
    while (times.length < rounds) times.push(await exportPatch(sandbox, 'synth', code, ...flags));
    const ours = times.sort((a, b) => a - b)[rounds >> 1];
    addRow({ name, ours, baseline: limit, against: 'the goal', goal: 1, unit: 'ms' });
  }
});

test("a plugin's CPU", async ({ sandbox }) => {
  const host = await Host.build(sandbox.dir);
  for (const [key, { name, code, voices }] of Object.entries(patches)) {
    await exportPatch(sandbox, key, `declare nvoices "${voices}";\n${code()}`, '--format', 'clap');
    const folder = join(sandbox.dir, key, 'native');
    mkdirSync(folder);
    const events = chordOf(voices).map((note) => ({ frame: 0, midi: [0x90, note, 100] }));
    const script = ['start 48000', { frames: 480_000, block: 128, events }];
    const plugin = join(sandbox.dir, key, 'plugins', `${key}.clap`);
    await row(`10 s of ${name} as a CLAP`, {
      ours: async () => (await host.run(plugin, script)).printed[0].ms,
      baseline: buildNative(folder, code(), voices, { withSetUp: false }),
      against: 'faust and g++ -O3',
      goal: 1.3,
    });
  }
});
