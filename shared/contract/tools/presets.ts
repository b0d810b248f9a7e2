import { z } from 'zod';
import { params, patchFields } from './fields';
import { defineTool } from './tool';

const name = z.string().trim().min(1).max(80);
const preset = z.object({ name: z.string(), params });

/** Presets belong to a patch, across its versions. */
export const presetTools = {
  save_preset: defineTool({
    description:
      "Keeps the live values under a name, with the patch, replacing a preset of that name. A take's " +
      '`preset` can start from it.',
    input: z.strictObject({
      ...patchFields,
      name,
      params: params
        .optional()
        .describe('Saved in place of the live values of those controls, which stay.'),
    }),
    output: preset,
    example: { name: 'Bright' },
    access: 'writes',
  }),

  recall_preset: defineTool({
    description: 'Sets the live controls to a preset, or to "default", as one undo step.',
    input: z.strictObject({
      ...patchFields,
      name,
      glideMs: z.number().min(0).max(60_000).default(0).describe('How long the sound takes.'),
    }),
    output: preset,
    example: { name: 'Bright', glideMs: 500 },
    access: 'writes',
  }),

  delete_preset: defineTool({
    description: 'Deletes a preset of the live patch. undo brings it back.',
    input: z.strictObject({ ...patchFields, name }),
    output: preset,
    example: { name: 'Bright' },
    access: 'destroys',
    listed: 'full',
  }),
};
