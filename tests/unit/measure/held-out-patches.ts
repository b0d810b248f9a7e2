/**
 * More model-labelled patches in the styles of published programs. They were written and labelled
 * once the verdict was finished, and the reference gives their first result.
 */

const db = (label: string, init: number, min = -70, max = 12) =>
  `(hslider("${label}[unit:dB]", ${init}, ${min}, ${max}, 0.1) : ba.db2linear : si.smoo)`;
const kit = `key = hslider("key", 60, 0, 127, 1); on(n) = gate & (key == n);
  tom(hz, n) = os.osc(hz * (1 + en.ar(0.001, 0.04, on(n)))) * en.ar(0.003, 0.3, on(n));
  hat(n) = no.noise * en.ar(0.001, 0.08, on(n)) : fi.highpass(2, 7000);`;
const peak = 'peak = abs : max ~ *(0.9999);';

/** By name: the fault that was planted, and the code. */
export const faulty = {
  'a pedal whose bypass is wired to a cut on both sides': [
    'silence',
    'fx = fi.lowpass(2, hslider("tone", 2000, 200, 8000, 1)); process = _ <: fx * checkbox("fx") * 0, *(int(0.9)) :> _;',
  ],
  'a sampler whose table is never written': [
    'silence',
    'rec = checkbox("record"); process = rwtable(4800, 0.0, int(rec * 0), *(0), ba.period(4800)) * hslider("level", 0.5, 0, 1, 0.01);',
  ],
  'a waveguide whose pluck is scaled by 0': [
    'silence',
    'process = (0 * gate : + ~ (de.fdelay(4096, ma.SR / freq) * hslider("sustain", 0.99, 0.9, 1, 0.001))) * env;',
  ],
  'a selector whose index never reaches its source': [
    'silence',
    'process = 0, 0, os.osc(330) * 0.2 : ba.selectn(3, nentry("source", 0, 0, 1, 1));',
  ],
  'a kit that tests its gate against 127': [
    'silence',
    'key = hslider("key", 36, 0, 127, 1); process = os.osc(70) * en.ar(0.002, 0.3, (gate == 127) & (key == 36));',
  ],
  'an RMS leveller with no floor': [
    'non_finite',
    'process = _ <: _ * 0.1 / an.rms_envelope_tau(hslider("window", 0.05, 0.01, 1, 0.01));',
  ],
  'a meter whose logarithm leaks into the sound': [
    'non_finite',
    'process = _ <: _ * (1 + 0.001 * (abs : log : hbargraph("level", -20, 0)));',
  ],
  'an equal-power fade that is driven past its end': [
    'non_finite',
    'x = 0.5 + 0.6 * os.osc(hslider("rate", 1, 0.1, 5, 0.1)); process = _ <: *(sqrt(1 - x)), *(sqrt(x));',
  ],
  'a switched shaper that takes the arcsine of a hot wave': [
    'non_finite',
    'process = asin(os.osc(110) * 1.4) * 0.3 * checkbox("power");',
  ],
  'a flanger whose feedback is in percent': [
    'runaway',
    'process = + ~ (de.fdelay(512, 200 + 100 * os.osc(0.3)) * hslider("feedback", 12, 0, 100, 1) / 10);',
  ],
  'a Chamberlin filter tuned too high': [
    'runaway',
    'f = 2 * sin(ma.PI * hslider("cutoff", 15000, 100, 18000, 1) / ma.SR); svf(x) = (step ~ (_, _)) : _, ! with { step(l, b) = l2, b + f * (x - l2 - 1.4 * b) with { l2 = l + f * b; }; }; process = svf;',
  ],
  'a reverb with an unscaled Hadamard matrix': [
    'runaway',
    'process = _ <: (si.bus(8) :> par(i, 4, @(1031 + 317 * i) * 0.6)) ~ ro.hadamard(4) :> _;',
  ],
  'a switched echo that feeds on its tone': [
    'runaway',
    'process = os.osc(300) * 0.01 * checkbox("run") : + ~ (@(2400) * 1.3);',
  ],
  'a narrow hum filter of high order': ['precision', 'process = fi.bandpass(4, 45, 55);'],
  'a channel strip with its trim and fader both up': [
    'clipping',
    `process = par(i, 2, *(${db('trim', 12)}) : fi.highpass(2, 40) : *(${db('fader', 6)}));`,
  ],
  'a supersaw that is not scaled': [
    'clipping',
    'process = sum(i, 7, os.sawtooth(freq * (1 + (i - 3) * hslider("detune", 0.004, 0, 0.02, 0.001)))) * env * gain;',
  ],
  'a wah with a high resonance': [
    'clipping',
    'process = fi.resonlp(hslider("pedal", 220, 200, 2000, 1), 20, 1);',
  ],
  'a kit behind a switch whose toms are too loud': [
    'clipping',
    `${kit} process = (tom(90, 41) + tom(130, 45)) * 2.5 * checkbox("power");`,
  ],
  'an octave pedal with no blocker': [
    'dc_offset',
    'process = _ <: _ * 0.5 + abs * hslider("octave", 2, 0, 3, 0.01);',
  ],
  'a pulse-width voice with a thin pulse': [
    'dc_offset',
    'process = ((os.lf_sawpos(freq) < hslider("width", 0.15, 0.05, 0.5, 0.01)) * 2 - 1) * env * 0.3 : fi.lowpass(4, 2000);',
  ],
  'a meter that is added and not attached': [
    'dc_offset',
    `${peak} process = _ <: _ + (peak : hbargraph("peak", 0, 1));`,
  ],
  'a square tremolo with no smoothing': [
    'click',
    'process = os.osc(233) * 0.4 * (1 - hslider("depth", 0.9, 0, 1, 0.01) * os.lf_squarewavepos(3.1)) * checkbox("on");',
  ],
  'an auto-switcher between two sources': [
    'click',
    'process = select2(ba.pulsen(17011, 34022), os.osc(197), os.osc(311)) * 0.4;',
  ],
  'a delay whose time is stepped': [
    'click',
    'process = os.osc(173) * 0.4 : de.delay(2048, 140 * (ba.period(60000) > 30000));',
  ],
  'an organ whose key click gates only one drawbar': [
    'stuck_note',
    'process = (os.osc(freq) * env + os.osc(2 * freq) * hslider("4 foot", 0.5, 0, 1, 0.01)) * 0.3;',
  ],
  'a voice with a latch for a gate': [
    'stuck_note',
    'process = os.triangle(freq) * en.asr(0.01, 1, 0.2, gate : max ~ _) * 0.3;',
  ],
  'a bit crusher that holds every eighth sample': [
    'aliasing',
    'process = ba.downSample(hslider("rate", 6000, 1000, 48000, 1));',
  ],
  'a sync lead made of phasors': [
    'aliasing',
    'process = (2 * ma.frac(os.lf_sawpos(4 * freq) * hslider("sync", 3, 1, 8, 1)) - 1) * env * 0.3;',
  ],
  'a widener that keeps only the side': [
    'phase_cancellation',
    'process = _ <: _, @(300) : - : *(hslider("width", 0.5, 0, 1, 0.01)) <: _, *(-1);',
  ],
  'a balanced line driver': [
    'phase_cancellation',
    `process = os.osc(1000) * ${db('level', -18)} * checkbox("tone") <: _, (0 - _);`,
  ],
};

/** By name: the code of a patch with nothing wrong. */
export const clean = {
  'a test generator with a radio menu and its level off': `process = (os.osc(440), no.pink_noise * 4, os.square(110)) : ba.selectn(3, nentry("wave[style:radio{'sine':0;'pink':1;'square':2}]", 0, 0, 2, 1)) * ${db('level', -120, -120, 0)} * 0.5;`,
  'a metronome with a start switch':
    'process = ba.beat(hslider("bpm", 120, 40, 240, 1)) * checkbox("start") : en.ar(0.002, 0.05) * os.osc(1500) * 0.3;',
  'a drone with eight voices, each switched off':
    'process = sum(i, 8, os.osc(110 * (i + 1)) * (checkbox("h:voices/%i") : si.smoo)) / 10;',
  'a console whose channels must be armed and raised': `process = par(i, 4, vgroup("ch %i", *(checkbox("arm") : si.smoo) : *(${db('fader', -120, -120, 6)}))) :> *(0.25);`,
  'a crossfader that starts on an empty deck':
    'process = 0, os.triangle(220) * 0.3 : si.interpolate(hslider("fade", 0, 0, 1, 0.01) : si.smoo);',
  'a theremin with its hand away':
    'process = os.osc(hslider("pitch", 500, 100, 2000, 1) : si.smoo) * (hslider("hand", 0, 0, 1, 0.01) : si.smoo) ^ 2 * 0.5;',
  'rain with a density of zero':
    'process = no.noise * (abs(no.noises(2, 1)) < hslider("density", 0, 0, 0.01, 0.0001) : si.lag_ud(0, 0.004)) * 0.3;',
  'a looper that passes its input':
    'process = _ <: _ + (*(checkbox("record") : si.smoo) : + ~ (@(47999) * 0.8) : @(48000));',
  'toms and a hat on their usual keys': `${kit} process = (tom(90, 41) + tom(130, 45) + hat(42)) * 0.3;`,
  'a single cowbell on key 56': `${kit} process = (os.square(540) + os.square(800)) * en.ar(0.002, 0.25, on(56)) * 0.2 : fi.bandpass(1, 500, 2500);`,
  'a kit with a master that starts down': `${kit} process = (tom(60, 36) + hat(44)) * hslider("master", 0, 0, 0.5, 0.01);`,
  'a lead that is split above C5':
    'process = os.sawtooth(freq) * env * (freq > 520) * 0.2 : fi.lowpass(2, 3000);',
  'a plucked string with a pick button':
    'process = pm.ks(pm.f2l(196), 0.1, no.noise * en.ar(0.002, 0.004, button("pick")) * 0.2) : fi.dcblocker;',
  'a delay with its time on an input':
    'process(x, ms) = x * 0.5 + de.fdelay(9600, max(1, ms * ma.SR / 1000), x) * 0.4;',
  'a peak filter with three control inputs':
    'process(boost, hz, width, x) = x * 0.5 : fi.peak_eq(boost, hz, width);',
  'an oscillator with its frequency on an input': 'process(hz) = os.osc(hz) * 0.2;',
  'a compressor with its ratio on an input':
    'process(x, ratio) = co.compressor_mono(ratio, -24, 0.01, 0.1, x);',
  'a ring modulator of two inputs':
    'process = * : fi.dcblocker : *(hslider("level", 1, 0, 2, 0.01));',
  'a stereo gate with a key input':
    'process(l, r, k) = l * g, r * g with { g = ef.gate_gain_mono(hslider("threshold", -40, -80, 0, 1), 0.005, 0.05, 0.1, k); };',
  'a de-esser that listens to its own top':
    'process(x) = x * (x : fi.highpass(2, 5000) : co.compression_gain_mono(4, -30, 0.002, 0.05));',
  'a limiter with look-ahead and a meter': `${peak} process = co.limiter_lad_mono(0.005, 0.2, 0.002, 0.05, 0.1) <: attach(_, peak : vbargraph("out", 0, 1));`,
  'a correlation meter with no sound out':
    'mean = si.smooth(0.999); process(l, r) = attach(0, mean(l * r) / max(1e-9, sqrt(mean(l * l) * mean(r * r))) : hbargraph("correlation", -1, 1));',
  'a spectrum analyser that passes its input':
    'process = _ <: attach(_, sum(i, 6, fi.resonbp(100 * 2 ^ i, 4, 1) : an.amp_follower(0.1) : vbargraph("band %i", 0, 1)));',
  'a meter with a slider for its fall and no sound out':
    'process = attach(0, an.amp_follower(hslider("fall", 0.3, 0.05, 2, 0.01)) : hbargraph("level", 0, 1));',
  'a downmix of 5.1 to stereo':
    'process(l, r, c, lfe, ls, rs) = (l + 0.7 * c + 0.7 * ls) * 0.4, (r + 0.7 * c + 0.7 * rs) * 0.4;',
  'a panner round eight speakers':
    'process = sp.spat(8, hslider("angle", 0.1, 0, 1, 0.01), hslider("distance", 0.5, 0, 1, 0.01));',
  'a chorus with a bypass':
    'process = _ <: ba.bypass_fade(480, checkbox("bypass"), par(i, 2, _ <: _ * 0.6 + de.fdelay(2048, 700 + 200 * os.osc(0.4 + 0.1 * i)) * 0.4));',
  'a graphic equaliser of ten bands':
    'process = seq(i, 10, fi.peak_eq_cq(vslider("h:eq/%i", 3 - i, -12, 12, 0.1), 31.25 * 2 ^ i, 1.4));',
  'a freeze reverb that starts unfrozen':
    'process = _ <: _ * 0.7, re.mono_freeverb(select2(checkbox("freeze"), 0.8, 1), 0.5, 0.4, 0) * 0.03 :> _;',
  'a bowed voice with a pedal for sustain':
    'process = os.sawtooth(freq * (1 + 0.004 * os.osc(5.5))) * en.asr(0.15, 1, 0.3, max(gate, hslider("sustain[midi:ctrl 64]", 0, 0, 1, 1))) * gain * 0.2 : fi.lowpass(2, 2500);',
};
