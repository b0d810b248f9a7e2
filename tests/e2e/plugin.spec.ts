// The export with no tools to build it. tests/plugins/ has the builds.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures';
import { plant } from '../support/sharing';

test('an assistant and the command line write the same folder, and are told what a build needs', async ({
  sandbox,
}) => {
  const { dir } = sandbox;
  const env = { DPF_DIR: dir };
  plant(dir, {
    'horn.dsp': 'import("lib/tone.lib");\nprocess = tone * button("gate");\n',
    'lib/tone.lib':
      'tone = sin(hslider("freq", 440, 20, 900, 1)) * hslider("blow", 0.5, 0, 1, 0.1);\n',
  });
  const cli = await sandbox.run(['export', 'horn.dsp', '--set', 'blow=0.8', '--json'], { env });
  expect(cli).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/A build needs .*DPF.* Run /),
  });

  const { call, fail } = await sandbox.mcp(['--no-auto-render'], { env });
  await call('load', { path: join(dir, 'horn.dsp') });
  await call('set_run_param', { path: 'blow', value: 0.8 });
  const reply = await call('export_plugin', { path: join(dir, 'out') });
  expect(reply).toMatchObject({
    status: 'done',
    filename: 'horn.dsp',
    plugins: [],
    files: JSON.parse(cli.stdout).files,
  });
  expect(reply.summary).toMatch(
    /an instrument with 2 outputs and 1 parameter\. It was not built\. A build needs/,
  );
  expect(reply.files).toContain('faust/lib/tone.lib');
  for (const file of reply.files) {
    const [ours, theirs] = ['out', 'horn-plugin'].map((folder) =>
      readFileSync(join(dir, folder, file), 'utf8'),
    );
    expect(ours, file).toBe(theirs);
  }
  expect(await fail('export_plugin', { path: dir })).toMatchObject({ code: 'conflict' });
});
