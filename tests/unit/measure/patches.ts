/**
 * Model-labelled patches, each played as `listen` plays it with no arguments. Every one may use
 * the definitions in `preamble`.
 */
export const preamble = `import("stdfaust.lib");
freq = hslider("freq", 440, 20, 5000, 0.01);
gain = hslider("gain", 0.8, 0, 1, 0.01);
gate = button("gate");
env = en.adsr(0.01, 0.1, 0.7, 0.2, gate);
hit = button("hit") : ba.impulsify;
fall(seconds) = + ~ *(ba.tau2pole(seconds));
`;

/** By name: the fault that was planted, and the code. */
export const faulty = {
  'a volume that defaults to 0': [
    'silence',
    'process = os.osc(freq) * env * hslider("volume", 0, 0, 1, 0.01);',
  ],
  'a signal minus itself': ['silence', 'process = os.sawtooth(110) <: _, _ : -;'],
  'a string that nothing plucks': ['silence', 'process = 0 : + ~ (de.delay(512, 200) : *(0.99));'],
  'decibels converted twice over': [
    'silence',
    'process = os.osc(440) * ba.db2linear(-60) * ba.db2linear(-60);',
  ],
  'the root of a negative': ['non_finite', 'process = sqrt(os.osc(220)) * 0.3;'],
  'dividing by an envelope': ['non_finite', 'process = os.osc(freq) * 0.1 / env;'],
  'a filter with a Q of 0': [
    'non_finite',
    'process = no.noise * 0.1 : fi.resonlp(800, hslider("q", 0, 0, 10, 0.1), 1);',
  ],
  'a logarithm that turns bad late': [
    'non_finite',
    'process = os.osc(330) * 0.1 * log(1.5 - ba.time / ma.SR);',
  ],
  'an echo with feedback of 1.3': ['runaway', 'process = + ~ (@(4800) : *(1.3));'],
  'an echo with feedback of 1.02': ['runaway', 'process = + ~ (@(9600) : *(1.02));'],
  'a pole outside the circle': ['runaway', 'process = no.noise * 0.01 : + ~ *(1.001);'],
  'a string that gains energy': ['runaway', 'process = hit * 0.1 : + ~ (@(200) : *(1.01));'],
  'a cutoff past Nyquist': ['runaway', 'process = os.sawtooth(110) * 0.2 : fi.lowpass(2, 30000);'],
  'six sines summed unscaled': ['clipping', 'process = sum(i, 6, os.osc(110 * (i + 1)));'],
  'a resonance that overshoots': [
    'clipping',
    'process = os.sawtooth(freq) * env * gain : fi.resonlp(freq * 2, 12, 1);',
  ],
  'a drum a little too hot': ['clipping', 'process = os.osc(90) * (hit : fall(0.08)) * 1.4;'],
  'a boost of 18 dB': ['clipping', 'process = *(ba.db2linear(18));'],
  'a unipolar oscillator': ['dc_offset', 'process = (os.osc(220) + 1) * 0.2;'],
  'a rectifier': ['dc_offset', 'process = abs;'],
  'lopsided distortion': ['dc_offset', 'process = ma.tanh(os.osc(110) * 2 + 0.6) * 0.4;'],
  'a small bias in a voice': ['dc_offset', 'process = (os.triangle(freq) * 0.3 + 0.04) * env;'],
  'a gate with no envelope': ['click', 'process = os.osc(freq) * gate * 0.4;'],
  'a release of 0': ['click', 'process = os.triangle(freq) * en.asr(0.02, 1, 0, gate) * 0.4;'],
  'a square tremolo': ['click', 'process = os.osc(317) * (os.lf_squarewavepos(3) * 0.3 + 0.1);'],
  'switching between sources': [
    'click',
    'process = select2(os.lf_squarewavepos(1.3), os.osc(200), os.osc(523)) * 0.3;',
  ],
  'a delay time that jumps': [
    'click',
    'process = os.osc(233) * 0.3 : de.delay(4096, 100 + 700 * (ba.time > 50000));',
  ],
  'a gated organ chord': ['click', 'process = sum(i, 4, os.osc(freq * (i + 1))) * 0.1 * gate;'],
  'a voice that ignores the release': [
    'stuck_note',
    'process = os.osc(freq) * 0.3 * (gate : max ~ _ : si.smoo);',
  ],
  'an envelope on one oscillator of two': [
    'stuck_note',
    'process = os.osc(freq) * env * 0.3 + os.osc(freq * 2) * 0.1;',
  ],
  'an envelope on the filter alone': [
    'stuck_note',
    'process = os.sawtooth(freq) * 0.3 : fi.lowpass(2, 400 + 3000 * env);',
  ],
  'a lossless string': [
    'stuck_note',
    'process = no.noise * en.ar(0.001, 0.004, gate) * 0.3 : + ~ de.delay(4096, ma.SR / freq);',
  ],
  'a naive saw, high up': ['aliasing', 'process = os.lf_saw(2637) * 0.3;'],
  'a naive square voice': ['aliasing', 'process = os.lf_squarewave(freq * 4) * env * 0.3;'],
  'a fuzz on a high sine': ['aliasing', 'process = os.osc(3520) * 30 : max(-1) : min(1) : *(0.3);'],
  'FM with too high an index': [
    'aliasing',
    'process = sin(2 * ma.PI * os.lf_sawpos(4100) + 12 * os.osc(4100)) * 0.3;',
  ],
  'additive partials past Nyquist': [
    'aliasing',
    'process = sum(i, 30, os.osc(1567 * (i + 1)) / (i + 1)) * 0.2;',
  ],
  'one side inverted': [
    'phase_cancellation',
    'process = os.sawtooth(freq) * env * 0.3 <: _, *(-1);',
  ],
  'only the side of mid and side': [
    'phase_cancellation',
    'process = no.pink_noise <: *(0.9), *(-1);',
  ],
  'a widener of half a period': ['phase_cancellation', 'process = os.osc(200) * 0.3 <: _, @(120);'],
  'a gain applied three times': ['too_quiet', 'process = os.osc(440) * 0.1 * 0.1 * 0.1;'],
};

/** Sounds that are as their maker meant them, but look like a fault to a careless detector. */
export const clean = {
  'a kick with a falling pitch':
    'process = os.osc(45 + 120 * (hit : fall(0.03))) * (hit : fall(0.15)) * 0.8;',
  'a snare':
    'process = no.noise * (hit : fall(0.05)) * 0.4 + os.osc(190) * (hit : fall(0.08)) * 0.4;',
  'a hi-hat': 'process = no.noise * (hit : fall(0.015)) * 0.4 : fi.highpass(4, 7000);',
  'a rim shot': 'process = hit * 0.4 : fi.resonbp(1700, 30, 1);',
  'a drum machine':
    'k = ba.pulse(24000); h = ba.pulse(12000); process = os.osc(57) * (k : fall(0.07)) * 0.6 + no.noise * (h : fall(0.01)) * 0.15;',
  'a metronome of single samples': 'process = ba.pulse(24000) * 0.7;',
  'a tom on a free-running sine': 'process = os.osc(133) * (ba.pulse(19000) : fall(0.12)) * 0.6;',
  'a bell of inharmonic sines':
    'p(r, a, t) = os.osc(freq * r) * a * (gate : ba.impulsify : fall(t)); process = (p(1, 1, 2) + p(2.76, 0.6, 1.2) + p(5.4, 0.4, 0.6) + p(8.93, 0.2, 0.3)) * 0.25;',
  'an FM bell':
    'e = en.ar(0.002, 2.5, gate); process = sin(2 * ma.PI * os.lf_sawpos(freq) + 5 * e * os.osc(freq * 1.41)) * e * 0.4;',
  'a gong that rings for half a minute':
    'process = sum(i, 5, os.osc(freq * (1 + i * 0.83))) * (gate : ba.impulsify : fall(5)) * 0.1;',
  'steady inharmonic sines, high up':
    'process = (os.osc(3011) + os.osc(7307) + os.osc(11483) + os.osc(17929)) * 0.15;',
  'a ring modulator': 'process = *(os.osc(1370));',
  'white noise': 'process = no.noise * 0.5;',
  'pink noise': 'process = no.pink_noise * 2;',
  'a rumble': 'process = no.noise : fi.lowpass(2, 80) : fi.highpass(2, 20) : *(3);',
  wind: 'process = no.noise * 0.1 : fi.resonbp(600 + 400 * os.osc(0.3), 12, 0.5);',
  'independent noise on each side': 'process = no.multinoise(2) : *(0.3), *(0.3);',
  'a square at 55 Hz': 'process = os.square(55) * 0.5;',
  'a square voice': 'process = os.square(freq) * env * 0.4;',
  'a saw at 27.5 Hz': 'process = os.sawtooth(27.5) * 0.6;',
  'a band-limited saw at 2 kHz': 'process = os.sawtooth(2093) * 0.4;',
  'a sine at full scale': 'process = os.osc(997);',
  'a loud sine at 9 kHz': 'process = os.osc(9000) * 0.8;',
  'a sub bass': 'process = os.osc(26) * 0.9;',
  'a slow pad':
    'process = (os.sawtooth(freq) + os.sawtooth(freq * 1.004)) * en.adsr(3, 1, 0.8, 6, gate) * 0.25 : fi.lowpass(2, 1500);',
  'a drone that swells for ten seconds':
    'process = os.triangle(110) * min(1, ba.time / ma.SR / 10) * 0.7;',
  'a release of twelve seconds': 'process = os.triangle(freq) * en.asr(0.05, 1, 12, gate) * 0.4;',
  'a supersaw in stereo':
    's(d) = sum(i, 4, os.sawtooth(freq * (1 + d * (i - 1.5)))) * env * 0.12; process = s(0.006), s(0.0083);',
  'a long reverb':
    'process = _ <: re.zita_rev1_stereo(20, 200, 6000, 12, 10, 48000) : *(0.5), *(0.5);',
  'a voice in a long reverb':
    'process = os.triangle(freq) * env * 0.05 : re.mono_freeverb(0.95, 0.5, 0.2, 0);',
  'an echo with feedback of 0.9': 'process = + ~ (@(14400) : *(0.9));',
  'a chorus':
    'process = _ <: _ + de.fdelay(2048, 700 + 200 * os.osc(0.7)), _ + de.fdelay(2048, 900 + 200 * os.osc(0.9));',
  'a plucked string':
    'process = no.noise * en.ar(0.001, 0.004, gate) * 0.5 : + ~ (de.delay(4096, int(ma.SR / freq)) <: (_ + mem) * 0.498) : fi.dcblocker;',
  'a pluck with a 1 ms attack': 'process = os.osc(freq) * en.ar(0.001, 0.3, gate) * 0.6;',
  'an organ with a 3 ms envelope':
    'process = sum(i, 3, os.osc(freq * (i + 1))) * en.asr(0.003, 1, 0.005, gate) * 0.2;',
  'a sequence of random pitches':
    'process = os.triangle(400 + 200 * (no.noise : ba.sAndH(ba.pulse(7000)))) * 0.3;',
  'a siren': 'process = os.sawtooth(700 + 300 * os.osc(2)) * 0.3;',
  'soft saturation': 'process = *(4) : ma.tanh : fi.dcblocker : *(0.4);',
  'a hard pan': 'process = os.osc(330) * 0.3, 0;',
  'a deep tremolo': 'process = os.osc(freq) * env * (0.5 + 0.5 * os.osc(5)) * 0.5;',
};
