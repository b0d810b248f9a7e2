import { z } from 'zod';
import { sha1 } from './fields';
import { listedBriefly } from './metrics';
import { issue } from './report';
import { songEdits, songNumbers } from './song-edits';
import { defineTool, type Tool } from './tool';

const filename = z.string().regex(/\.[sS][oO][nN][gG]$/, { error: 'must end in .song' });

const songField = { filename: filename.optional().describe('Default: the song last used.') };

const editFields = {
  ...songField,
  listen: z.boolean().optional().describe('Adds the verdict.'),
  label: z.string().max(200).optional(),
};

const songIssue = issue.extend({
  track: z.string().optional(),
  section: z.string().optional(),
});
export type SongIssue = z.infer<typeof songIssue>;

const trackLevel = z.object({
  name: z.string(),
  kind: z.enum(['track', 'bus']),
  loudnessLufs: z.number().describe('In the master, while it plays.'),
  muted: z.boolean().optional(),
  error: z.string().optional().describe('Why it could not be played.'),
});

const sectionLevel = z.object({
  name: z.string(),
  startMs: z.number(),
  durationMs: z.number(),
  loudnessLufs: z.number(),
});

/** The verdict on a song. */
const songReport = z.object({
  summary: z.string(),
  score: z.number().describe('100, less only for faults.'),
  issues: z.array(songIssue),
  loudnessLufs: z.number(),
  truePeakDb: z.number(),
  tracks: z.array(trackLevel),
  sections: z.array(sectionLevel),
  path: z.string().optional().describe('The master, where a bridge is there to write it.'),
  url: z.string().optional(),
});
export type SongReport = z.infer<typeof songReport>;

const songReply = z.object({
  filename: z.string(),
  sha1,
  version: z.int(),
  summary: z.string().describe('The sections, their layers and the tracks.'),
  changed: z.boolean(),
  warnings: z.array(z.string()),
  report: listedBriefly(songReport, 'As render_song gives it.').optional(),
});
export type SongReply = z.infer<typeof songReply>;

/** The song last used, as the state carries it. */
export const songStatus = z.object({
  filename: z.string(),
  version: z.int().describe("The state's, when the song or what it plays last changed."),
  error: z.string().optional().describe('Why its current text cannot be played.'),
  render: z
    .object({
      version: z.int().describe('That of the song which it renders.'),
      url: z.string().optional(),
      durationMs: z.number(),
      loudnessLufs: z.number(),
    })
    .nullable(),
});
export type SongStatus = z.infer<typeof songStatus>;

/** An edit as a command. */
function editTool<Shape extends z.ZodRawShape>(
  edit: z.ZodObject<Shape, z.core.$strict>,
  description: string,
  example: z.input<typeof edit>,
  listed: Pick<Tool, 'listed'> = { listed: 'never' },
) {
  const input = z.strictObject({ ...edit.shape, ...editFields });
  const tool = { description, input, output: songReply, access: 'writes', ...listed } as const;
  return defineTool({ ...tool, example: example as z.input<typeof input> });
}

const track = 'bass';

export const songTools = {
  new_song: defineTool({
    description:
      'Starts a song, in which several patches play together: a .song file of YAML, with one ' +
      'section named main. Fill it with run_script. submit and edit_code take songs too.',
    input: z.strictObject({
      ...editFields,
      filename: filename.optional().describe('Default: a free name.'),
      tempo: songNumbers.bpm.default(120),
      key: z.string().default('C major'),
      bars: songNumbers.bars.default(4),
    }),
    output: songReply,
    example: { filename: 'demo.song', tempo: 124, key: 'A minor', bars: 8 },
    access: 'writes',
  }),

  get_song: defineTool({
    description: 'A song as a summary, as data and as text, with the patches that it could play.',
    input: z.strictObject({
      ...songField,
      whole: z.boolean().optional().describe('Keeps every note of a very long song.'),
    }),
    output: songReply.omit({ changed: true, report: true }).extend({
      song: z.looseObject({}),
      text: z.string(),
      instruments: z.record(z.string(), z.array(z.string())).describe('By role.'),
    }),
    example: {},
    access: 'reads',
  }),

  run_script: defineTool({
    description:
      'Edits a song with JavaScript, as one undo step; if it throws, nothing changes. `song` is ' +
      'the data, to read. A patch is one of yours, or a bundled one that get_song lists. Each ' +
      'function takes one object: set_part({track, patch, preset, params, effects, section, and ' +
      'notes: [{beat (from 0), note, beats, velocity}] or play: "chords"|"roots"|"arpeggio" with ' +
      'octave, rhythm}), set_drum_pattern({track, patch, note, steps, section}), where steps and ' +
      'rhythm are sixteenths (X accent, x hit, o ghost, - hold, . rest); set_mix({track, level ' +
      '(dB), pan, duck, sends: {"hall.dsp": -12}}), set_mix({track: "master", loudness}), ' +
      'set_tempo({bpm}), set_key({key}), set_swing({amount}), ' +
      'set_progression({chords: ["i","VI"] or ["Am","G/B"], section}), ' +
      'set_drum_step({track, note, step, velocity}), ' +
      'set_automation({track, control, points: [{bar, value}]}), remove_track({track}), ' +
      'add_section and set_section({name, bars, layers}), remove_section({name}), ' +
      'move_section({name, to}), toggle_layer({section, track}). console.log goes to `log`.',
    input: z.strictObject({ code: z.string().min(1), ...editFields }),
    output: songReply.extend({ log: z.array(z.string()) }),
    example: {
      code: 'set_progression({chords: ["i", "VI", "III", "VII"]});\nset_part({track: "bass", patch: "bass.dsp", play: "roots", rhythm: "x..x..x-"});',
      listen: true,
    },
    access: 'writes',
  }),

  render_song: defineTool({
    description:
      'Your ears for a song: renders it, and gives the WAV, the loudness of each track and ' +
      'section, the issues with their fixes, and a picture. If status is "running", call again. ' +
      'save writes the stems and MIDI to a folder.',
    input: z.strictObject({
      ...songField,
      stems: z.boolean().default(false).describe('Also a WAV for each track and bus.'),
      section: z.string().optional().describe('Only this one.'),
      image: z.boolean().default(true),
    }),
    output: z.object({
      filename: z.string(),
      status: z.enum(['running', 'done']),
      summary: z.string(),
      path: z.string().optional(),
      url: z.string().optional(),
      durationMs: z.number().optional(),
      report: songReport.optional(),
      sections: z.array(sectionLevel).optional(),
      tracks: z.array(trackLevel.extend({ path: z.string().optional() })).optional(),
      warnings: z.array(z.string()),
    }),
    example: { stems: true },
    access: 'reads',
    pictures: true,
  }),

  list_instruments: defineTool({
    description: 'The patches, presets and sounds that a song could play, by role.',
    input: z.strictObject({}),
    output: z.object({
      patches: z.array(
        z.object({
          filename: z.string(),
          role: z.string().describe('drums, bass, chords, lead, effect or other.'),
          presets: z.array(z.string()),
          example: z.boolean().describe('Bundled: naming it in a song adds it to the workspace.'),
          description: z.string().optional(),
        }),
      ),
      sounds: z.array(z.object({ name: z.string(), role: z.string(), durationMs: z.number() })),
      roles: z.record(z.string(), z.array(z.string())).describe('The same names, by role.'),
    }),
    example: {},
    access: 'reads',
    listed: 'never',
  }),

  set_part: editTool(
    songEdits.set_part,
    "Adds or changes a song's track: its instrument, and written notes or a part that follows the chords.",
    { track, patch: 'bass.dsp', play: 'roots', rhythm: 'x..x..x-' },
    { listed: 'full' },
  ),
  set_drum_pattern: editTool(
    songEdits.set_drum_pattern,
    "Sets the steps of one note of a song's track. They repeat to fill each section.",
    { track: 'drums', patch: 'kit.dsp', note: 36, steps: 'X...x...X...x...' },
    { listed: 'full' },
  ),
  set_mix: editTool(
    songEdits.set_mix,
    "Mixes a song's track, bus or master. What is not given stays.",
    { track, level: -3, duck: 0.5, sends: { 'hall.dsp': -12 } },
    { listed: 'full' },
  ),
  set_drum_step: editTool(
    songEdits.set_drum_step,
    'Sets one step, from 0, to the nearest of accent, hit and ghost. A velocity of 0 clears it.',
    { track: 'drums', note: 38, step: 4, velocity: 1 },
  ),
  set_tempo: editTool(songEdits.set_tempo, 'Sets the tempo that a song starts with.', { bpm: 124 }),
  set_key: editTool(songEdits.set_key, "Sets a song's key.", { key: 'A minor' }),
  set_swing: editTool(songEdits.set_swing, 'Delays every second sixteenth by a share of a step.', {
    amount: 0.2,
  }),
  set_meter: editTool(songEdits.set_meter, 'Sets the beats in a bar, or a signature.', {
    meter: '6/8',
  }),
  set_progression: editTool(
    songEdits.set_progression,
    'Sets the chords, one for each bar, as numerals or names. "Am F" shares a bar.',
    { chords: ['i', 'VI', 'III', 'VII'] },
  ),
  set_automation: editTool(
    songEdits.set_automation,
    "Moves a control along points, whose bars count from 0 at the song's start. None removes it.",
    { track, control: 'cutoff', points: [{ bar: 4, value: 2000 }] },
  ),
  remove_track: editTool(songEdits.remove_track, 'Removes a track with its parts.', { track }),
  rename_track: editTool(songEdits.rename_track, 'Renames a track.', { track, to: 'sub' }),
  add_section: editTool(
    songEdits.add_section,
    'Adds a section at the end, or at the place `to`, from 0. With no layers it plays every track.',
    { name: 'intro', bars: 4, layers: ['keys'], to: 0 },
  ),
  set_section: editTool(
    songEdits.set_section,
    "Changes a section's length, layers or name. Null for layers plays every track.",
    { name: 'main', bars: 8 },
  ),
  remove_section: editTool(songEdits.remove_section, 'Removes a section.', { name: 'intro' }),
  move_section: editTool(songEdits.move_section, 'Moves a section to the place `to`, from 0.', {
    name: 'intro',
    to: 0,
  }),
  toggle_layer: editTool(songEdits.toggle_layer, 'Turns a track on or off in a section.', {
    section: 'main',
    track,
  }),
};
