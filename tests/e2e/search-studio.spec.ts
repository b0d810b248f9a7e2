import { readFile } from 'node:fs/promises';
import { findAccessibilityFaults } from '../support/accessibility';
import { expect, test } from '../support/fixtures';

const code = `import("stdfaust.lib");
freq = hslider("freq", 220, 20, 2000, 0.01);
cutoff = hslider("cutoff[unit:Hz][scale:log]", 3000, 100, 6000, 1);
release = hslider("release[unit:s][scale:log]", 0.03, 0.01, 0.5, 0.001);
level = hslider("level", 0.1, 0.01, 0.5, 0.001);
process = os.sawtooth(freq) : fi.lowpass(2, cutoff) * level * en.asr(0.01, 1, release, button("gate"));`;

/** A sound that the patch can come near and never match, so that its search runs on. */
const target = `import("stdfaust.lib");
process = os.square(147) : fi.resonlp(700, 3, 0.2) * en.ar(0.01, 0.9, 1);`;

test('Mutate offers cards to hear and keep, and varies the sound anew once it has changed', async ({
  studio: { page, call },
}) => {
  await call('submit', { code, filename: 'saw.dsp' });
  const values = async () => (await call('get_run_params', {})).params;
  const before = await values();
  await page.getByRole('button', { name: 'Mutate', exact: true }).click();
  const panel = page.getByRole('region', { name: 'Mutate' });
  await expect(panel.getByRole('status')).toContainText('6 of 6', { timeout: 60_000 });
  await expect(panel.getByRole('listitem')).toHaveCount(6);

  const play = panel.getByRole('button', { name: 'Play variation 2' });
  await play.click();
  await expect(play).toHaveAttribute('aria-pressed', 'true');
  expect(await values()).toEqual(before);

  const keep = panel.getByRole('button', { name: 'Keep variation 2' });
  await keep.click();
  await expect(keep).toHaveAttribute('aria-pressed', 'true');
  const { candidates } = (await call('get_job', {})) as never;
  expect(await values()).toEqual({ ...before, ...candidates[1].params });
  expect(await findAccessibilityFaults(page, '.search, .feed')).toEqual([]);

  await call('undo', {});
  await expect(keep).toHaveAttribute('aria-pressed', 'false');

  await test.step('Evolve meets the goals of its form, and its result outlasts a new Mutate', async () => {
    const evolve = page.getByRole('region', { name: 'Evolve' });
    await page.getByRole('button', { name: 'Evolve…' }).click();
    await evolve.getByRole('combobox').selectOption('Goals');
    await evolve.getByLabel('Loudness').fill('-30');
    await page.keyboard.press('Enter');
    await expect(evolve.getByRole('status')).toHaveText('The controls are set to it.');
    expect((await call('listen', { image: false })).loudnessLufs).toBeCloseTo(-30, 0);

    await page.getByRole('button', { name: 'Mutate', exact: true }).click();
    await expect.poll(async () => (await call('get_job', {})).tool).toBe('mutate');
    await expect(panel.getByRole('status')).toContainText('6 of 6', { timeout: 60_000 });
    await page.getByRole('button', { name: 'Evolve…' }).click();
    await expect(evolve.getByLabel('Loudness')).toHaveValue('-30');
    await expect(evolve.getByRole('button', { name: 'Play the best' })).toBeEnabled();
  });

  await test.step('a search needs neither timers nor frames, which a hidden tab withholds', async () => {
    await page.evaluate(() => {
      const never = () => 0;
      Object.assign(window, {
        setTimeout: never,
        setInterval: never,
        requestAnimationFrame: never,
      });
    });
    const take = { durationMs: 400, sampleRate: 16_000, seed: 1 };
    const evolved = await call('evolve', {
      ...take,
      goals: { centroidHz: 800 },
      maxEvaluations: 100,
    });
    expect(evolved).toMatchObject({ status: 'done', applied: true });
    expect(await call('mutate', { ...take, count: 2 })).toMatchObject({
      status: 'done',
      applied: true,
    });
  });
});

test('Evolve takes a dropped recording, shows its way, and stops and keeps', async ({
  studio: { page, call },
}) => {
  await call('submit', { code: target, filename: 'target.dsp' });
  const { path } = await call('render_audio', { detail: 'wav', durationMs: 1000, channels: 1 });
  await call('submit', { code, filename: 'saw.dsp' });
  await page.getByRole('button', { name: 'Evolve…' }).click();
  const panel = page.getByRole('region', { name: 'Evolve' });
  const dataTransfer = await page.evaluateHandle(
    (base64) => {
      const carried = new DataTransfer();
      const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
      carried.items.add(new File([bytes], '<b>reed.wav'));
      return carried;
    },
    await readFile(path!, 'base64'),
  );
  await panel.dispatchEvent('drop', { dataTransfer });

  const running = page.getByRole('group', { name: 'Running job' });
  await expect(running).toContainText('evolving saw.dsp', { timeout: 60_000 });
  await expect(panel.getByRole('figure').first()).toContainText('<b>reed.wav');
  await expect.poll(async () => (await call('get_job', {})).evaluations).toBeGreaterThan(100);
  await panel.getByRole('button', { name: 'Stop and keep' }).click();
  await expect(panel.getByRole('status')).toHaveText('The controls are set to it.');
  await expect(running).toBeHidden();
  expect((await call('get_run_params', {})).params['/dsp/cutoff']).toBeLessThan(2000);
  await expect(panel.getByRole('list', { name: 'What is left' })).toContainText(
    'harmonic 2 is too strong',
  );
  for (const name of ['Play the target', 'Play the best']) {
    const button = panel.getByRole('button', { name });
    await button.click();
    await expect(button).toHaveAttribute('aria-pressed', 'true');
  }

  await call('evolve', {
    goals: { centroidHz: 20_000, loudnessLufs: 3 },
    maxEvaluations: 1_000_000,
    waitMs: 0,
  });
  await expect(running).toContainText('test-assistant');
  expect(await findAccessibilityFaults(page, '.search, .feed')).toEqual([]);
  await running.getByRole('button', { name: 'Cancel' }).click();
  expect(await call('get_job', { waitMs: 45_000 })).toMatchObject({
    status: 'cancelled',
    applied: false,
  });
});
