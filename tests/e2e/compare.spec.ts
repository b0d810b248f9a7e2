import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '../support/fixtures';

const reverb = (after) => `import("stdfaust.lib");
process = _ <: _, re.mono_freeverb(0.8, 0.5, 0.4, 0) * 0.1 :> ${after};`;

test('two versions are compared by an assistant, and by ear', async ({
  studio: { page, call, look },
}) => {
  const { sha1 } = await call('submit', { filename: 'room.dsp', code: reverb('_') });
  await call('submit', {
    filename: 'room.dsp',
    code: reverb('fi.lowpass(1, 9000) : @(12)'),
    label: 'softer',
  });
  const { reply, pictures } = await look('compare', { a: { sha1 } });
  expect([reply.identical, reply.polarity, pictures.length]).toEqual([false, 1, 1]);

  await page.getByRole('button', { name: 'What changed in version 2' }).click();
  await page.getByRole('button', { name: 'Compare by ear' }).click();
  const panel = page.getByRole('tabpanel', { name: 'A/B' });
  await expect(panel).toContainText(/b \(room.dsp, version 2\) is 1[23] samples later/);
  const residual = panel.getByRole('button', { name: 'Hear a − b' });
  await residual.click();
  await expect(residual).toHaveAttribute('aria-pressed', 'true');
  expect((await new AxeBuilder({ page }).include('.listen').analyze()).violations).toEqual([]);

  await page.setViewportSize({ width: 390, height: 780 });
  await panel.getByLabel('Sound a').selectOption('As it is now');
  await expect(panel).toContainText('identical, sample for sample');
  await expect(residual).toBeDisabled();
  expect(await panel.evaluate((it) => it.scrollWidth <= it.clientWidth)).toBe(true);
});
