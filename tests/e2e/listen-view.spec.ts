import { readFileSync } from 'node:fs';
import { findAccessibilityFaults } from '../support/accessibility';
import { expect, test } from '../support/fixtures';

const synth = (envelope) => `import("stdfaust.lib");
freq = hslider("freq", 440, 20, 2000, 0.01); gate = button("gate");
bite = hslider("bite", 1, 0, 4, 0.01); level = hslider("level", 0.3, 0, 1.5, 0.01);
process = os.osc(freq + freq * bite * os.osc(2 * freq)) * level * ${envelope} <: _, _;`;

async function expectAccessible(page) {
  await expect(page.locator(':is(.listen, .verdict) [aria-busy=true]')).toHaveCount(0);
  expect(await findAccessibilityFaults(page, '.listen, .verdict')).toEqual([]);
}

test('a person finds a click, hears it against the mend, and zooms in on it', async ({
  studio: { page, call },
}) => {
  const strip = page.getByRole('region', { name: 'Verdict' });
  await call('submit', { filename: 'keys.dsp', code: synth('en.asr(0.01, 1, 0, gate)') });
  await expect(strip).toContainText('Verdict 85');
  await expect(strip).toContainText('A click at 1.31 s');
  await expect(strip.getByRole('button', { name: 'Hear previous' })).toBeDisabled();

  await strip.getByRole('button', { name: 'Open the full report' }).click();
  const report = page.getByRole('region', { name: 'Report' });
  await expect(report).toContainText('give the envelope a release');
  await expect(page.getByRole('region', { name: 'Harmonics' }).getByRole('listitem')).toHaveCount(
    8,
  );
  await expectAccessible(page);
  const pixels = () => page.locator('.timeline canvas').evaluate((canvas) => canvas.toDataURL());
  const whole = await pixels();
  await report.getByRole('button', { name: 'Show' }).click();
  const timeline = page.getByRole('region', { name: 'Waveform and spectrogram' });
  await expect(timeline).toContainText('1.282 s to 1.332 s');
  await expect.poll(pixels).not.toBe(whole);
  await timeline.getByRole('group').press('-');
  await expect(timeline).toContainText('1.257 s to 1.357 s');
  await timeline.getByRole('button', { name: 'Show all' }).click();

  await call('submit', { filename: 'keys.dsp', code: synth('en.asr(0.01, 1, 0.3, gate)') });
  await expect(strip).toContainText('Verdict 100');
  await expect(strip).toContainText('the click is gone');
  const previous = strip.getByRole('button', { name: 'Hear previous' });
  await previous.click();
  await expect(previous).toHaveAttribute('aria-pressed', 'true');
  await timeline.getByRole('button', { name: 'Hear the take' }).click();
  await expect(previous).toHaveAttribute('aria-pressed', 'false');

  await page.getByRole('group', { name: 'Take' }).getByLabel('Notes').selectOption('C2');
  await expect(report).toContainText('Played C2');
});

test('a person scans the keys and the controls, drops a recording and measures an effect', async ({
  studio: { page, call },
}) => {
  await call('submit', { filename: 'keys.dsp', code: synth('en.asr(0.01, 1, 0.3, gate)') });
  await page.getByRole('tab', { name: 'Listen' }).click();
  await page.getByRole('tab', { name: 'Keys' }).click();
  const keys = page.getByRole('tabpanel', { name: 'Keys' });
  await expect(keys).toContainText('It is in tune');
  await expect(keys.getByRole('img')).toHaveCount(3);
  await expectAccessible(page);

  await page.getByRole('tab', { name: 'Scan' }).click();
  const scan = page.getByRole('tabpanel', { name: 'Scan' });
  await expect(scan).toContainText('Brightness: brighter as it rises');
  await scan.getByRole('button', { name: 'Set these' }).click();
  await expect(page.getByRole('region', { name: 'Verdict' })).toContainText('beyond full scale');
  await expect(scan.getByRole('button', { name: 'Scan again' })).toBeVisible();
  await expectAccessible(page);

  const bytes = [...readFileSync(new URL('../fixtures/sounds/tone.flac', import.meta.url))];
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], '<b>tone.flac'));
    return transfer;
  }, bytes);
  await scan.dispatchEvent('drop', { dataTransfer });
  const compare = page.getByRole('tabpanel', { name: 'Compare' });
  await expect(compare).toContainText('The patch is brighter');
  await expect(compare.getByRole('combobox')).toHaveValue('<b>tone.flac');
  await expect(compare.getByRole('img')).toHaveCount(2);
  await expectAccessible(page);

  await call('submit', {
    filename: 'filter.dsp',
    code: 'import("stdfaust.lib"); process = fi.lowpass(2, 1000);',
  });
  await page.getByRole('tab', { name: 'Response' }).click();
  const response = page.getByRole('tabpanel', { name: 'Response' });
  await expect(response).toContainText('3 dB down at 1 kHz');
  await page.setViewportSize({ width: 390, height: 780 });
  await expect(response.getByRole('img', { name: 'Gain' })).toBeInViewport();
  expect(await response.evaluate((it) => it.scrollWidth <= it.clientWidth)).toBe(true);
});
