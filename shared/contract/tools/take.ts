import { z } from 'zod';
import { limits } from '../limits';
import { params, sessionFields } from './fields';
import { listedBriefly } from './metrics';

const testSignals = ['silence', 'impulse', 'sine', 'noise', 'sweep', 'phrase'] as const;

/** A signal for a patch's inputs, live or in a take. */
export const input = z.strictObject({
  type: z.enum([...testSignals, 'file', 'sound']),
  hz: z.number().positive().optional().describe('For sine. Default 440.'),
  levelDb: z
    .number()
    .min(-200)
    .max(60)
    .optional()
    .describe('Peak. Default -12; files as they are.'),
  path: z.string().optional().describe('For file.'),
  name: z.string().optional().describe('For sound.'),
});

const takeInput = input.extend({
  type: z.enum([...input.shape.type.options, 'constant']),
  value: z.number().optional().describe('For constant.'),
});
export type Input = z.infer<typeof takeInput>;
export type TestSignal = Pick<Input, 'hz' | 'levelDb'> & { type: (typeof testSignals)[number] };

const atMs = z.number().min(0);

const note = z.strictObject({
  atMs: atMs.optional(),
  note: z.number().min(0).max(127).describe('MIDI; 60 is C4.'),
  velocity: z.number().min(0).max(1).optional().describe('Default 0.8.'),
  holdMs: z.number().positive().optional().describe('Default: to the end.'),
});
export type Note = z.infer<typeof note>;

/**
 * What to play. Every rendering tool spreads these into its input, so the descriptions are short.
 * Lengths and counts have no maximum here: past a limit, the reply is a `too_large` that names it.
 */
export const takeFields = {
  ...sessionFields,
  durationMs: z.number().positive().optional().describe(`Up to ${limits.renderMs}.`),
  sampleRate: z.number().min(8000).max(192_000).optional().describe('Default 48000.'),
  preset: z.string().optional().describe('Values to start from: a preset, "live" or "default".'),
  paramSetup: params.optional().describe('Values by path, or by its unique end (freq).'),
  script: z
    .array(z.strictObject({ atMs, path: z.string(), value: z.number() }))
    .optional()
    .describe('Timed values, sample-accurate.'),
  notes: z.array(note).optional(),
  polyVoices: z.int().min(0).max(limits.voices).optional().describe('0 is mono.'),
  input: takeInput.optional().describe('Goes to every input.'),
  inputs: z
    .array(listedBriefly(takeInput, 'As input.'))
    .min(1)
    .optional()
    .describe('Or one for each.'),
  precision: z.enum(['single', 'double']).optional(),
};

export type Take = z.infer<z.ZodObject<typeof takeFields>>;

/** For the `paths` of a tool that accepts a take. */
export const takePaths = { 'input.path': 'read', 'inputs.path': 'read' } as const;
