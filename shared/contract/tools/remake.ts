import { z } from 'zod';
import { filename } from './fields';
import { jobReply, waitMs } from './jobs';
import { difference } from './measure';
import { defineTool } from './tool';

/** The most recordings that one patch blends. */
export const mostSources = 8;

export const remakeModels = ['auto', 'partials', 'classic'] as const;
export type RemakeModel = (typeof remakeModels)[number];

const recording = {
  path: z.string().optional().describe('A sound file of one note or hit.'),
  sound: z.string().optional().describe('Or a sound from list_files.'),
  note: z.number().min(0).max(127).optional().describe('Its MIDI note. Default: as heard.'),
};

/** Recordings of one instrument, each with how it was played. */
export const playedRecordings = z
  .array(z.strictObject({ ...recording, velocity: z.number().min(0.01).max(1).optional() }))
  .min(1)
  .max(mostSources);

const played = {
  note: z.number().nullable().describe('Null if unpitched.'),
  take: z.record(z.string(), z.unknown()).describe('Plays it as the recording was played.'),
  distance: z.number().describe('0 is a match; 1, nothing in common.'),
};

const facts = z.object({
  summary: z.string(),
  model: z.enum(['partials', 'classic']),
  ...played,
  differences: z.array(difference),
  sources: z.array(z.object({ name: z.string(), ...played })).optional(),
  warnings: z.array(z.string()).optional(),
});
/** What is said of a finished remake. */
export type RemakeSummary = z.infer<typeof facts>;

export const remakeTools = {
  remake: defineTool({
    description:
      'Turns a recording of one struck, plucked, held or unpitched sound into a short Faust ' +
      'instrument that sounds like it and plays over the keyboard, as a new file. From several ' +
      'sources it follows pitch and velocity between them. `partials` is a table of sines and ' +
      'noise, and comes closest; `classic` is a small subtractive, FM, string or drum synth; ' +
      '`auto` takes that only if it is about as close. A job: see get_job.',
    input: z.strictObject({
      ...recording,
      sources: playedRecordings.optional(),
      filename: filename.optional().describe('Gets a new version. Default: a new file.'),
      model: z.enum(remakeModels).default('auto'),
      seed: z.int().default(1),
      image: z.boolean().default(true).describe('Both spectrograms.'),
      waitMs: waitMs.optional().describe('Answer "running" after this long.'),
    }),
    output: jobReply.extend({
      ...facts.omit({ summary: true }).partial().shape,
      filename: z.string(),
      sha1: z.string().optional(),
    }),
    example: { path: '~/samples/marimba-C4.wav' },
    access: 'writes',
    pictures: true,
    paths: { path: 'read', 'sources.path': 'read' },
  }),
};

export type RemakeReply = z.infer<typeof remakeTools.remake.output>;
