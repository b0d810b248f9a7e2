// The edits of a song. Each is a command, and a function of `run_script` with the same arguments.
import { z } from 'zod';
import { params } from './fields';

const name = z.string().min(1);
const note = z.int().min(0).max(127);
const effects = z
  .array(name)
  .optional()
  .describe('Effect patches that it passes through, in order.');
const section = name.optional().describe('For that section only.');
const layers = z.array(name).optional();

/** The ranges of a song's numbers, for its file and its edits alike. */
export const songNumbers = {
  bpm: z.number().min(20).max(400),
  swing: z.number().min(0).max(0.9),
  bars: z.int().min(1),
  octave: z.int().min(0).max(8),
  level: z.number().min(-120).max(24),
  pan: z.number().min(-1).max(1),
  share: z.number().min(0).max(1),
  loudness: z.number().min(-40).max(-5),
  note,
};
const { bpm, swing, bars, octave, level, pan, share, loudness } = songNumbers;

export const playStyle = z.enum(['chords', 'roots', 'arpeggio']);

const instrument = {
  track: name,
  patch: name.optional().describe('For a new track: yours, or a bundled example.'),
  sound: name.optional().describe('Or a sound from list_files.'),
};

export const songEdits = {
  set_tempo: z.strictObject({ bpm }),
  set_key: z.strictObject({ key: name }),
  set_swing: z.strictObject({ amount: swing }),
  set_meter: z.strictObject({ meter: z.union([z.number(), z.string()]) }),
  set_progression: z.strictObject({ chords: z.array(name), section }),
  set_part: z.strictObject({
    ...instrument,
    preset: z.string().optional().describe('"" for none.'),
    params: params.optional().describe('Control values for this track.'),
    effects,
    notes: z
      .array(
        z.strictObject({
          beat: z.number().min(0),
          note,
          beats: z.number().positive().optional(),
          velocity: share.optional(),
        }),
      )
      .optional()
      .describe('Beats from 0; they repeat in whole bars.'),
    bars: bars.optional().describe('The length at which notes repeat.'),
    play: playStyle.optional().describe('Or follow the progression.'),
    octave: octave.optional(),
    rhythm: z.string().optional().describe('Steps for play, such as "x..x..x-".'),
    section,
    clear: z.boolean().optional().describe('Removes the part.'),
  }),
  set_drum_pattern: z.strictObject({
    ...instrument,
    note: note.default(36).describe('36 kick, 38 snare, 42 closed hat, 46 open hat.'),
    steps: z.string().describe('Sixteenths: X accent, x hit, o ghost, - hold, . rest. "" removes.'),
    section,
  }),
  set_drum_step: z.strictObject({
    track: name,
    note: note.default(36),
    step: z.int().min(0).max(4095),
    velocity: share.default(0.8),
    section,
  }),
  set_mix: z.strictObject({
    track: name.describe('Or a bus, or "master".'),
    level: level.optional().describe('dB.'),
    pan: pan.optional(),
    mute: z.boolean().optional(),
    solo: z.boolean().optional(),
    duck: share.optional().describe('How far it dips under the kick.'),
    sends: z
      .record(name, level.nullable())
      .optional()
      .describe('dB by effect patch, which becomes a shared bus: {"hall.dsp": -12}. Null removes.'),
    effects,
    params: params.optional().describe("A bus's control values."),
    loudness: loudness.nullable().optional().describe('LUFS, for the master.'),
  }),
  set_automation: z.strictObject({
    track: name,
    control: name,
    points: z.array(z.strictObject({ bar: z.number().min(0), value: z.number() })),
  }),
  remove_track: z.strictObject({ track: name }),
  rename_track: z.strictObject({ track: name, to: name }),
  add_section: z.strictObject({
    name,
    bars: bars.default(4),
    layers,
    to: z.int().min(0).optional(),
  }),
  set_section: z.strictObject({
    name,
    bars: bars.optional(),
    layers: layers.nullable(),
    rename: name.optional(),
  }),
  remove_section: z.strictObject({ name }),
  move_section: z.strictObject({ name, to: z.int().min(0) }),
  toggle_layer: z.strictObject({ section: name, track: name }),
};

export type SongEditName = keyof typeof songEdits;
export type SongEditArgs<Name extends SongEditName> = z.output<(typeof songEdits)[Name]>;
