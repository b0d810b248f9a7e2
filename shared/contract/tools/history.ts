import { z } from 'zod';
import { limits } from '../limits';
import { sha1 } from './fields';
import { defineTool } from './tool';

const undoReply = z.object({
  label: z.string().describe('The step.'),
  actor: z.string().describe('Who had made it.'),
  version: z.int(),
  sha1: sha1.nullable().describe('The session that is active now.'),
  filename: z.string().nullable(),
  warnings: z.array(z.string()).optional(),
});

export const historyTools = {
  undo: defineTool({
    description:
      'Takes back the last change to code, values, presets or sounds. The history is shared with ' +
      'the person and other assistants, so give `mine`.',
    input: z.strictObject({
      mine: z
        .boolean()
        .optional()
        .describe('Refuses with `conflict` unless the last step is yours.'),
    }),
    output: undoReply,
    example: { mine: true },
    access: 'writes',
  }),

  redo: defineTool({
    description: 'Makes the last undone change again.',
    input: z.strictObject({}),
    output: undoReply,
    example: {},
    access: 'writes',
    listed: 'full',
  }),

  get_history: defineTool({
    description: 'The steps that undo would take back, newest first, with who made each.',
    input: z.strictObject({
      limit: z.int().min(1).default(20).describe(`The last ${limits.undoSteps} are kept.`),
    }),
    output: z.object({
      steps: z.array(
        z.object({
          label: z.string(),
          actor: z.string().describe('A client\'s name, or "person".'),
          at: z.number().describe('In ms since 1970.'),
        }),
      ),
      total: z.int(),
      redo: z.string().nullable().describe('The step that redo would make again.'),
    }),
    example: { limit: 5 },
    access: 'reads',
    listed: 'full',
  }),
};
