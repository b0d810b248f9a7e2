import { computeSha1 } from '../sha1';
import type { RenderJob } from './render';

/** Raise this when a change to the player, a decoder or the resampler changes any byte of a WAV. */
export const engineVersion = 2;

/** Identifies a render's WAV of this many channels: equal fingerprints mean equal bytes. */
export async function computeFingerprint(
  { program, plan, media }: RenderJob,
  channels: number,
  version = engineVersion,
): Promise<string> {
  const inputs = [version, program.key, program.precision, plan, media.key, channels];
  return (await computeSha1(JSON.stringify(inputs))).slice(0, 16);
}

/** What a render is called in the bridge's render folder. */
export const renderName = (sha1: string, fingerprint: string) =>
  `${sha1.slice(0, 8)}-${fingerprint}.wav`;
