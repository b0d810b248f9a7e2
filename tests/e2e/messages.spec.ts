import { editorOf } from '../support/editor';
import { expect, test } from '../support/fixtures';

const std = 'import("stdfaust.lib");\n';

test('on a phone a mistake shows its whole fix, in words for its reader', async ({ studio }) => {
  const { page, call } = studio;
  const { problem } = editorOf(page);
  const submit = (code: string) =>
    call('submit', { filename: 'a.dsp', code: std + code, persistOnSuccessOnly: false });
  await page.setViewportSize({ width: 360, height: 640 });
  await page.getByRole('tab', { name: 'Code' }).click();

  await submit('process = no.noise\n  : fi.lowpass(5000);');
  await expect(problem).toContainText(/Line 3.*fi.lowpass takes 2.*Write fi.lowpass\(4, 5000\)/);
  expect(await problem.evaluate((it) => it.scrollHeight - it.clientHeight)).toBe(0);

  const { errors } = await submit('process = os.wobble;');
  expect(errors).toContain('search_faust_lib');
  await expect(problem).toContainText('Type a prefix with its dot');
  await expect(problem).not.toContainText('search_faust_lib');
});
