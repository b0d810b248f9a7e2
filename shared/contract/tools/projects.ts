import { z } from 'zod';
import { defineTool } from './tool';

const opening = z.strictObject({
  path: z.string().min(1).describe('A folder.'),
  includePaths: z.array(z.string()).optional().describe('As for faust -I, relative to it.'),
});

const project = z.object({
  folder: z.string().describe('Its name here: a filename is folder/path on disk.'),
  path: z.string(),
  files: z.array(z.string()),
  warnings: z.array(z.string()),
});

/** Folders on disk that stay in step with the workspace. */
export const projectTools = {
  open_project: defineTool({
    description:
      'Keeps a folder on disk and the workspace in step, both ways. A file that you or the person ' +
      'save with any editor becomes a version at once: edit with your own tools, then listen with ' +
      'its filename. Edits, renames, deletions and undo here are written to the disk.',
    input: opening,
    output: project.extend({ filename: z.string().nullable().describe('The selected file.') }),
    example: { path: '~/code/synths' },
    access: 'writes',
    paths: { path: 'read' },
    project: 'opens',
  }),

  close_project: defineTool({
    description: 'Stops keeping a folder in step. Its files stay on disk and in the workspace.',
    input: z.strictObject({
      path: opening.shape.path.optional().describe('Default: the only one.'),
    }),
    output: project,
    example: { path: '~/code/synths' },
    access: 'writes',
    listed: 'full',
    paths: { path: 'read' },
    project: 'closes',
  }),

  sync_project: defineTool({
    description:
      'Brings an open project and its folder in step now. The bridge calls it after each change ' +
      'on disk, and for each tab that connects.',
    input: opening,
    output: z.object({}),
    example: { path: '~/code/synths' },
    access: 'writes',
    listed: 'never',
    paths: { path: 'read' },
  }),

  restore_file: defineTool({
    description:
      "Writes a file or a sound that has vanished from a project's folder back to the disk. For " +
      'a file, so does a submit of its text.',
    input: z.strictObject({ filename: z.string() }),
    output: z.object({ filename: z.string(), warnings: z.array(z.string()) }),
    example: { filename: 'synths/src/pad.dsp' },
    access: 'writes',
    listed: 'never',
  }),
};
