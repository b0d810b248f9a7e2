import { z } from 'zod';
import { holdMs } from './controls';
import { patchFields, sha1 } from './fields';
import { defineTool } from './tool';

const note = z.int().min(0).max(127).describe('MIDI; 60 is C4.');
export const noteOffFields = { note };
export const noteOnFields = { note, velocity: z.number().min(0).max(1).default(0.8) };
export const pulseFields = { ...noteOnFields, holdMs: holdMs.default(120) };

const sent = z.object({
  action: z.enum(['on', 'off', 'pulse']),
  note: z.number(),
  velocity: z.number().optional(),
  holdMs: z.number().optional(),
});
export type SentNote = z.infer<typeof sent>;

/** `midi` repeats `sent`, for faustcode's clients. */
export const sentFields = { sent, midi: z.looseObject({}) };

const played = z.object({
  sha1: sha1.optional(),
  ...sentFields,
  warnings: z.array(z.string()).optional(),
});

export const noteTools = {
  midi_note_on: defineTool({
    description: 'Starts a live note, which sounds until midi_note_off. Starts audio.',
    input: z.strictObject({ ...patchFields, ...noteOnFields }),
    output: played,
    example: { note: 60 },
    access: 'writes',
    listed: 'full',
  }),

  midi_note_off: defineTool({
    description: 'Releases a live note.',
    input: z.strictObject({ ...patchFields, ...noteOffFields }),
    output: played,
    example: { note: 60 },
    access: 'writes',
    listed: 'full',
  }),

  midi_note_pulse: defineTool({
    description:
      'Plays a live note for the person to hear, and answers once it is released. Starts audio. ' +
      'On a mono patch it drives freq, gain and gate.',
    input: z.strictObject({ ...patchFields, ...pulseFields }),
    output: played,
    example: { note: 60, holdMs: 500 },
    access: 'writes',
  }),

  all_notes_off: defineTool({
    description: 'Releases every note, the pedal and every button.',
    input: z.strictObject({}),
    output: z.object({}),
    example: {},
    access: 'writes',
    listed: 'never',
  }),

  send_midi: defineTool({
    description: 'Plays one raw MIDI message, as a device would: the pedal, a controller, a note.',
    input: z.strictObject({ bytes: z.array(z.int().min(0).max(255)).min(1).max(3) }),
    output: z.object({}),
    example: { bytes: [176, 64, 127] },
    access: 'writes',
    listed: 'never',
  }),
};
