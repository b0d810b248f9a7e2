import { computeSha1 } from '../../../shared/engine/sha1';
import { fetchExample, type Example } from '../../services/examples';
import { freeName } from '../../../shared/contract/filenames';
import { currentVersion } from '../../workspace/sessions';
import type { Studio } from '../studio';

/** Adds a copy of an example, or goes to one that is still unchanged. It replaces nothing. */
export async function openExample(studio: Studio, example: Example): Promise<void> {
  if (example.kind === 'song')
    return (await import('../sharing/sharing')).openExampleSong(studio, example.filename);
  const { store, run } = studio;
  const code = await fetchExample(example.filename);
  const sha1 = await computeSha1(code);
  const filename = freeName(
    example.filename,
    (name) => (currentVersion(store.workspace, name)?.sha1 ?? sha1) !== sha1,
  );
  await run('submit', { filename, code, label: 'example', persistOnSuccessOnly: false });
}
