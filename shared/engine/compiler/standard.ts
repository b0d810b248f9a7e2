import { normalizeName } from '../../contract/filenames';

/** The filenames of the libraries that come with the compiler. A test holds them to its data. */
export const standardLibraries = `
  aanl all analyzers basics compressors debug delays demos doc dx7 effect env envelopes fds filter
  filters hoa hysteresis instruments interpolators lfo linearalgebra math maths maxmsp mi
  misceffects motion music noises operator oscillator oscillators phaflangers physmodels pitchenv
  platform quantizers reducemaps reverbs routes sf signals soundfiles spats stdfaust synths
  tonestacks tubes vaeffects version wdmodels webaudio`
  .trim()
  .split(/\s+/)
  .map((stem) => `${stem}.lib`);

/** The standard library that a name means, if any. Faust keeps some of them in `dx7/`. */
export function findStandardLibrary(name: string): string | undefined {
  const file = normalizeName(name).replace(/^dx7\//, '');
  return standardLibraries.includes(file) ? file : undefined;
}
