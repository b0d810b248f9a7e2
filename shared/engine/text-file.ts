import type { Bytes } from '../../app/storage/disk';

/** Faust is nearly all ASCII, so UTF-16 without a mark shows as a zero in every other byte. */
function utf16Of(bytes: Bytes): 'utf-16le' | 'utf-16be' | null {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const start = bytes.subarray(0, 1024);
  const mostlyZero = (side: number) =>
    start.filter((byte, i) => byte === 0 && i % 2 === side).length > start.length / 4;
  if (mostlyZero(1) === mostlyZero(0)) return null;
  return mostlyZero(1) ? 'utf-16le' : 'utf-16be';
}

/** Reads UTF-8 or UTF-16, else Latin-1, into what the clean file would hold: no mark, and `\n`. */
export function decodeTextFile(bytes: Bytes): string {
  const decode = () => {
    const utf16 = utf16Of(bytes);
    try {
      return new TextDecoder(utf16 ?? 'utf-8', { fatal: !utf16 }).decode(bytes);
    } catch {
      return new TextDecoder('windows-1252').decode(bytes);
    }
  };
  return decode()
    .replace(/^\uFEFF+/, '')
    .replace(/\r+\n?/g, (ends) => (ends.endsWith('\n') ? '\n' : '\n'.repeat(ends.length)));
}
