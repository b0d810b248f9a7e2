import { editorOf } from '../support/editor';
import { expect, test } from '../support/fixtures';

const code = `import("stdfaust.lib");
depth = hslider("depth", 3, 0, 9, 1);
process = os.osc(220 + wobble) * 0.1 + 0.01 * (root > 0) : hbargraph("out", -1, 1)
with {
  wobble = depth * os.osc(2);
  root = sqrt(24000 - ba.time);
};`;

test('a name is probed from the editor, live and in the Listen view', async ({ studio }) => {
  const { page, call, look } = studio;
  const editor = editorOf(page);
  await call('submit', { filename: 'a.dsp', code });
  await editor.shows(code);
  const { reply, pictures } = await look('listen', { probe: ['root'] });
  expect(reply.probes).toMatchObject([
    { name: 'root', firstNonFiniteSample: 24001 },
    { name: 'out' },
  ]);
  expect(pictures).toHaveLength(1);

  await editor.code.getByText('wobble').last().hover();
  await page.getByRole('button', { name: 'Probe F9' }).click();
  const strip = page.getByRole('region', { name: 'Probes', exact: true });
  const top = strip.getByRole('img', { name: 'Trace of wobble' }).locator('.trace-high');
  await expect(top).toHaveText('3');

  await page.getByRole('button', { name: 'Play', exact: true }).click();
  await expect(strip).toContainText('Live');
  await call('set_run_params', { params: { depth: 7 } });
  await expect(top).toHaveText('7');
  await editor.code.getByText('root').last().click();
  await page.keyboard.press('F9');
  await expect(strip.getByRole('img', { name: 'Trace of root' })).toContainText('NaN');
  const { meters } = await call('get_run_params');
  expect(Object.keys(meters)).toEqual(['/dsp/out']);
  await expect
    .poll(async () => (await call('get_run_params')).meters['/dsp/out'])
    .toBeGreaterThan(0.05);

  await page.getByRole('tab', { name: 'Listen' }).click();
  await page.getByRole('tab', { name: 'Probes' }).click();
  const panel = page.getByRole('tabpanel', { name: 'Probes' });
  await panel.getByRole('combobox', { name: 'Name to probe' }).fill('depth');
  await page.keyboard.press('Enter');
  await expect(panel.getByRole('img', { name: /^Trace of/ })).toHaveCount(4);
  await panel.getByRole('button', { name: /First NaN at 500.0208 ms/ }).click();
  await expect(panel).toContainText('0.498 s to 0.502 s');

  await strip.getByRole('button', { name: 'Remove the probe on root' }).click();
  await expect(panel.getByRole('img', { name: /^Trace of/ })).toHaveCount(3);
  await call('submit', { filename: 'b.dsp', code: 'process = 0;' });
  await expect(strip).toBeHidden();
  expect((await call('list_sessions', { filename: 'a.dsp' })).sessions).toHaveLength(1);
});
