import { fnv1a } from '../../contract/hash';

/** Every plugin's binary holds this, by which `--install` knows those that it may replace. */
export const madeByFamulus = 'Made from a Faust patch with Famulus.';

/** Names that CMake, DPF or Windows keeps for itself. */
const reserved =
  /^(all|clean|help|install|test|package|depend|preinstall|(edit|rebuild)_cache|all_build|zero_check|lv2_ttl_generator|makefile|cmakefiles|bin|obj|dpf|dl|con|prn|aux|nul|com\d|lpt\d)$/i;

const longestStem = 40;
const alphanumerics = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';

const spelt: Record<string, string> = {
  μ: 'u',
  '°': 'deg',
  ß: 'ss',
  ø: 'o',
  '×': 'x',
  '−': '-',
  '–': '-',
};

/** A text without its accents, and without whatever else ASCII lacks. */
export const toAscii = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/[^ -~]/gu, (char) => spelt[char] ?? '')
    .trim();

/** What files and hosts know a plugin by. It depends on the name alone. */
export function identify(name: string) {
  const words = toAscii(name).match(/\w+/g) ?? ['patch'];
  const readable = words.join('-').slice(0, longestStem);
  // Two names that differ only in what a filename leaves out are still two plugins.
  const isWhole = readable === name.replaceAll(' ', '-') && !reserved.test(readable);
  const stem = isWhole ? readable : `${readable}-${fnv1a(name.normalize()).slice(0, 6)}`;
  const id = stem.toLowerCase();
  const hash = Number.parseInt(fnv1a(id), 16);
  // The first of the four is a capital, so that they are a C identifier and no keyword.
  const fourCharacters = [26, 62, 62, 62]
    .map((base, at) => alphanumerics[Math.floor(hash / 62 ** (3 - at)) % base])
    .join('');
  return { stem, uri: `urn:famulus:plugin:${id}`, clapId: `famulus.plugin.${id}`, fourCharacters };
}
