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
      'Brings work in, as one undo step, and replies as submit does. A .dsp, .lib or .song becomes the ' +
      'current text of its name, with the files and sounds that it names; so does a folder that ' +
      'save wrote. Any other folder, or its .zip, becomes a project, as does a patch whose files ' +
      "would change another: use the reply's filename. Loading it again updates it. A sound is " +
      "stored under its name. A link (ours or the Faust IDE's), a workspace .zip or a " +
      '.faustcode.json replaces nothing; nor does a .mid, which becomes a song.',
    input: z.strictObject({
      path: path.optional(),
      link: z.string().min(1).optional(),
      includePaths: z.array(path).optional().describe('Folders to import from, as for faust -I.'),
      replace: z
        .boolean()
        .optional()
        .describe('False: a .song, or a lone .lib or sound, gets a free name.'),
      persistOnSuccessOnly: z
        .boolean()
        .optional()
        .describe('Default: true for a .dsp, .lib or saved folder; false for the rest.'),
    }),
    output: submission.omit({ report: true, keptDraft: true }).extend({
      files: z.array(z.string()).describe('The files and sounds, as they are named here.'),
      loaded: z.array(z.string()).describe('The same.'),
    }),
    example: { path: '~/patches/horn.dsp' },
    access: 'writes',
    paths: { path: 'read-beside', includePaths: 'read' },
  }),

  set_project: defineTool({
    description:
      'Makes a top folder a project, whose files find each other before any others, or changes ' +
      'its include paths. The folder may be new.',
    input: z.strictObject({
      folder: z.string().regex(/^(?!\.+$)[^/\\"'[\]{};\p{Cc}]{1,200}$/u, {
        error: 'must be the name of a top folder, with no slash, quote or bracket',
      }),
      includePaths: z.array(path).optional().describe('Folders in it; `.` is its own.'),
    }),
    output: z.object({ folder: z.string(), includePaths: z.array(z.string()) }),
    example: { folder: 'synths', includePaths: ['lib'] },
    access: 'writes',
    listed: 'never',
  }),

  save: defineTool({
    description:
      'Writes a patch to a folder: the .dsp, the libraries and sounds that it uses, its values ' +
      'and presets, and, played as listen would play the take, a WAV, the report, its picture ' +
      'and the block diagram. The folder must be new, empty, or one that save wrote before. ' +
      'load reads it back. A song gets its patches, master, stems and a MIDI file.',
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
      'A link that holds a patch or a song, the libraries that it uses, its values and its voices. All of ' +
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
