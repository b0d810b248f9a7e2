// The shape of a song's data, with its defaults. check.ts judges what the values mean.
import { z } from 'zod';
import { limits } from '../../contract/limits';
import { playStyle, songNumbers } from '../../contract/tools/song-edits';
import { parseNoteName } from './harmony';
import { quote, suggest, type Problem } from './problem';
import { songFormat, type Song } from './song';

const { bpm, swing, bars, octave, level, pan, share, loudness } = songNumbers;

/** A message and its hint, as one of zod's messages. */
const withHint = (message: string, hint: string) => `${message}\n${hint}`;

/** A map with these fields. An unknown one is told the nearest. */
const fields = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.strictObject(shape, {
    error(issue) {
      if (issue.code !== 'unrecognized_keys') return undefined;
      const [key = ''] = issue.keys;
      const isOfMix = 'mix' in shape && /^(level|pan|mute|solo|duck|sends)$/.test(key);
      return withHint(
        `${quote(key)} is not a field here.`,
        isOfMix ? `Write mix: { ${key}: … }.` : suggest(key, Object.keys(shape), 'fields'),
      );
    },
  });

/** The same, which may also be written as a list of the values in their order. */
const row = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.preprocess((given) => {
    const keys = Object.keys(shape);
    if (!Array.isArray(given) || given.length > keys.length) return given;
    return Object.fromEntries(given.map((value, at) => [keys[at]!, value]));
  }, fields(shape));

/** YAML reads a name such as 808 as a number. */
const name = z.preprocess((it) => (typeof it === 'number' ? String(it) : it), z.string().min(1));
const byName = <Value extends z.ZodType>(value: Value) => z.record(z.string(), value);

const note = z.preprocess(
  (it) => (typeof it === 'string' ? (parseNoteName(it) ?? it) : it),
  z
    .int({ error: withHint('This is not a note.', 'Give a MIDI number, or a name: 60 is C4.') })
    .min(0)
    .max(127),
);
const beat = z.number().min(0);
const beats = z.number().positive();

const part = {
  steps: byName(name).optional(),
  notes: z
    .array(row({ beat, note, beats: beats.default(1), velocity: share.default(0.8) }))
    .optional(),
  pedal: z.array(row({ beat, beats })).optional(),
  bars: bars.optional(),
  play: playStyle.optional(),
  octave: octave.optional(),
  rhythm: name.optional(),
};

const settings = { preset: name.optional(), params: byName(z.number()).optional() };

const effect = z.union([z.string().min(1), fields({ patch: name, ...settings })], {
  error: withHint(
    'This is not an effect.',
    'Give its patch, or { patch: echo.dsp, preset: Long, params: { Mix: 20 } }.',
  ),
});
const effects = z.array(effect).max(limits.songEffects).default([]);

const fader = { level: level.default(0), pan: pan.default(0), mute: z.boolean().default(false) };

const track = fields({
  patch: name.optional(),
  sound: name.optional(),
  root: note.optional(),
  ...settings,
  voices: z.int().min(0).max(limits.voices).optional(),
  ...part,
  effects,
  automation: byName(z.array(row({ bar: beat, value: z.number() })).min(1)).optional(),
  mix: fields({
    ...fader,
    solo: z.boolean().default(false),
    duck: share.default(0),
    sends: byName(level).default({}),
  }).prefault({}),
});

const section = fields({
  name,
  bars: bars.default(4),
  layers: z.array(name).optional(),
  progression: z.array(name).optional(),
  parts: byName(fields(part)).optional(),
});

const song = fields({
  format: z.int().min(1).default(songFormat),
  tempo: bpm.default(120),
  tempoChanges: z.array(row({ beat, bpm })).default([]),
  meter: z.union([z.number(), z.string()]).default(4),
  key: name.default('C major'),
  swing: swing.default(0),
  progression: z.array(name).default([]),
  tracks: byName(track).default({}),
  buses: byName(fields({ ...settings, effects, mix: fields(fader).prefault({}) })).default({}),
  master: fields({ level: fader.level, effects, loudness: loudness.optional() }).prefault({}),
  sections: z.array(section).prefault([{ name: 'main' }]),
});

const kinds: Record<string, [wanted: string, hint: string]> = {
  number: ['a number', 'Write it bare, with no unit or quotes.'],
  int: ['a whole number', 'Round it.'],
  boolean: ['true or false', 'Write true or false.'],
  string: ['a text', 'Write a name or a pattern, in quotes if it holds signs such as | or #.'],
  array: ['a list', 'Write it in square brackets: [a, b].'],
  object: ['a map', 'Write name: value pairs, indented under it or in { braces }.'],
};

function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  const { input } = issue;
  const shown = typeof input === 'number' || typeof input === 'boolean' ? String(input) : 'This';
  const said = typeof input === 'string' ? quote(input) : shown;
  switch (issue.code) {
    case 'invalid_type': {
      const [wanted, hint] = kinds[issue.expected] ?? kinds.object!;
      if (input === undefined) return withHint('This is missing.', `Give ${wanted}.`);
      return withHint(`${said} is not ${wanted}.`, hint);
    }
    case 'too_small':
      if (issue.origin !== 'number') return withHint('This is empty.', 'Fill it in, or remove it.');
      return withHint(
        `${said} is too low.`,
        `It must be ${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}.`,
      );
    case 'too_big':
      if (issue.origin === 'array')
        return withHint('This list is too long.', `The limit is ${issue.maximum}.`);
      return withHint(`${said} is too high.`, `It must be at most ${issue.maximum}.`);
    case 'invalid_value': {
      const hint = suggest(said.replaceAll('"', ''), issue.values.map(String), 'choices');
      return withHint(`${said} is not one of the choices.`, hint);
    }
    default:
      return undefined;
  }
}

/** Plain data as a song with its defaults, or what is wrong with its shape. */
export function shapeSong(data: unknown): Song | Problem[] {
  const parsed = song.safeParse(data, { error: wordIssue });
  if (parsed.success) return parsed.data;
  return parsed.error.issues.map((issue) => {
    const [message = '', hint = 'docs/reference/songs.md has the format.'] =
      issue.message.split('\n');
    const unknownKey = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
    return { place: [...(issue.path as Problem['place']), ...unknownKey], message, hint };
  });
}
