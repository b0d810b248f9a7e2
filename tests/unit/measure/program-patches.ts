/**
 * Model-labelled patches in the styles of published programs: switches, many inputs, sidechains,
 * kits and meters. They were labelled before their first run.
 */

const kit = `key = nentry("key", 60, 0, 127, 1); pad(n) = gate * (key == n);
  drum(hz, s, n) = os.osc(hz) * en.ar(0.002, s, pad(n));`;
const follower = 'level(x) = abs(x) : si.lag_ud(0.005, 0.1);';
const meter = `${follower} vu(i, x) = attach(x, level(x) : max(0.0001) : ba.linear2db : hbargraph("vu %i[unit:dB]", -80, 6));`;

/** By name: the fault that was planted, and the code. */
export const faulty = {
  'a switched source that is subtracted from itself': [
    'silence',
    'src = os.osc(300) * checkbox("on") * hslider("volume", 0, 0, 1, 0.01); process = src <: _, _ : -;',
  ],
  'a kit whose pads compare with an impossible key': [
    'silence',
    `${kit} process = drum(60, 0.2, 136) + drum(200, 0.1, 138) : *(0.4);`,
  ],
  'a mixer whose master is an integer division': [
    'silence',
    'process = par(i, 4, *(vslider("fader %i", 0.5, 0, 1, 0.01) * (1 - checkbox("mute %i")))) :> *(int(1 / 4));',
  ],
  'a metered gain stage that never opens': [
    'silence',
    `${meter} process = vu(0) : *(hslider("gain", 0.5, 0, 1, 0.01) > 2) : vu(1);`,
  ],
  'two switches that exclude each other': [
    'silence',
    'a = checkbox("run"); process = os.triangle(220) * 0.2 * a * (1 - a) * hslider("level", 0.5, 0, 1, 0.1);',
  ],
  'a ducker that divides by its sidechain': [
    'non_finite',
    `${follower} process(l, r, side) = l * g, r * g with { g = 0.05 / level(side); };`,
  ],
  'a stereo shaper with a root on one side': [
    'non_finite',
    'process(l, r) = l * 0.5, sqrt(r) * 0.5;',
  ],
  'a compressor that takes the log of the signed input': [
    'non_finite',
    'process(x) = x * ba.db2linear((hslider("threshold", -20, -60, 0, 1) - 20 * log10(x)) * 0.75 : si.smoo);',
  ],
  'a switched oscillator that is normalised by its own level': [
    'non_finite',
    `${follower} s = os.osc(200) * checkbox("on"); process = 0.2 * s / level(s);`,
  ],
  'a feedback matrix with too much gain': [
    'runaway',
    'process = (si.bus(8) :> par(i, 4, @(701 + 263 * i))) ~ (ro.hadamard(4) : par(i, 4, *(0.6))) :> _, _;',
  ],
  'a cross-fed echo whose paths add past 1': [
    'runaway',
    'fb = hslider("feedback", 0.7, 0, 0.95, 0.01); process = (si.bus(4) :> @(7001), @(9001)) ~ (si.bus(2) <: (+ : *(fb)), (+ : *(fb)));',
  ],
  'a narrow low band in single precision': [
    'precision',
    'process = no.noise * 0.3 : fi.bandpass(2, 90, 130);',
  ],
  'an eight-channel mixer at unity with makeup': [
    'clipping',
    'process = par(i, 8, *(vslider("ch %i[unit:dB]", 0, -70, 6, 0.1) : ba.db2linear)) :> *(2);',
  ],
  'a kit with a hot kick': [
    'clipping',
    `${kit} process = drum(55, 0.4, 36) * 2.5 + drum(190, 0.1, 38) * 0.4;`,
  ],
  'a switched organ with every drawbar out': [
    'clipping',
    'process = sum(i, 9, os.osc(110 * (i + 1)) * vslider("bar %i", 8, 0, 8, 1) / 16) * checkbox("power");',
  ],
  'a limiter followed by its makeup gain': [
    'clipping',
    'process = *(8) : co.limiter_1176_R4_mono : *(ba.db2linear(hslider("makeup", 12, 0, 24, 0.1)));',
  ],
  'a full-scale tone between the samples': [
    'true_peak',
    'process = sin(ma.PI / 2 * (ba.time % 4) + ma.PI / 4) * 1.35 * (1 : si.smoo) * checkbox("test tone");',
  ],
  'a tube stage with its bias left in': [
    'dc_offset',
    'process = ba.bypass1(checkbox("bypass"), +(hslider("bias", 0.3, 0, 1, 0.01)) : ma.tanh);',
  ],
  'an envelope follower wired to the output': [
    'dc_offset',
    `${meter} process = vu(0) <: _ + level * 2;`,
  ],
  'a switched phasor used as a saw': [
    'dc_offset',
    'process = os.lf_sawpos(55) * 0.4 * checkbox("play") : fi.lowpass(2, 2000);',
  ],
  'a sidechain gate with no ramp': [
    'click',
    `${follower} process(side) = os.osc(173) * 0.4 * (level(side) > 0.05);`,
  ],
  'a step sequencer with raw levels': [
    'click',
    'step = int(os.lf_sawpos(0.93) * 4); process = os.osc(241) * ((0.5, 0.1, 0.4, 0) : ba.selectn(4, step)) * checkbox("run");',
  ],
  'a kit whose tom is cut by its pad': ['click', `${kit} process = os.osc(117) * pad(45) * 0.5;`],
  'a synth whose hold switch is inverted': [
    'stuck_note',
    'g = gate : (max ~ *(1 - checkbox("hold"))); process = os.triangle(freq) * en.asr(0.01, 1, 0.2, g) * 0.3;',
  ],
  'a metered voice with a leaking sub': [
    'stuck_note',
    `${meter} process = os.sawtooth(freq) * env * 0.2 + os.osc(freq / 2) * hslider("sub", 0.1, 0, 1, 0.01) : vu(0);`,
  ],
  'a fuzz pedal with a bypass switch': [
    'aliasing',
    'process = ba.bypass1(checkbox("bypass"), *(hslider("fuzz", 60, 1, 100, 1)) : max(-1) : min(1) : *(0.2));',
  ],
  'a stereo wavefolder': ['aliasing', 'process = par(i, 2, *(40) : sin : *(0.2));'],
  'a wave menu that starts on a naive saw': [
    'aliasing',
    `w = nentry("wave[style:menu{'saw':0;'sine':1}]", 0, 0, 1, 1); process = select2(w, os.lf_saw(freq * 4), os.osc(freq * 4)) * env * 0.3;`,
  ],
  'a polarity switch that starts on': [
    'phase_cancellation',
    'process = _, *(1 - 2 * nentry("flip right", 1, 0, 1, 1));',
  ],
  'a mid-side decoder with the mid left out': [
    'phase_cancellation',
    'process(x) = s, 0 - s with { s = (x : fi.highpass(1, 100)) * hslider("width", 1, 0, 2, 0.01); };',
  ],
};

/** Programs that are as their maker meant them, but that do not sound, or not well, as they start. */
export const clean = {
  'a tone behind a power switch and a muted fader':
    'process = os.osc(1000) * checkbox("power") * (vslider("level[unit:dB]", -96, -96, 0, 0.1) : ba.db2linear : si.smoo);',
  'a signal generator with a switch for each wave':
    'process = (os.osc(440) * checkbox("sine") + os.sawtooth(440) * checkbox("saw") + no.noise * checkbox("noise")) * 0.2 * (1 - checkbox("mute"));',
  'a drone behind two switches and a mute':
    'process = os.triangle(82) * 0.3 * checkbox("engine") * checkbox("output") * (1 - checkbox("mute"));',
  'a source menu that starts on off': `process = (0, os.osc(330), no.pink_noise) : ba.selectn(3, nentry("source[style:menu{'off':0;'tone':1;'noise':2}]", 0, 0, 2, 1)) : *(0.3);`,
  'a player that starts muted':
    'process = os.square(110) * 0.2 * (1 - nentry("mute", 1, 0, 1, 1)) : fi.lowpass(2, 1200);',
  'a mixer with every fader down':
    'process = par(i, 4, *(vslider("fader %i", 0, 0, 1, 0.01) : si.smoo) : sp.panner(0.2 + 0.2 * i)) :> par(i, 2, *(vslider("master", 0, 0, 1, 0.01)));',
  'a routing matrix with nothing connected':
    'process = si.bus(3) <: par(o, 3, (par(i, 3, *(checkbox("%i to %o"))) :> _));',
  'a send effect that starts with no send':
    'process = *(hslider("send", 0, 0, 1, 0.01)) : re.mono_freeverb(0.7, 0.5, 0.4, 0) : *(0.1);',
  'a wind model with no breath':
    'process = no.noise * (hslider("breath", 0, 0, 1, 0.01) : si.smoo) : fi.resonbp(700, 20, 0.1);',
  'a gate whose threshold starts at the top':
    'process = ef.gate_mono(hslider("threshold", 0, -80, 0, 1), 0.005, 0.05, 0.05);',
  'a General MIDI kit': `${kit} process = drum(55, 0.3, 36) * 0.6 + no.noise * en.ar(0.001, 0.12, pad(38)) * 0.3 + (no.noise * en.ar(0.001, 0.04, pad(42)) : fi.highpass(2, 7000)) * 0.2;`,
  'a kit that reads its pads from freq':
    'pad(n) = gate * (int(ba.hz2midikey(freq) + 0.5) == n); process = (os.osc(70) * en.ar(0.002, 0.3, pad(41)) + os.osc(100) * en.ar(0.002, 0.25, pad(45))) * gain * 0.5;',
  'a polyphonic kit': `declare options "[midi:on][nvoices:4]"; ${kit} process = (drum(62, 0.3, 35) + drum(800, 0.1, 56)) * 0.4 <: _, _;`,
  'a bass that is split below C3':
    'process = os.sawtooth(freq) * en.adsr(0.005, 0.1, 0.7, 0.1, gate * (freq < 130)) * 0.3 : fi.lowpass(2, 900);',
  'twelve pads on buttons':
    'process = sum(i, 12, os.osc(200 * 2 ^ (i / 12)) * en.ar(0.003, 0.3, button("pad %i[midi:key %i]"))) * 0.3;',
  'a synth behind an on switch':
    'process = os.triangle(freq) * env * gain * 0.3 * checkbox("[0]on") <: _, _;',
  'a filter with inputs for cutoff and Q': 'process(x, cutoff, q) = x : fi.resonlp(cutoff, q, 1);',
  'a stereo filter with its cutoff as the first input':
    'process(hz, l, r) = (l : fi.lowpass(2, hz)), (r : fi.lowpass(2, hz));',
  'an amplifier with a gate input':
    'process(x, trigger) = x * en.asr(0.01, 1, 0.1, trigger > 0.5);',
  'a divider with an input for its ratio': 'process(x, ratio) = x / ratio;',
  'a ducker with a sidechain': `${follower} process(l, r, side) = l * g, r * g with { g = 1 / (1 + 6 * level(side)); };`,
  'a sidechain compressor with a gain meter': `${follower} process(x, side) = x * (min(0, -24 - ba.linear2db(max(0.00001, level(side)))) * 0.75 : hbargraph("reduction", -40, 0) : ba.db2linear);`,
  'a vocoder': 'process = ve.vocoder(8, 0.005, 0.02, 0.5) : *(0.5);',
  'a sixteen-channel mixer':
    'process = par(i, 16, *(vslider("ch %i[unit:dB]", -18, -70, 6, 0.1) : ba.db2linear) : sp.panner(i / 15)) :> _, _;',
  'an encoder for first-order ambisonics':
    'a = hslider("azimuth", 0.6, -3.14, 3.14, 0.01); process = _ <: *(0.707), *(cos(a)), *(sin(a)), *(0);',
  'a stereo meter that passes its input': `${meter} process = vu(0), vu(1);`,
  'a meter bridge with silent outputs': `${meter} process = par(i, 4, attach(0, vu(i)));`,
  'a three-band crossover': 'process = fi.crossover3LR4(200, 2000);',
  'a delay of five seconds': 'process = de.delay(262144, 5 * ma.SR);',
  'an overdrive with antialiasing':
    'process = ba.bypass1(checkbox("bypass"), *(hslider("drive", 4, 1, 20, 0.1)) : aa.arctan : fi.lowpass(1, 5000) : *(0.4));',
};
