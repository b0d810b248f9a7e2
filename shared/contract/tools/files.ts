import { z } from 'zod';
import { filename, sha1 } from './fields';
import { defineTool } from './tool';

const target = z.string().min(1).describe('A patch, a library, a sound or a folder.');
const warnings = z.array(z.string());

/** The workspace's files as wholes. */
export const fileTools = {
  list_files: defineTool({
    description: "The workspace's patches, libraries, songs and sounds, by their paths.",
    input: z.strictObject({
      folder: z.string().optional().describe('Only those under it.'),
      limit: z.int().min(1).default(200),
    }),
    output: z.object({
      files: z.array(
        z.object({
          filename: z.string(),
          kind: z.enum(['patch', 'library', 'song', 'sound']),
          versions: z.int(),
          draft: z.boolean().describe('Whether the person has uncommitted typing in it.'),
          compiles: z
            .boolean()
            .nullable()
            .describe(
              'Null for a sound, and where too many files would need a check; get_errors tells.',
            ),
        }),
      ),
      total: z.int(),
      missing: z
        .array(z.string())
        .optional()
        .describe("Vanished from a project's folder. To bring one back, submit its text."),
      projects: z.array(z.string()).describe('The top folders whose files find each other first.'),
    }),
    example: {},
    access: 'reads',
  }),

  rename_file: defineTool({
    description: 'Renames or moves a file with its versions, or a whole folder, as one undo step.',
    input: z.strictObject({
      filename: target,
      to: z.string().min(1).describe('The new path, or a folder ending in / to move a file into.'),
      updateImports: z.boolean().default(false).describe('Also rewrites the code that names it.'),
    }),
    output: z.object({
      filename: z.string(),
      sha1: sha1.optional(),
      updated: z.array(z.string()).describe('The files that were rewritten.'),
      warnings,
    }),
    example: { filename: 'util.lib', to: 'lib/util.lib', updateImports: true },
    access: 'writes',
    listed: 'full',
  }),

  duplicate_file: defineTool({
    description: "Starts a new file from a file's current text, draft, values and presets.",
    input: z.strictObject({ filename, to: filename.optional() }),
    output: z.object({ sha1, filename: z.string() }),
    example: { filename: 'horn.dsp' },
    access: 'writes',
    listed: 'never',
  }),

  delete_file: defineTool({
    description: 'Deletes a file with all its versions, or a whole folder. undo brings it back.',
    input: z.strictObject({ filename: target }),
    output: z.object({
      filename: z.string(),
      deleted: z.boolean(),
      importers: z.array(z.string()).describe('The files that read it.'),
      warnings,
    }),
    example: { filename: 'horn.dsp' },
    access: 'destroys',
    listed: 'full',
  }),
};
