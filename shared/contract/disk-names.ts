import { freeName, splitExtension } from './filenames';

/** In characters, which may take four bytes each of the 255 that file systems allow. */
const longestPart = 56;

function safePart(part: string): string {
  const [stem, extension] = splitExtension(
    part.replace(/[<>:"\\|?*\p{Cc}]/gu, '_').replace(/^[. ]|[. ]$/g, '_'),
  );
  const cut = (text: string, length: number) => Array.from(text).slice(0, length).join('');
  const reserved = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(stem);
  return `${reserved ? '_' : ''}${cut(stem, longestPart - 8) || '_'}${cut(extension, 8)}`;
}

/**
 * New names for those that could not stand in one folder on Linux, macOS and Windows alike, or
 * that would lead out of it. Subfolders are kept.
 */
export function namesForDisk(
  names: readonly string[],
  reserved: readonly string[] = [],
): Map<string, string> {
  const fold = (name: string) => name.normalize().toLowerCase();
  const taken = new Set(reserved.map(fold));
  const renames = new Map<string, string>();
  for (const name of names) {
    const parts = name.split('/').filter((part) => !['', '.', '..'].includes(part));
    const safe = freeName(parts.map(safePart).join('/') || '_', (tried) => taken.has(fold(tried)));
    taken.add(fold(safe));
    if (safe !== name) renames.set(name, safe);
  }
  return renames;
}
