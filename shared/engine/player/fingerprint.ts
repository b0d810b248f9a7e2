import { computeSha1 } from '../sha1';
import type { RenderJob } from './render';

/** Raise this when a change to the player, its math or its signals changes any sample. */
const engineVersion = 1;

/** Identifies a render's WAV of this many channels: equal fingerprints mean equal bytes. */
export async function computeFingerprint(
  { program, plan, media }: RenderJob,
  channels: number,
): Promise<string> {
  const inputs = [engineVersion, program.key, program.precision, plan, media.key, channels];
  return (await computeSha1(JSON.stringify(inputs))).slice(0, 16);
}

/** What a render is called in the bridge's render folder. */
export const renderName = (sha1: string, fingerprint: string) =>
  `${sha1.slice(0, 8)}-${fingerprint}.wav`;
