// The patches and songs that come with Famulus.
import { Failure } from '../../shared/contract/errors';

/** An entry of the bundled examples' index. */
export interface Example {
  filename: string;
  title: string;
  kind: 'instrument' | 'effect' | 'song';
  /** What a song would use it for. */
  role?: string;
  description: string;
}

/** The text of a file in the examples folder. Rejects with `not_found`. */
export async function fetchExample(filename: string): Promise<string> {
  const response = await fetch(`examples/${filename}`).catch(() => null);
  if (response?.ok) return response.text();
  throw new Failure(
    'not_found',
    `The example ${filename} could not be loaded.`,
    'Check that Famulus is running, and try again.',
  );
}

export const listExamples = async () => JSON.parse(await fetchExample('index.json')) as Example[];
