import { computeSha1 } from '../../../shared/engine/sha1';
import { Failure } from '../../../shared/contract/errors';
import { freeName } from '../../../shared/contract/filenames';
import { currentVersion } from '../../workspace/sessions';
import type { Studio } from '../studio';

/** An entry of the bundled examples' index. */
export interface Example {
  filename: string;
  title: string;
  kind: 'instrument' | 'effect';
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

/** Adds a copy of an example, or goes to one that is still unchanged. It replaces nothing. */
export async function openExample({ store, run }: Studio, example: Example): Promise<void> {
  const code = await fetchExample(example.filename);
  const sha1 = await computeSha1(code);
  const filename = freeName(
    example.filename,
    (name) => (currentVersion(store.workspace, name)?.sha1 ?? sha1) !== sha1,
  );
  await run('submit', { filename, code, label: 'example', persistOnSuccessOnly: false });
}
