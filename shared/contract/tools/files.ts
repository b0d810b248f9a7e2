import { z } from 'zod';
import { filename, sha1 } from './fields';
import { defineTool } from './tool';

const session = z.object({ sha1, filename: z.string() });

/** What the rail does to a patch or a library as a whole. */
export const fileTools = {
  rename_file: defineTool({
    description: 'Renames a patch or a library, with all its versions. Imports are not rewritten.',
    input: z.strictObject({ filename, to: filename }),
    output: session,
    example: { filename: 'sketch.dsp', to: 'horn.dsp' },
    access: 'writes',
    listed: 'never',
  }),

  duplicate_file: defineTool({
    description: "Starts a new file from a file's current text, values and presets.",
    input: z.strictObject({ filename, to: filename.optional() }),
    output: session,
    example: { filename: 'horn.dsp' },
    access: 'writes',
    listed: 'never',
  }),

  delete_file: defineTool({
    description: 'Deletes a patch or a library with all its versions, as one undo step.',
    input: z.strictObject({ filename }),
    output: z.object({ filename: z.string(), deleted: z.boolean() }),
    example: { filename: 'horn.dsp' },
    access: 'destroys',
    listed: 'never',
  }),
};
