import { expect, test } from 'vitest';
import { openApp } from '../../support/app';

const std = 'import("stdfaust.lib");\n';

async function withFiles(files: Record<string, string>) {
  const { call } = await openApp();
  const submit = (filename, code) => call('submit', { filename, code });
  for (const [filename, code] of Object.entries(files)) await submit(filename, code);
  return { call, submit };
}

test("a library's change names the patches that it breaks, and no others", async () => {
  const { call, submit } = await withFiles({
    'base.lib': 'low = 1; high = 2; mid = 3;',
    'via.lib': 'import("base.lib");',
    'a.dsp': 'import("via.lib"); process = low;',
    'b.dsp': 'import("base.lib"); process = high;',
    'c.dsp': 'import("base.lib"); process = mid;',
    'd.dsp': 'process = 1;',
  });
  expect((await submit('base.lib', 'low = 5; high = 2; mid = 3;')).warnings).toEqual([]);
  expect((await submit('base.lib', 'high = 2; mid = 3;')).warnings).toEqual([
    'The change to base.lib breaks a.dsp: undefined symbol : low. Mend what is broken, or undo.',
  ]);
  const edits = [{ find: 'high', replace: 'top' }];
  const { warnings } = await call('edit_code', { filename: 'base.lib', edits });
  expect(warnings).toEqual([expect.stringContaining('breaks b.dsp:')]);
});

test('a library that hides a standard one is announced once, and deleting it mends the patch', async () => {
  const code = `${std}process = fi.lowpass(1, 500);`;
  const { call, submit } = await withFiles({ 'a.dsp': code, 'b.dsp': `${std}process = no.noise;` });
  expect((await submit('filters.lib', 'mine = 1;')).warnings).toEqual([
    expect.stringMatching(/^filters.lib stands in for Faust's own/),
    expect.stringMatching(/breaks a.dsp: .*your filters.lib hides the standard filters.lib/),
  ]);
  expect((await submit('filters.lib', 'mine = 2;')).warnings).toEqual([]);
  expect((await submit('a.dsp', `${code} `)).errors).toContain('Rename or delete filters.lib');
  await call('delete_file', { filename: 'filters.lib' });
  expect((await submit('a.dsp', `${code} `)).errors).toBe('');
});

test('a library that has never compiled is named as such, and mending it helps', async () => {
  const { call, submit } = await withFiles({});
  await call('submit', { filename: 'my.lib', code: 'n = ;', persistOnSuccessOnly: false });
  const code = 'import("my.lib"); process = n;';
  expect((await submit('a.dsp', code)).errors).toContain('my.lib has no version that compiles');
  await submit('my.lib', 'n = 1;');
  expect((await submit('a.dsp', code)).errors).toBe('');
});
