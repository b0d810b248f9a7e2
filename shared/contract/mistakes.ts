/** What models get wrong in Faust. Each text is a whole patch once stdfaust.lib is imported. */
export const mistakes = [
  {
    why: 'Library functions need their prefix, and names cannot be guessed.',
    wrong: 'process = os.sine(440) : lowpass(2, 800);',
    right: 'process = os.osc(440) : fi.lowpass(2, 800);',
  },
  {
    why: '":" needs equal counts. "<:" spreads a signal and ":>" mixes down.',
    wrong: 'process = no.noise : re.stereo_freeverb(0.8, 0.5, 0.5, 23);',
    right: 'process = no.noise <: re.stereo_freeverb(0.8, 0.5, 0.5, 23);',
  },
  {
    why: '"," binds tighter than ":", so parallel chains need parentheses.',
    wrong: 'process = no.noise : *(0.1), os.osc(440) : *(0.2);',
    right: 'process = (no.noise : *(0.1)), (os.osc(440) : *(0.2));',
  },
  {
    why: 'Each _ is a new input. Name a signal to use it twice.',
    wrong: 'process = _ + (_ : de.delay(4800, 2400));',
    right: 'process(x) = x + (x : de.delay(4800, 2400));',
  },
  {
    why: 'Nothing is assigned twice. Feedback is ~, which adds one sample of delay.',
    wrong: "y(x) = x + 0.5 * y(x)'; process = y;",
    right: 'process = + ~ *(0.5);',
  },
  {
    why: "A filter's order and the count of par, seq or sum are constants.",
    wrong: 'process = fi.lowpass(nentry("order", 2, 1, 4, 1), 800);',
    right: 'process = fi.lowpass(2, hslider("cutoff", 800, 20, 8000, 1));',
  },
  {
    why: 'A delay counts samples, up to a constant maximum. fdelay if it moves.',
    wrong: 'process = de.delay(1, 0.25);',
    right: 'process = de.fdelay(96000, 0.25 * ma.SR);',
  },
  {
    why: 'select2 gives its first signal when the condition is 0; ba.if reads as usual. There is no ?: or if.',
    wrong: 'process = select2(1 > 0, 0.5, 0);',
    right: 'process = ba.if(1 > 0, 0.5, 0);',
  },
  {
    why: '-(x) subtracts x from an input; it does not negate.',
    wrong: 'process = -(os.osc(440));',
    right: 'process = 0 - os.osc(440);',
  },
  {
    why: 'Counters start at 0, but ba.take counts from 1.',
    wrong: 'process = sum(i, 2, os.osc(ba.take(i, (220, 330))) / 4);',
    right: 'process = sum(i, 2, os.osc(ba.take(i + 1, (220, 330))) / 4);',
  },
  {
    why: 'A slider takes label, default, min, max, step.',
    wrong: 'process = os.osc(hslider("freq", 20, 2000, 440, 1));',
    right: 'process = os.osc(hslider("freq", 440, 20, 2000, 1));',
  },
  {
    why: 'sum, prod, min, max, int, control and the two-letter prefixes are taken.',
    wrong: 'db = -6; process = *(ba.db2linear(db));',
    right: 'levelDb = -6; process = *(ba.db2linear(levelDb));',
  },
  {
    why: 'A bare gate clicks. An envelope takes seconds, and the gate last.',
    wrong: 'process = os.osc(440) * button("gate");',
    right: 'process = os.osc(440) * en.adsr(0.005, 0.1, 0.7, 0.3, button("gate"));',
  },
  {
    why: 'os.lf_* waves alias at audio rates: they are LFOs.',
    wrong: 'process = os.lf_saw(3000) * 0.2;',
    right: 'process = os.sawtooth(3000) * 0.2;',
  },
  {
    why: 'si.smoo rises from 0, so a smoothed cutoff or divisor starts at 0: bound it.',
    wrong: 'process = 1 / (hslider("size", 1, 0.5, 2, 0.01) : si.smoo);',
    right: 'process = 1 / (hslider("size", 1, 0.5, 2, 0.01) : si.smoo : max(0.5));',
  },
];
