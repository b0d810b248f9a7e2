// Writes the Faust that plays the tables of one or several recordings.

import { indexOfMax, round } from '../analysis/audio';
import { keyOfHz, nearestNote } from '../analysis/notes';
import { type Model, type Row, centreHz, controlFrames, highestHz, modelRate } from './model';
import { toComment, writeHeader, writeKnob } from './patch-text';
import { runOffset, smoothingS } from './tones';

/** A recording's model, and how hard it was played. All the layers of a patch have the same rows. */
export interface Layer {
  /** For a comment. */
  name: string;
  velocity: number;
  model: Model;
}

/** The level at which a recording that peaks at full scale is played. It leaves room for chords. */
export const defaultVolumeDb = -12;

const kinds = ['partial', 'harmonics', 'noise'] as const;
const tableNames = { partial: 'partials', harmonics: 'overtones', noise: 'noises' };
const tableComments = {
  partial:
    'A sine for each partial: its ratio to the note, its phase, then its level in dB at each time.',
  harmonics: 'High harmonics in runs: the first and the last of each, then their level.',
  noise: 'Bands of noise: the centre of each in Hz, then its level.',
};

const list = (values: (number | string)[]) => `(${values.join(', ')})`;
const lines = (...parts: (string | false | null)[]) =>
  parts.filter((it) => typeof it === 'string').join('\n');

function writeRow(row: Row): string {
  const levels = row.levels.map((db) => String(db).padStart(3)).join(',');
  if (row.kind === 'noise') return `(${String(row.hz).padStart(5)}, ${levels})`;
  if (row.kind === 'harmonics')
    return `(${String(row.first).padStart(3)},${String(row.last).padStart(4)}, ${levels})`;
  return `(${row.ratio.toFixed(4).padStart(7)}, ${row.phase.toFixed(2)}, ${levels})`;
}

/** What the voice needs to have, since some layer needs it. */
function findNeeds(layers: Layer[]) {
  const models = layers.map(({ model }) => model);
  const { rows, noiseQ, isPitched, timesS } = models[0]!;
  return {
    noiseQ,
    isPitched,
    points: timesS.length,
    isHeld: 2 * models.filter(({ isHeld }) => isHeld).length > models.length,
    bends: models.some(({ bendCents }) => bendCents.some(Boolean)),
    hasVibrato: models.some(({ vibrato }) => vibrato),
    kinds: kinds.filter((kind) => rows.some((row) => row.kind === kind)),
  };
}
type Needs = ReturnType<typeof findNeeds>;

/** The definitions that describe one recording, by name. */
function describeLayer(
  { model, velocity }: Layer,
  needs: Needs,
): [name: string, value: string, comment: string][] {
  const { rootHz, timesS, bendCents, vibrato, fadeDbPerS, rows } = model;
  const loudest = rows[indexOfMax(rows.map(({ levels }) => Math.max(...levels)))]!;
  const fields: ([string, string | number, string] | false)[] = [
    [
      'root',
      round(rootHz, 3),
      'The pitch in Hz and the velocity that play the recording as it is.',
    ],
    ['force', velocity, ''],
    [
      'pivot',
      round(Math.max(rootHz / 4, centreHz(loudest, rootHz))),
      'Brightness tilts what lies above this frequency.',
    ],
    ['times', list(timesS), 'The times in seconds to which the columns below belong.'],
    !needs.isHeld && [
      'fade',
      fadeDbPerS || 4,
      'After the last of them, everything falls by this many dB a second.',
    ],
    needs.bends && ['bends', list(bendCents), 'The pitch at each time, in cents.'],
    needs.hasVibrato && [
      'depths',
      list(vibrato?.depthsCents ?? timesS.map(() => 0)),
      'The vibrato: its depth in cents, its rate in Hz, and its phase at the start.',
    ],
    needs.hasVibrato && ['rates', list(vibrato?.ratesHz ?? timesS.map(() => 5.5)), ''],
    needs.hasVibrato && ['swing', vibrato?.phase ?? 0, ''],
    ...needs.kinds.map((kind): [string, string, string] => [
      tableNames[kind],
      `\n${rows
        .filter((row) => row.kind === kind)
        .map((row) => `  ${writeRow(row)}`)
        .join(',\n')}`,
      tableComments[kind],
    ]),
  ];
  return fields.flatMap((field) => (field ? [[field[0], String(field[1]), field[2]]] : []));
}

function writeLayer(layer: Layer, needs: Needs, withComments: boolean): string {
  return describeLayer(layer, needs)
    .map(([name, value, comment]) => {
      const definition = `${name} =${value.startsWith('\n') ? '' : ' '}${value};`;
      const gap = value.startsWith('\n') && withComments ? '\n' : '';
      return comment && withComments ? `${gap}// ${comment}\n${definition}` : definition;
    })
    .join('\n');
}

/** The share of a place among its neighbours, as Faust: 1 on it, and 0 from the next one on. */
function writeShare(variable: string, places: number[], place: number): string[] {
  const sorted = [...new Set(places)].sort((a, b) => a - b);
  const index = sorted.indexOf(place);
  const neighbours = [sorted[index - 1], sorted[index + 1]].filter((it) => it !== undefined);
  return neighbours.map((other) => `near(${variable}, ${place}, ${other})`);
}

function writeBlend(layers: Layer[], needs: Needs): string {
  const keyOf = ({ model }: Layer) => Math.round(keyOfHz(model.rootHz));
  const id = (index: number) => `take${index + 1}`;
  const shares = layers.map((layer) => {
    const sameKey = layers.filter((other) => keyOf(other) === keyOf(layer));
    return [
      ...writeShare('key', layers.map(keyOf), keyOf(layer)),
      ...writeShare(
        'gain',
        sameKey.map(({ velocity }) => velocity),
        layer.velocity,
      ),
    ].join(' * ');
  });
  const blended = describeLayer(layers[0]!, needs).map(([name]) => {
    const mixed = `blend(${layers.map((_, i) => `${id(i)}.${name}`).join(', ')})`;
    if (name !== 'root') return `${name} = ${mixed};`;
    return `root = exp(blend(${layers.map((_, i) => `log(${id(i)}.root)`).join(', ')}));`;
  });
  const parameters = layers.map((_, i) => `x${i + 1}`);
  return lines(
    ...layers.map((layer, i) =>
      lines(
        `// ${toComment(layer.name)}`,
        `${id(i)} = environment {`,
        writeLayer(layer, needs, i === 0).replace(/^(?=.)/gm, '  '),
        '};\n',
      ),
    ),
    '// A note is a blend of the recordings nearest to it in pitch and in velocity.',
    'key = ba.hz2midikey(freq);',
    'near(x, here, next) = (x - next) / (here - next) : max(0) : min(1);',
    `blend(${parameters.join(', ')}) =`,
    `${shares.map((share, i) => `  scale(${parameters[i]!}, ${share})`).join(',\n')}\n  :> si.bus(outputs(x1))`,
    'with { scale(x, share) = x : par(i, outputs(x), *(share)); };\n',
    ...blended,
  );
}

function writeKnobs({ model }: Layer, needs: Needs): string {
  const knobs: ([string, string, number[]] | false)[] = [
    ['attack', 'Attack[unit:s][scale:log]', [0.001, 0.001, 4, 0.001]],
    ['decay', 'Decay[scale:log][tooltip:Stretches the envelope]', [1, 0.1, 10, 0.01]],
    ['release', 'Release[unit:s][scale:log]', [round(model.releaseS, 2), 0.02, 10, 0.01]],
    ['brightness', 'Brightness[unit:dB/oct]', [0, -12, 6, 0.1]],
    needs.kinds.includes('noise') && ['noise', 'Noise', [1, 0, 2, 0.01]],
    needs.hasVibrato && ['vibrato', 'Vibrato', [1, 0, 3, 0.01]],
    ['volume', 'Volume[unit:dB]', [defaultVolumeDb, -40, 6, 0.1]],
  ];
  return knobs
    .filter((knob) => knob !== false)
    .map(([name, label, range], place) => writeKnob(name, place, label, range))
    .join('\n');
}

function writeVoice(needs: Needs): string {
  const { isHeld, isPitched, bends, hasVibrato, points, noiseQ } = needs;
  const has = (kind: Row['kind']) => needs.kinds.includes(kind);
  const cents = [bends && 'follow(bends)', hasVibrato && 'wobble'].filter(Boolean).join(' + ');
  const players = {
    partial: 'play(partials, partial)',
    harmonics: 'play(overtones, run)',
    noise: 'noise * hiss',
  };
  return lines(
    `points = ${points};`,
    `top = min(${highestHz}, 0.45 * ma.SR);`,
    "onset = gate > gate';",
    'samples = (+(1) : *(1 - onset)) ~ _;',
    isHeld || !isPitched
      ? 'age = samples / ma.SR / decay;'
      : '// High notes die sooner.\nage = samples / ma.SR / decay * (freq / root) ^ 0.3;',
    `\n// Levels and pitch are worked out only ${modelRate / controlFrames} times a second, which saves most of their cost.`,
    `slow = ba.sAndH(samples % int(ma.SR / ${modelRate / controlFrames}) == 0);`,
    'time(i) = times : ba.selector(i, points);',
    'column = sum(i, points - 1, (age - time(i)) / (time(i + 1) - time(i)) : max(0) : min(1)) : slow;',
    'follow(row) = row : par(i, points, *(max(0, 1 - abs(column - i)))) :> _;',
    '\n// A softer note is also darker.',
    'tilt(hz) = (brightness + 5 * (gain - force)) * max(0, log(hz * root / freq / pivot) / log(2));',
    !isHeld && 'fading = fade * max(0, age - time(points - 1));',
    `level(hz) = follow(si.bus(points)) + tilt(hz)${isHeld ? '' : ' - fading'} : ba.db2linear * (hz < top)`,
    `  : slow : si.smooth(ba.tau2pole(${smoothingS}));\n`,
    'phasor(hz) = (+(hz / ma.SR) : ma.frac : *(1 - onset)) ~ _;',
    'sine(phase) = rdtable(16384, os.sinwaveform(16384), int(phase * 16384) & 16383);',
    hasVibrato && 'wobble = vibrato * follow(depths) * sine(phasor(follow(rates) : slow) + swing);',
    cents ? `pitch = freq * 2 ^ ((${cents}) / 1200) : slow;` : 'pitch = freq;',
    has('partial') &&
      'partial(ratio, phase) = level(freq * ratio) * sine(phasor(pitch * ratio) + phase);',
    has('harmonics') &&
      lines(
        '// The sum of a run of harmonics has a closed form.',
        'run(from, to) = level(freq * first) * sine((first + (count - 1) / 2) * turn)',
        '  * sin(count * angle) / sin(angle)',
        'with {',
        '  first = rint(from);',
        '  count = min(rint(to), floor(top / freq)) - first + 1 : max(0);',
        `  turn = ma.frac(phasor(pitch) + ma.frac(first * ${runOffset})) - 0.5;`,
        '  angle = ma.PI * max(abs(turn), 1e-6);',
        '};',
      ),
    has('noise') &&
      lines(
        'band(white, centre) = level(hz) * (white * sqrt(ma.SR / hz) : filter : filter)',
        `with { hz = centre * freq / root; filter = fi.svf.bp(min(hz, top), ${noiseQ}) / ${noiseQ}; };`,
        'hiss = noises : par(i, bands, band(no.noises(bands, i))) :> _',
        'with { bands = outputs(noises) / (points + 1); };',
      ),
    (has('partial') || has('harmonics')) &&
      'play(table, row) = table : par(i, outputs(table) / inputs(row), row) :> _;',
    '',
    `process = (${needs.kinds.map((kind) => players[kind]).join(' + ')})`,
    '  * en.asre(attack, 1, release, gate) * gain / 0.8 * ba.db2linear(volume);',
  );
}

/** A whole patch. Its text depends on nothing but the layers. */
export function writePartialsCode(layers: Layer[]): string {
  const needs = findNeeds(layers);
  const [first] = layers as [Layer];
  const { isPitched, rootHz } = first.model;
  const isOne = layers.length === 1;
  const single = isPitched
    ? `The recording is a ${needs.isHeld ? 'held' : 'struck'} ${nearestNote(rootHz).note}.`
    : 'It sounds as recorded on middle C.';
  const comments = [
    isOne ? single : 'It follows pitch and velocity between them.',
    'Each row of a table is one source of sound.',
  ];
  return lines(
    writeHeader(isOne ? first.name : `${layers.length} recordings`, comments, rootHz),
    writeKnobs(first, needs),
    '',
    isOne ? writeLayer(first, needs, true) : writeBlend(layers, needs),
    '',
    writeVoice(needs),
    '',
  );
}
