import { findPhrases } from './vocabulary';

/** Standard functions that may take Faust longer to compile than a compile may last. */
export const slowSymbols = new Set([
  'an.true_peak',
  've.klonCentaur',
  'pm.SFFormantModelFofSmooth_ui_MIDI',
  'dm.fft_spectral_level_demo',
  'dx.algorithm',
  'dx.algorithms',
]);

/** What limits a technique, by the first symbol that the vocabulary gives for it. */
const techniques: Record<string, string> = {
  'aa.tanh1':
    'Faust runs at one sample rate and cannot oversample. aa.lib (aanl.lib) has saturators that alias less instead: those of the first order delay by half a sample, those of the second by one, and both want double precision, by declare options "[precision:double]";',
  'fi.conv':
    'fi.conv is direct convolution with taps that are written in the code. 256 taps compile in about a second and 512 in several, while 1,024 may overflow the compiler. That is enough for a short cabinet response, but not for a room: for that use re.zita_rev1_stereo or re.jpverb.',
};

/** The limits of the techniques that a query asks for, and of the symbols that were found for it. */
export function findCaveats(query: string, found: string[]): string[] {
  const asked = findPhrases(query).flatMap(({ symbols }) => techniques[symbols[0] ?? ''] ?? []);
  const slow = found.filter((name) => slowSymbols.has(name));
  return [
    ...new Set(asked),
    ...slow.map((name) => `${name} may not compile within the time limit.`),
  ];
}
