import { expect, test } from 'vitest';
import { computeFingerprint } from '../../../shared/engine/player/fingerprint';
import { noMedia } from '../../../shared/engine/player/render';

const job = {
  program: { key: 'a', precision: 'single' },
  plan: { frames: 1 },
  media: { ...noMedia, key: '' },
};

test('what an earlier engine rendered is not taken for the same render', async () => {
  // The first release kept this job's WAV under that fingerprint.
  const released = '163c2a944c9d0429';
  expect(await computeFingerprint(job, 2, 1)).toBe(released);
  expect(await computeFingerprint(job, 2)).not.toBe(released);
});
