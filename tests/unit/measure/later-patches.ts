/** More model-labelled patches, written after the detectors were tuned on those in patches.ts. */
export const faulty = {
  'an envelope with a sustain of 0 and no decay': [
    'silence',
    'process = os.osc(freq) * en.asr(0.01, 0, 0.1, gate);',
  ],
  'a switch that is compared with 2': ['silence', 'process = *(checkbox("enable") == 2);'],
  'a smoothed divisor': [
    'non_finite',
    'process = os.osc(220) * 0.1 / (hslider("size", 1, 0.1, 2, 0.1) * (ba.time > 0) : si.smoo);',
  ],
  'a fractional power of a wave': ['non_finite', 'process = pow(_, 0.7);'],
  'a negative Q': ['runaway', 'process = no.noise * 0.001 : fi.resonlp(500, -80, 1);'],
  'two taps that add past 1': ['runaway', 'process = + ~ (_ <: @(3000) * 0.6 + @(4700) * 0.6);'],
  'an integrator on an offset': ['runaway', 'process = os.osc(200) * 0.1 + 0.00001 : + ~ _;'],
  'a peak filter of 24 dB': ['clipping', 'process = fi.peak_eq(24, 220, 100);'],
  'velocity taken for a gain': [
    'clipping',
    'process = os.osc(freq) * env * hslider("vel", 100, 0, 127, 1) / 60;',
  ],
  'a narrow pulse': ['dc_offset', 'process = os.lf_pulsetrain(110, 0.1) * 0.3;'],
  'a squared signal': ['dc_offset', 'process = os.osc(freq) * env * 0.6 <: *;'],
  'a phase that is reset': ['click', 'process = os.hs_oscsin(143, ba.pulse(13000)) * 0.5;'],
  'a gated effect': ['click', 'process = os.osc(187) * 0.4 * (os.lf_sawpos(2) < 0.37);'],
  'a saw LFO on the level': ['click', 'process = os.osc(451) * os.lf_sawpos(1.7) * 0.5;'],
  'a filtered saw cut by its gate': [
    'click',
    'process = (os.sawtooth(freq) : fi.lowpass(4, 600)) * gate * 0.5;',
  ],
  'a floor under the envelope': ['stuck_note', 'process = os.triangle(freq) * (0.1 + env) * 0.3;'],
  'a gate turned upside down': [
    'stuck_note',
    'process = os.osc(freq) * en.asr(0.01, 1, 0.1, 1 - gate) * 0.3;',
  ],
  'a naive saw at middle C': ['aliasing', 'process = os.lf_saw(freq) * env * 0.3;'],
  'hard sync': [
    'aliasing',
    'process = (os.lf_sawpos(1245) * 2.6 : ma.frac) - 0.46 : *(0.5) : fi.dcblocker;',
  ],
  'a mid turned into a side': [
    'phase_cancellation',
    'process = _, _ <: -, (ro.cross(2) : -) :> +(os.osc(300) * 0.2), +(os.osc(300) * -0.19);',
  ],
};

export const clean = {
  'a marimba': 'process = pm.marimba(freq, 2, 4000, 0.25, 0.3, gate) * 0.2;',
  'a guitar': 'process = pm.guitar(pm.f2l(freq), 0.7, 0.6, gate) * 0.5 : fi.dcblocker;',
  'a clarinet':
    'process = pm.clarinetModel(pm.f2l(freq), en.asr(0.05, 0.8, 0.1, gate), 0.5, 0.5) * 0.3 : fi.dcblocker;',
  'a flute':
    'process = pm.fluteModel(pm.f2l(freq), 0.5, en.asr(0.05, 0.9, 0.1, gate)) * 0.2 : fi.dcblocker;',
  'a djembe': 'process = pm.djembe(90, 0.4, 0.5, 1, button("hit")) * 0.3;',
  'a church bell': 'process = pm.churchBell(1, 6000, 0.5, 1, button("hit")) * 0.3;',
  "the library's kick": 'process = sy.kick(50, 0.05, 0.005, 0.4, 2, button("hit")) * 0.6;',
  "the library's clap": 'process = sy.clap(1200, 0.001, 0.1, button("hit")) * 0.4;',
  "the library's hat": 'process = sy.hat(3170, 12000, 0.005, 0.1, button("hit")) * 0.4;',
  'an FM piano':
    'process = sin(2 * ma.PI * os.lf_sawpos(freq) + os.osc(freq) * en.ar(0.001, 0.8, gate) * 2 + os.osc(freq * 14) * en.ar(0.001, 0.05, gate) * 0.3) * env * 0.3 : fi.dcblocker;',
  'an acid bass':
    's = ba.pulse(9000); process = os.sawtooth(55) : ve.moog_vcf_2bn(0.8, 300 + 2500 * en.ar(0.003, 0.15, s)) * 0.2;',
  'a PWM pad':
    'process = os.pulsetrain(freq, 0.5 + 0.3 * os.osc(0.8)) * en.asr(0.4, 1, 1, gate) * 0.3 : fi.dcblocker;',
  'a voice':
    'process = os.sawtooth(freq * (1 + 0.01 * os.osc(5.5))) <: fi.resonbp(700, 8, 1), fi.resonbp(1150, 10, 0.5) :> *(env * 0.1);',
  rain: 'process = no.sparse_noise(15) * 0.5 : fi.resonbp(2500, 6, 1) + no.noise * 0.003;',
  'a phaser': 'process = _ <: pf.phaser2_stereo(4, 1000, 100, 1.5, 800, 0.5, 1, 0.5, 0);',
  'a flanger': 'process = pf.flanger_mono(512, 100 + 90 * os.osc(0.5), 1, 0.7, 0);',
  'a compressor': 'process = co.compressor_mono(8, -30, 0.001, 0.1) : *(3);',
  'a pitch shifter': 'process = ef.transpose(2048, 512, 7);',
  'a ping-pong echo':
    'process = _ <: _ + (+ ~ (@(24000) * 0.5) : @(12000) * 0.5), _ + (+ ~ (@(24000) * 0.5) : @(24000) * 0.4);',
  'a Haas widener': 'process = os.sawtooth(freq) * env * 0.3 <: _, @(611);',
};
