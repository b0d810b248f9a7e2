import { runtimeFile } from 'virtual:web-app-runtime';
import { Failure } from '../../../shared/contract/errors';
import type { Bytes } from '../../storage/disk';
import { openZip } from './zip';

/** The files that every exported app has, by name. They are built with the studio. */
export async function fetchWebAppRuntime(): Promise<Map<string, Bytes>> {
  const response = await fetch(runtimeFile).catch(() => null);
  if (!response?.ok) {
    throw new Failure(
      'not_found',
      'The player that an exported app needs could not be loaded.',
      'Check that Famulus is still being served, reload the tab, and export again.',
    );
  }
  const readers = await openZip(runtimeFile, new Uint8Array(await response.arrayBuffer()));
  const files = new Map<string, Bytes>();
  for (const [name, read] of readers) files.set(name, await read());
  return files;
}
