/** A patch whose settings are to be found again from their sound. */
export interface Subject {
  name: string;
  code: string;
  /** How it is played: by a note, by its button `hit`, or by noise at its input. */
  played: 'note' | 'hit' | 'noise';
  /** The control that sets its pitch, where no note does. */
  pitch?: string;
}

const lin = (name: string, init: number, low: number, high: number) =>
  `${name} = hslider("${name}", ${init}, ${low}, ${high}, ${(high - low) / 1000});`;
const log = (name: string, init: number, low: number, high: number) =>
  `${name} = hslider("${name}[scale:log]", ${init}, ${low}, ${high}, ${low / 1000});`;
const steps = (name: string, init: number, low: number, high: number) =>
  `${name} = hslider("${name}", ${init}, ${low}, ${high}, 1);`;

const triggers = {
  note: 'freq = hslider("freq", 220, 20, 4000, 0.01); gate = button("gate");',
  hit: 'hit = button("hit"); strike = ba.impulsify(hit); fall(t) = strike : + ~ *(exp(-6.9 / (t * ma.SR)));',
  noise: '',
};

const subject = (
  name: string,
  played: Subject['played'],
  lines: string[],
  pitch?: string,
): Subject => ({
  name,
  played,
  pitch,
  code: ['import("stdfaust.lib");', triggers[played], ...lines].join('\n'),
});

const adsr = [
  log('attack', 0.01, 0.002, 0.12),
  log('decay', 0.1, 0.02, 0.25),
  lin('sustain', 0.7, 0.1, 1),
  log('release', 0.1, 0.02, 0.3),
  'envelope = en.adsr(attack, decay, sustain, release, gate);',
];
const level = log('level', 0.2, 0.03, 0.4);
const partials = (count: number) => Array.from({ length: count }, (_, k) => `h${k + 1}`);
const additive = (count: number) => [
  ...partials(count).map((name, k) => log(name, k === 0 ? 0.1 : 0.02, 0.005, 0.2)),
  `tone = ${partials(count)
    .map((name, k) => `${name} * os.osc(${k + 1} * freq)`)
    .join(' + ')};`,
];

export const subjects: Subject[] = [
  subject('Filtered saw', 'note', [
    log('cutoff', 2000, 200, 8000),
    log('q', 1, 0.6, 8),
    log('release', 0.1, 0.02, 0.3),
    level,
    'process = os.sawtooth(freq) : fi.resonlp(cutoff, q, level) * en.asr(0.005, 1, release, gate);',
  ]),
  subject('Subtractive, with a filter envelope', 'note', [
    ...adsr,
    log('cutoff', 800, 150, 2500),
    log('q', 1, 0.6, 6),
    lin('sweep', 1, 0, 3),
    lin('square', 0, 0, 1),
    level,
    'source = os.sawtooth(freq) * (1 - square) + os.square(freq) * square;',
    'process = source : fi.svf.lp(cutoff * (1 + sweep * envelope), q) * envelope * level;',
  ]),
  subject('Subtractive, two oscillators and a sub', 'note', [
    ...adsr,
    lin('detune', 0.004, 0, 0.015),
    lin('second', 0.5, 0, 1),
    lin('sub', 0.1, 0, 1),
    log('cutoff', 2000, 300, 8000),
    log('q', 1, 0.6, 5),
    log('lowcut', 40, 30, 800),
    log('drive', 1, 0.5, 6),
    level,
    'source = os.sawtooth(freq) + second * os.sawtooth(freq * (1 + detune)) + sub * os.osc(freq / 2);',
    'soft(x) = x / (1 + abs(x));',
    'process = source : fi.resonlp(cutoff, q, drive) : soft : fi.highpass(1, lowcut) * envelope * level;',
  ]),
  subject(
    'Vowel',
    'hit',
    [
      log('pitch', 120, 80, 320),
      log('f1', 500, 250, 900),
      log('f2', 1500, 950, 2500),
      log('q', 8, 3, 16),
      log('upper', 0.5, 0.1, 1),
      level,
      'process = os.sawtooth(pitch) <: fi.resonbp(f1, q, 1), fi.resonbp(f2, q, upper) :> *(level / 4 * en.asr(0.02, 1, 0.05, hit));',
    ],
    'pitch',
  ),
  subject('FM, two operators', 'note', [
    steps('ratio', 1, 1, 7),
    lin('index', 1, 0.2, 5),
    log('bite', 0.2, 0.05, 1),
    log('attack', 0.01, 0.002, 0.12),
    log('release', 0.1, 0.02, 0.3),
    level,
    'depth = index * (0.3 + 0.7 * en.ar(0.002, bite, gate));',
    'process = os.osc(freq * (1 + ratio * depth * os.osc(freq * ratio))) * en.asr(attack, 1, release, gate) * level;',
  ]),
  subject('FM, three operators', 'note', [
    ...adsr,
    steps('ratio1', 1, 1, 4),
    lin('index1', 1, 0.2, 3),
    steps('ratio2', 3, 2, 9),
    lin('index2', 0.5, 0.1, 2),
    log('bite', 0.2, 0.05, 0.6),
    level,
    'operator(ratio, index) = ratio * index * os.osc(freq * ratio);',
    'bend = operator(ratio1, index1) + operator(ratio2, index2 * en.ar(0.002, bite, gate));',
    'process = os.osc(freq * (1 + bend)) * envelope * level;',
  ]),
  subject(
    'FM bell',
    'hit',
    [
      log('pitch', 440, 150, 1000),
      lin('ratio', 1.4, 1.1, 3.9),
      lin('index', 2, 0.5, 4),
      log('bite', 1, 0.3, 3),
      log('ring', 1, 0.4, 3),
      level,
      'process = os.osc(pitch * (1 + ratio * index * fall(bite) * os.osc(pitch * ratio))) * fall(ring) * level;',
    ],
    'pitch',
  ),
  subject('Additive, six harmonics', 'note', [
    ...additive(6),
    log('attack', 0.01, 0.002, 0.12),
    log('release', 0.1, 0.02, 0.3),
    'process = tone * en.asr(attack, 1, release, gate);',
  ]),
  subject('Additive, twelve harmonics', 'note', [
    ...additive(12),
    ...adsr,
    'process = tone * envelope;',
  ]),
  subject(
    'Kick drum',
    'hit',
    [
      log('pitch', 55, 40, 120),
      lin('sweep', 2, 0.5, 5),
      log('drop', 0.1, 0.03, 0.3),
      log('ring', 0.5, 0.2, 1.2),
      log('drive', 1, 0.5, 8),
      level,
      'soft(x) = x / (1 + abs(x));',
      'process = os.hs_oscsin(pitch * (1 + sweep * fall(drop)), strike) * fall(ring) * drive : soft * level;',
    ],
    'pitch',
  ),
  subject(
    'Snare drum',
    'hit',
    [
      log('pitch', 180, 120, 350),
      log('body', 0.2, 0.08, 0.6),
      log('overtone', 0.4, 0.1, 1),
      log('snares', 0.5, 0.1, 1.5),
      log('rattle', 0.25, 0.1, 0.7),
      log('colour', 3000, 1000, 8000),
      log('q', 1, 0.5, 4),
      level,
      'head = (os.hs_oscsin(pitch, strike) + overtone * os.hs_oscsin(1.59 * pitch, strike)) * fall(body);',
      'process = (head + (no.noise : fi.resonbp(colour, q, snares / q)) * fall(rattle)) * level;',
    ],
    'pitch',
  ),
  subject(
    'Plucked string',
    'hit',
    [
      log('length', 0.8, 0.3, 2),
      lin('damping', 0.3, 0.05, 0.7),
      lin('hold', 0.98, 0.93, 0.999),
      lin('place', 0.2, 0.08, 0.5),
      log('pick', 3000, 600, 8000),
      level,
      'period = ma.SR * length / 170;',
      'pluck = strike : fi.lowpass(1, pick) <: _ - de.fdelay(1024, place * period);',
      'process = pluck : + ~ (de.fdelay4(1024, period - 1) : si.smooth(damping) * hold) : *(4 * level);',
    ],
    'length',
  ),
  subject('Equaliser, five bands', 'noise', [
    lin('low', 0, -12, 12),
    lin('high', 0, -12, 12),
    ...[
      [150, 600],
      [600, 2000],
      [2000, 6000],
    ].flatMap(([from, to], i) => [
      lin(`gain${i + 1}`, 0, -15, 15),
      log(`hz${i + 1}`, Math.round(Math.sqrt(from * to)), from, to),
      log(`q${i + 1}`, 1, 0.5, 4),
    ]),
    'process = fi.svf.ls(150, 0.7, low) : fi.svf.bell(hz1, q1, gain1) : fi.svf.bell(hz2, q2, gain2) : fi.svf.bell(hz3, q3, gain3) : fi.svf.hs(7000, 0.7, high);',
  ]),
];

export const subjectNamed = (name: string) => subjects.find((it) => it.name === name)!;
