const meanings: Record<string, string> = {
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
  Object.entries(meanings).flatMap(([names, meant]) =>
    names.split(' ').map((name) => [name, meant.split(' ')] as const),
  ),
);
