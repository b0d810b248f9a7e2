import type { Page } from '@playwright/test';
import { expect } from './fixtures';

export const songView = (page: Page) => page.getByRole('tabpanel', { name: 'Song', exact: true });

/** A loop of 4 s whose only track is a steady level, so that any gap shows. */
export async function startSteadySong({ call, page }) {
  await call('submit', { filename: 'steady.dsp', code: 'process = 0.25 <: _, _;' });
  const code =
    'tempo: 240\ntracks:\n  steady: { patch: steady.dsp }\nsections: [{ name: all, bars: 4 }]\n';
  await call('submit', { filename: 'steady.song', code });
  await songView(page).getByRole('button', { name: 'Play the song' }).click();
  await tapOutput(page);
  await expect.poll(async () => (await readOutput(page)).lowest).toBeCloseTo(0.25, 3);
}

/** Listens to what goes to the speakers. The page needs `spyOnAudio`. */
export async function tapOutput(page: Page): Promise<void> {
  await page.waitForFunction(() => spied.nodes.length > 0);
  await page.evaluate(() => {
    window.tap = new AnalyserNode(spied.contexts[0], { fftSize: 32_768 });
    spied.nodes[0].connect(tap);
    window.readTap = (analyser = tap) => {
      const samples = new Float32Array(analyser.fftSize);
      analyser.getFloatTimeDomainData(samples);
      return samples;
    };
  });
}

/** The range of the last 0.68 s. */
export const readOutput = (page: Page) =>
  page.evaluate(() => {
    const sorted = readTap().sort();
    return { lowest: sorted[0], highest: sorted.at(-1) };
  });
