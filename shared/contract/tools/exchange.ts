import { z } from 'zod';
import { submission } from './editing';
import { exportTools } from './exports';
import { sessionFields, sha1 } from './fields';
import { takeFields, takePaths } from './take';
import { defineTool } from './tool';

const path = z.string().min(1);

/** Work on its way in and out: files on disk, and links. */
export const exchangeTools = {
  load: defineTool({
    description:
      'Brings work in, as one undo step, and replies as submit does. A .dsp or .lib becomes the ' +
      'current text of its name, with the libraries, components and sounds that it names from ' +
      'beside it; so does a folder that save wrote. A sound is stored under its name. A link ' +
      "(ours or the Faust IDE's), a workspace .zip or a .faustcode.json replaces nothing: what " +
      'would clash comes in under a new name.',
    input: z.strictObject({
      path: path.optional(),
      link: z.string().min(1).optional(),
      persistOnSuccessOnly: z
        .boolean()
        .optional()
        .describe('Default: true for a .dsp, .lib or folder; false for the rest.'),
    }),
    output: submission.omit({ report: true, keptDraft: true }).extend({
      loaded: z.array(z.string()).describe('The files and sounds, as they are named here.'),
    }),
    example: { path: '~/patches/horn.dsp' },
    access: 'writes',
    paths: { path: 'read-beside' },
  }),

  save: defineTool({
    description:
      'Writes a patch to a folder: the .dsp, the libraries and sounds that it uses, its values ' +
      'and presets, and, played as listen would play the take, a WAV, the report, its picture ' +
      'and the block diagram. The folder must be new, empty, or one that save wrote before. ' +
      'load reads it back.',
    input: z.strictObject({
      path: path.describe('A folder.'),
      ...takeFields,
      stems: z.boolean().optional().describe('Adds a 24-bit WAV for each output.'),
    }),
    output: z.object({
      sha1,
      files: z.array(z.string()),
      audio: z
        .enum(['written', 'pending', 'failed'])
        .describe('pending: it follows when the running job ends.'),
      summary: z.string().optional(),
      warnings: z.array(z.string()),
    }),
    example: { path: '~/patches/horn', durationMs: 3000 },
    access: 'destroys',
    paths: { path: 'write', ...takePaths },
  }),

  get_share_link: defineTool({
    description:
      'A link that holds a patch, the libraries that it uses, its values and its voices. All of ' +
      'it is in the fragment, so nothing reaches a server. Sounds are left out.',
    input: z.strictObject({
      ...sessionFields,
      base: z
        .string()
        .refine((text) => /^https?:\/\//.test(text) && URL.canParse(text), 'must be a web address')
        .optional()
        .describe('The address of a hosted Famulus.'),
    }),
    output: z.object({
      sha1,
      url: z.string(),
      notes: z.array(z.string()).describe('What to tell whoever gets the link.'),
    }),
    example: {},
    access: 'reads',
  }),

  export_workspace: defineTool({
    description: 'Writes the whole workspace, but for its undo history, as a .zip that load reads.',
    input: z.strictObject({ path: path.describe('A file that does not exist yet.') }),
    output: z.object({
      path: z.string(),
      files: z.int(),
      sounds: z.int(),
      warnings: z.array(z.string()),
    }),
    example: { path: '~/backups/famulus.zip' },
    access: 'writes',
    listed: 'never',
    paths: { path: 'write' },
  }),

  merge_workspace: defineTool({
    description:
      'Brings in the work in a workspace .zip as load does, but leaves the view and the order ' +
      'alone. With `since` it brings only what is new, so that what was deleted here stays deleted.',
    input: z.strictObject({
      path,
      since: path
        .optional()
        .describe('The archive of that workspace that was merged last. It may be missing.'),
    }),
    output: z.object({ loaded: z.array(z.string()), warnings: z.array(z.string()) }),
    example: { path: '~/laptop/today.zip', since: '~/laptop/yesterday.zip' },
    access: 'writes',
    listed: 'never',
    paths: { path: 'read', since: 'read' },
  }),

  ...exportTools,
};
