// Four small synths, whose controls a search fits to a recording.

import { clamp, round } from '../analysis/audio';
import type { SoundProfile } from '../analysis/profile';
import { type Model, type Row, centreHz } from './model';
import { writeHeader, writeKnob } from './patch-text';

/** A control: its name in the code, its label, and its default, least and most. */
type Knob = [name: string, label: string, init: number, min: number, max: number, step?: number];

/** What the analysis suggests for the controls. */
interface Hints {
  attackS: number;
  /** The time to fall by 60 dB. */
  decayS: number;
  sustain: number;
  releaseS: number;
  centroidHz: number;
  rootHz: number;
  /** The loudest partial, and how far above it the pitch starts. */
  toneHz: number;
  glideOctaves: number;
}

interface Synth {
  description: string;
  suits: (model: Model) => boolean;
  knobs: (hints: Hints) => Knob[];
  voice: string;
}

const seconds = '[unit:s][scale:log]';

const envelopeKnobs = ({ attackS, decayS, sustain, releaseS }: Hints): Knob[] => [
  ['attack', `Attack${seconds}`, attackS, 0.001, 4],
  ['decay', `Decay${seconds}`, decayS, 0.02, 20],
  ['sustain', 'Sustain', sustain, 0, 1],
  ['release', `Release${seconds}`, releaseS, 0.02, 10],
];

const envelope = 'envelope = en.adsre(attack, decay, sustain, release, gate);';
/** From 1 at the start of a note down by 60 dB in `time`. */
const fall = `onset = gate > gate';
fall(time) = (*(ba.tau2pole(time / 6.91)) : max(onset)) ~ _;`;

export const synths = {
  subtractive: {
    description: 'a subtractive synth: two oscillators through a low-pass that an envelope closes',
    suits: ({ isPitched }) => isPitched,
    knobs: (hints) => [
      ['shape', 'Saw to square', 0.1, 0, 1],
      ['detune', 'Detune[unit:cent]', 0, 0, 30],
      [
        'brightness',
        'Brightness[scale:log][tooltip:The cutoff, in harmonics]',
        (1.5 * hints.centroidHz) / hints.rootHz,
        0.5,
        200,
      ],
      ['resonance', 'Resonance[scale:log]', 0.8, 0.5, 12],
      ['slope', 'Slope[tooltip:From 12 to 24 dB an octave]', 0.5, 0, 1],
      ['sweep', 'Sweep[unit:oct]', 1, 0, 6],
      ['sweepTime', `Sweep time${seconds}`, 0.8, 0.03, 10],
      ...envelopeKnobs(hints),
    ],
    voice: `${fall}
${envelope}

wave(hz) = os.sawtooth(hz) * (1 - shape) + os.square(hz) * shape;
oscillators = (wave(freq * 2 ^ (detune / 2400)) + wave(freq / 2 ^ (detune / 2400))) / 2;
cutoff = freq * brightness * 2 ^ (sweep * fall(sweepTime) + 2 * (gain - force)) : min(17000);
filter = fi.svf.lp(cutoff, resonance) <: *(1 - slope) + fi.svf.lp(cutoff, 0.707) * slope;

voice = oscillators : filter * envelope;`,
  },

  fm: {
    description: 'an FM synth: one sine that bends the phase of another',
    suits: ({ isPitched }) => isPitched,
    knobs: (hints) => [
      ['ratio', 'Ratio', 1, 0.5, 8, 0.5],
      ['stretch', 'Stretch[tooltip:Added to the ratio, for bells]', 0, -0.25, 0.25, 0.005],
      [
        'brightness',
        'Brightness[tooltip:The index of modulation]',
        hints.centroidHz / hints.rootHz,
        0,
        12,
      ],
      ['fade', `Brightness decay${seconds}`, 2, 0.05, 30],
      ['rest', 'Brightness sustain', 0.3, 0, 1],
      ...envelopeKnobs(hints),
    ],
    voice: `${fall}
${envelope}

sine(hz, shift) = sin(2 * ma.PI * ((+(hz / ma.SR) : ma.frac : *(1 - onset)) ~ _) + shift);
modulatorHz = freq * (ratio + stretch);
// High notes get a lower index, so that their sidebands stay in the audible range.
index = brightness * gain / force * (rest + (1 - rest) * fall(fade))
  : min((18000 - freq) / modulatorHz - 3) : max(0);

voice = sine(freq, index * sine(modulatorHz, 0)) * envelope : fi.dcblockerat(8);`,
  },

  string: {
    description:
      'a plucked string: one period of a wave, which circles through a delay that dulls it',
    suits: ({ isPitched, isHeld }) => isPitched && !isHeld,
    knobs: ({ decayS, centroidHz, rootHz }) => [
      ['position', 'Pluck position', 0.2, 0.03, 0.5],
      [
        'brightness',
        'Brightness[scale:log][tooltip:Of the pluck, in harmonics]',
        centroidHz / rootHz,
        0.5,
        60,
      ],
      ['damping', 'Damping[scale:log]', 0.1, 0.002, 1],
      ['decay', `Decay${seconds}`, decayS, 0.1, 30],
      ['release', `Release${seconds}`, 0.3, 0.02, 10],
    ],
    voice: `period = ma.SR / freq;
phase = ((+(1) : *(gate <= gate')) ~ _) / period;
pluck = gate * (phase < 1) * ((phase < position) - position)
  : fi.lowpass(1, freq * brightness * 4 ^ (gain - force) : min(17000));

// This low-pass delays every frequency alike, so the string stays in tune.
reach = max(1, int(ma.SR / 44000));
dull(x) = x @ reach * (1 - damping / 2) + (x + x @ (2 * reach)) * damping / 4;
loss = 0.001 ^ (1 / (freq * select2(gate, min(release, decay), decay)));
loop = de.fdelay4(16384, max(2, period - 1 - reach)) : dull * loss;

voice = pluck : + ~ loop : fi.dcblockerat(8);`,
  },

  drum: {
    description: 'a drum: a sine whose pitch falls, and a burst of filtered noise',
    suits: ({ isPitched }) => !isPitched,
    knobs: ({ toneHz, glideOctaves, decayS, centroidHz }) => [
      ['tune', 'Tune[unit:Hz][scale:log]', toneHz, 20, 2000],
      ['sweep', 'Sweep[unit:oct]', glideOctaves, 0, 5],
      ['sweepTime', `Sweep time${seconds}`, 0.15, 0.01, 3],
      ['decay', `Decay${seconds}`, decayS, 0.02, 8],
      ['tone', 'Tone[unit:dB]', -6, -60, 0],
      ['noise', 'Noise[unit:dB]', -20, -80, 6],
      ['brightness', 'Brightness[unit:Hz][scale:log]', centroidHz, 100, 14000],
      ['focus', 'Noise focus[scale:log]', 0.7, 0.2, 8],
      ['noiseDecay', `Noise decay${seconds}`, decayS, 0.01, 8],
    ],
    voice: `${fall}

shift = freq / 261.63;
hz = tune * shift * 2 ^ (sweep * fall(sweepTime)) : min(17000);
body = sin(2 * ma.PI * ((+(hz / ma.SR) : ma.frac : *(1 - onset)) ~ _)) * fall(decay);
centre = brightness * shift * 2 ^ (gain - force) : min(17000);
burst = no.noise * sqrt(ma.SR / 48000) : fi.svf.bp(centre, focus) / focus * fall(noiseDecay);

voice = body * ba.db2linear(tone) + burst * ba.db2linear(noise);`,
  },
} satisfies Record<string, Synth>;

export type SynthName = keyof typeof synths;

/** The synths that could play this kind of note. */
export const findSuitable = (model: Model): SynthName[] =>
  (Object.keys(synths) as SynthName[]).filter((name) => synths[name].suits(model));

/** Whether a synth has a chance to come as close as the table: harmonics with little noise, or a drum with few modes. */
export function looksSynthetic({ rows, timesS, isPitched, vibrato }: Model): boolean {
  // Any attack has some noise.
  const topDb = ({ levels }: Row) => Math.max(...levels.filter((_, i) => timesS[i]! > 0.03));
  const loudestDb = Math.max(...rows.map(topDb));
  const within = (db: number) => rows.filter((row) => topDb(row) > loudestDb - db);
  if (!isPitched) return within(15).filter(({ kind }) => kind === 'partial').length <= 2;
  const isHarmonic = (row: Row) =>
    row.kind === 'partial'
      ? Math.abs(row.ratio / Math.round(row.ratio) - 1) < 0.006
      : row.kind === 'harmonics';
  return !vibrato && within(40).every(isHarmonic);
}

/** Starting values, from the table and the profile of the same note. */
export function findHints(model: Model, { report, fallMs }: SoundProfile): Hints {
  const tones = model.rows.filter(({ kind }) => kind === 'partial');
  const [loudest] = tones.sort((a, b) => Math.max(...b.levels) - Math.max(...a.levels));
  return {
    attackS: (3 * (report.envelope.attackMs ?? 5)) / 1000,
    decayS: (6 * (fallMs ?? 2000)) / 1000,
    sustain: model.isHeld ? 0.8 : 0,
    releaseS: model.releaseS,
    centroidHz: report.centroidHz,
    rootHz: model.rootHz,
    toneHz: loudest ? centreHz(loudest, model.rootHz) : 180,
    glideOctaves: model.bendCents[0]! / 1200,
  };
}

/** A synth, set to play one recording. */
export interface SynthPatch {
  synth: SynthName;
  name: string;
  velocity: number;
  hints: Hints;
  /** By the start of a control's label. Those that are missing have the hints' values. */
  values: Record<string, number>;
}

/** The patch's text, with the values as its defaults. */
export function writeSynthCode({ synth, name, velocity, hints, values }: SynthPatch): string {
  const { description, knobs, voice }: Synth = synths[synth];
  const all: Knob[] = [...knobs(hints), ['volume', 'Volume[unit:dB]', -12, -40, 6, 0.1]];
  const lines = all.map(([id, label, init, min, max, step = 0.001], place) => {
    const value = values[label.replace(/\[.*/, '')] ?? clamp(init, min, max);
    return writeKnob(id, place, label, [round(Number(value.toPrecision(4)), 3), min, max, step]);
  });
  return `${writeHeader(name, [`It is ${description}.`], hints.rootHz)}
${lines.join('\n')}

// The velocity at which it sounds as recorded.
force = ${velocity};
${voice}

process = voice * gain / 0.8 * ba.db2linear(volume);
`;
}
