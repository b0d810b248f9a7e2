/** A musician's words, with the symbols that they usually call for, the likeliest first. */
const symbolsByWord: Record<string, string> = {
  'lowpass|lpf|dark|darker|darken|muffle|muffled|dull|warm|warmer|high cut':
    'fi.lowpass fi.resonlp ve.moog_vcf',
  'highpass|hpf|thin|thinner|rumble|low cut': 'fi.highpass fi.resonhp',
  'bandpass|bpf|telephone': 'fi.resonbp fi.bandpass',
  'notch|hum': 'fi.notchw fi.bandstop',
  'resonant|resonance|acid|squelch|squelchy|sweep': 'fi.resonlp ve.moog_vcf ve.diodeLadder',
  'ladder|moog': 've.moog_vcf ve.moogLadder ve.diodeLadder',
  'eq|equalizer|equaliser|boost': 'fi.peak_eq fi.low_shelf fi.high_shelf',
  'bright|brighter|brighten|treble|air': 'fi.high_shelf fi.peak_eq',
  'dc|dc offset': 'fi.dcblocker',
  wah: 've.crybaby ve.autowah',
  'reverb|reverberation|room|hall|ambience|space':
    're.zita_rev1_stereo re.stereo_freeverb re.mono_freeverb re.jpverb',
  plate: 're.dattorro_rev',
  'echo|slapback': 'ef.echo de.fdelay',
  delay: 'de.delay de.fdelay ef.echo',
  'chorus|ensemble|vibrato': 'de.fdelay os.osc pf.flanger_mono',
  'flanger|flange': 'pf.flanger_mono pf.flanger_stereo',
  phaser: 'pf.phaser2_mono pf.phaser2_stereo',
  'distortion|distort|overdrive|drive|saturation|saturate|fuzz|grit|soft clip':
    'ef.cubicnl aa.tanh1 ma.tanh',
  'oversampling|oversample|upsampling|upsample|antialiasing|antialias|anti aliasing|anti alias|adaa':
    'aa.tanh1 aa.hardclip2 aa.ADAA1 aa.ADAA2 aa.arctan2',
  'convolution|convolve|convolver|convolution reverb|impulse response|cabinet|ir':
    'fi.conv fi.convN fi.fir',
  'bitcrush|bitcrusher|crush|lofi|lo fi': 'ba.bitcrusher ba.downSample',
  'compressor|compress|compression|punch|glue': 'co.compressor_mono co.compressor_stereo',
  'limiter|limit': 'co.limiter_1176_R4_mono co.limiter_lad_stereo',
  'noise gate': 'ef.gate_mono ef.gate_stereo',
  'pitch shift|pitch shifter|transpose|harmonizer': 'ef.transpose',
  'pan|panning|panner': 'sp.panner',
  'width|wide|wider|widen': 'ef.stereo_width',
  'dry wet|wet': 'ef.dryWetMixer',
  'sine|oscillator|sub': 'os.osc os.oscsin',
  'saw|sawtooth|supersaw': 'os.sawtooth os.saw2',
  'band limited': 'os.sawtooth os.square os.triangle',
  'tube|valve|amp sim': 'library("tubes.lib").T1_12AX7 library("tonestacks.lib").bassman',
  tape: 'hy.ja_processor ef.tapeStop',
  square: 'os.square',
  'pulse|pwm': 'os.pulsetrain',
  triangle: 'os.triangle',
  'lfo|tremolo|wobble': 'os.osc os.lf_triangle os.lf_saw',
  'noise|white noise|hiss|wind': 'no.noise no.pink_noise',
  'pink noise': 'no.pink_noise',
  'random|drift': 'no.lfnoise no.noise',
  'fm|frequency modulation|electric piano': 'sy.fm dx.algorithm',
  'additive|organ': 'os.osc sy.additiveDrum',
  'pluck|plucked|karplus|harp': 'pm.ks pm.guitar sy.combString',
  'bowed|bow|violin|cello': 'pm.violinModel pm.violin_ui_MIDI',
  'brass|horn|trumpet': 'pm.brassModel pm.brass_ui_MIDI',
  'bell|chime': 'pm.churchBell pm.standardBell pm.modeFilter',
  'mallet|marimba': 'pm.marimba pm.modeFilter',
  'vowel|formant|voice|choir': 'pm.SFFormantModelBP pm.formantFilterbankBP',
  'kick|bass drum': 'sy.kick',
  'hihat|hi hat|cymbal': 'sy.hat',
  'snare|clap': 'sy.clap',
  'envelope|adsr|swell|fade': 'en.adsr en.ar en.asr en.adsre',
  percussive: 'en.ar en.are',
  'envelope follower|follower': 'an.amp_follower an.amp_follower_ar',
  'smooth|smoothing|glide|portamento|zipper|slew': 'si.smoo si.smooth si.polySmooth',
  'metronome|tempo|clock|bpm|sequencer': 'ba.beat ba.pulse ba.tempo',
  'sample and hold|sample hold': 'ba.sAndH ba.latch',
  'midi note|note to frequency|mtof': 'ba.midikey2hz',
  'decibel|db to gain': 'ba.db2linear ba.linear2db',
  'sample rate': 'ma.SR',
};

/** These words qualify a sound, so they count less than the word that names it: "a dark hall". */
const adjective = /^(?:dark|muffle|dull|warm|thin|bright|wide|percussive)/;

const fillers = new Set(
  'a an and as at be by for from get how i in into is it like make me more my of on or some sound sounds that the to use want with'.split(
    ' ',
  ),
);

/** The words of a text or a name, in lower case, with `low-pass` and its kin as one. */
export function splitWords(text: string): string[] {
  return text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/\b(low|high|band|all)[- ]pass/g, '$1pass')
    .split(/[^\p{L}\d]+/u)
    .filter(Boolean);
}

/** Whether a word says nothing about a sound. */
export const isFiller = (word: string) => fillers.has(word);

/** Enough stemming for `filters` to find `filter`, and `plucked` to find `pluck`. */
export function stem(word: string): string {
  return word.replace(/(?<=^.{4,})(?:ing|ed)$|(?<=^.{2,}[^si])s$/, '');
}

const phrases = Object.entries(symbolsByWord).flatMap(([names, symbols]) =>
  names.split('|').map((name) => ({
    words: name.split(' ').map(stem),
    symbols: symbols.split(' '),
    describes: adjective.test(name),
  })),
);

/** The phrases of the vocabulary that a query holds, less those that are part of a longer one. */
export function findPhrases(query: string): typeof phrases {
  const spaced = (words: string[]) => ` ${words.join(' ')} `;
  const asked = spaced(splitWords(query).map(stem));
  const found = phrases.filter(({ words }) => asked.includes(spaced(words)));
  return found.filter(({ words }) =>
    found.every(
      (other) => other.words.length <= words.length || !spaced(other.words).includes(spaced(words)),
    ),
  );
}

/** Every symbol that the vocabulary names. */
export const vocabularySymbols = new Set(phrases.flatMap(({ symbols }) => symbols));

const symbolsByForeignName: Record<string, string> = {
  'sine sinewave sinosc oscillator': 'os.osc',
  'saw sawwave': 'os.sawtooth',
  tri: 'os.triangle',
  'pulse pwm': 'os.pulsetrain',
  lfo: 'os.osc os.lf_triangle',
  'white whitenoise white_noise random rand': 'no.noise',
  'pink pinknoise': 'no.pink_noise',
  'lpf lp': 'fi.lowpass fi.resonlp',
  'hpf hp': 'fi.highpass fi.resonhp',
  'bpf bp': 'fi.resonbp fi.bandpass',
  notch: 'fi.notchw',
  'ladder moog': 've.moog_vcf ve.moogLadder',
  'reverb freeverb': 're.mono_freeverb re.stereo_freeverb',
  'envelope env': 'en.adsr en.ar',
  compressor: 'co.compressor_mono co.compressor_stereo',
  limiter: 'co.limiter_1176_R4_mono',
  'distortion overdrive': 'ef.cubicnl ma.tanh',
  pan: 'sp.panner',
  'mtof midi2hz midi2freq': 'ba.midikey2hz',
  'db2lin dbtoa db2gain': 'ba.db2linear',
  'samplerate sample_rate sr': 'ma.SR',
  pi: 'ma.PI',
};

/** Names that other audio languages suggest, in lower case, with what Faust calls them. */
export const foreignNames = new Map(
  Object.entries(symbolsByForeignName).flatMap(([names, meant]) =>
    names.split(' ').map((name) => [name, meant.split(' ')] as const),
  ),
);
