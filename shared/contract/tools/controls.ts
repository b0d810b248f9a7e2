import { z } from 'zod';
import { params, patchFields, sha1 } from './fields';
import { defineTool } from './tool';

export const controlPath = z.string().describe('A path, or its unique end (freq).');
export const holdMs = z.int().min(1).max(5000);
export const buttonFields = { path: controlPath, holdMs: holdMs.default(80) };

const warnings = z.array(z.string()).optional();
const applied = z.object({ sha1, params });

/** The live patch's controls. */
export const controlTools = {
  get_run_params: defineTool({
    description:
      "The live value of every control, as the person sees it, with the patch's presets and " +
      'its bargraphs.',
    input: z.strictObject({ ...patchFields }),
    output: applied.extend({
      presets: z.array(z.string()),
      meters: params.describe('Bargraphs; they move only while audio is on.'),
      warnings,
    }),
    example: {},
    access: 'reads',
  }),

  set_run_param: defineTool({
    description:
      'Sets one live control, and gives the value that took effect: one out of range is clamped. ' +
      'A button stays down until it is set to 0.',
    input: z.strictObject({ ...patchFields, path: controlPath, value: z.number() }),
    output: z.object({ sha1, path: z.string(), value: z.number(), warnings }),
    example: { path: '/dsp/freq', value: 220 },
    access: 'writes',
    listed: 'full',
  }),

  set_run_params: defineTool({
    description:
      'Sets live controls, by path or by its unique end, as one undo step; the person sees them ' +
      'move. Values are clamped, and kept across versions of the patch. Gives what took effect.',
    input: z.strictObject({ ...patchFields, params }),
    output: applied.extend({ warnings }),
    example: { params: { cutoff: 800, resonance: 0.6 } },
    access: 'writes',
  }),

  trigger_button: defineTool({
    description: 'Presses a live button, and answers once it is let go. Starts audio.',
    input: z.strictObject({ ...patchFields, ...buttonFields }),
    output: z.object({ path: z.string(), holdMs: z.int(), triggered: z.boolean(), warnings }),
    example: { path: '/dsp/gate' },
    access: 'writes',
    listed: 'full',
  }),

  randomize_params: defineTool({
    description:
      'Moves the live controls toward random values, each in its own scale, as one undo step. ' +
      'It leaves buttons, hidden controls and those that notes set. mutate also judges the result.',
    input: z.strictObject({
      ...patchFields,
      amount: z.number().min(0).max(1).default(0.5).describe('1 is wholly random.'),
      seed: z.int().optional(),
    }),
    output: applied.extend({ seed: z.int() }),
    example: { amount: 0.25 },
    access: 'writes',
    listed: 'full',
  }),

  move_params: defineTool({
    description:
      'Moves controls as part of a gesture, which is stored as one undo step. `drag` is heard ' +
      'but not stored until a `drop`; `nudge`, for a wheel or a key, is stored once at rest.',
    input: z.strictObject({
      params: params.default({}),
      phase: z.enum(['drag', 'drop', 'nudge']).default('nudge'),
    }),
    output: applied,
    example: { params: { cutoff: 820 }, phase: 'drag' },
    access: 'writes',
    listed: 'never',
  }),

  hold_button: defineTool({
    description: 'Presses a button, which starts audio, or lets it go.',
    input: z.strictObject({ path: controlPath, down: z.boolean() }),
    output: z.object({ path: z.string(), down: z.boolean() }),
    example: { path: '/dsp/gate', down: true },
    access: 'writes',
    listed: 'never',
  }),
};
