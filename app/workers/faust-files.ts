import { folder } from 'virtual:faust-files';
import { Failure } from '../../shared/contract/errors';

/** The address of one of the compiler's files, wherever the app is hosted. */
export function faustFileUrl(name: string): string {
  return new URL(folder + name, document.baseURI).href;
}

export async function fetchFaustFile(name: string): Promise<ArrayBuffer> {
  const url = faustFileUrl(name);
  const response = await fetch(url).catch(() => undefined);
  if (response?.ok) return response.arrayBuffer();
  throw new Failure(
    'internal',
    `A part of the Faust compiler did not load: ${url}.`,
    'Check that Famulus is still being served, and call again or reload the tab.',
  );
}
