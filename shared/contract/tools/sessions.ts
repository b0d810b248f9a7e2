import { z } from 'zod';
import { filename, sessionOrder, sha1 } from './fields';
import { defineTool } from './tool';

const nothing = z.strictObject({});
const oneSession = z.strictObject({
  sha1,
  filename: filename.optional().describe('Needed only where several files hold this text.'),
  number: z
    .int()
    .min(1)
    .optional()
    .describe('With filename: this version. Default: the latest with this text.'),
});
const selection = z.object({ sha1: sha1.nullable(), filename: z.string().nullable() });
const ordered = z.object({ order: sessionOrder });

export const sessionTools = {
  get_session: defineTool({
    description: 'The active session: one version of a patch or a library. Null if there is none.',
    input: nothing,
    output: selection,
    example: {},
    access: 'reads',
    listed: 'full',
  }),

  list_sessions: defineTool({
    description:
      'Each text of every patch once, and each library, in display order. A workspace can hold ' +
      'thousands, so give `limit`.',
    input: z.strictObject({
      limit: z.int().min(1).optional().describe('Default: all.'),
      filename: filename.optional().describe('Only the versions of this file.'),
      history: z
        .boolean()
        .optional()
        .describe("Also repeats of a text, and a library's older texts."),
    }),
    output: z.object({
      sessions: z.array(
        z.object({
          sha1,
          filename: z.string(),
          number: z.int().describe('In its file, for good.'),
          parent: z.int().nullable().describe('The version that it was made from.'),
          label: z.string(),
          author: z.string(),
          current: z.boolean().describe("Whether it is its file's current text."),
          kind: z.literal('static'),
          compilation_time: z.number().describe('When it was stored, in ms since 1970.'),
          last_used_time: z.number(),
          usage_score: z.number(),
        }),
      ),
      order: sessionOrder,
      total: z.int(),
    }),
    example: { limit: 10 },
    access: 'reads',
  }),

  set_session: defineTool({
    description: "Selects a session: the person sees it, and it becomes its file's current text.",
    input: oneSession,
    output: z.object({ sha1, filename: z.string() }),
    example: { sha1: 'a'.repeat(40) },
    access: 'writes',
  }),

  prev_session: defineTool({
    description: 'Selects the session below the active one in list_sessions; stays at the bottom.',
    input: nothing,
    output: selection,
    example: {},
    access: 'writes',
    listed: 'full',
  }),

  next_session: defineTool({
    description:
      'Selects the session above the active one in list_sessions; past the top, none (null).',
    input: z.strictObject({ stayAtTop: z.boolean().optional() }),
    output: selection,
    example: {},
    access: 'writes',
    listed: 'full',
  }),

  delete_session: defineTool({
    description:
      'Deletes one version of a patch, or a whole library unless `number` is given. undo brings it back.',
    input: oneSession,
    output: z.object({ sha1, filename: z.string(), deleted: z.boolean() }),
    example: { sha1: 'a'.repeat(40) },
    access: 'destroys',
    listed: 'full',
  }),

  get_session_order: defineTool({
    description: 'The order in which sessions are listed and stepped through.',
    input: nothing,
    output: ordered,
    example: {},
    access: 'reads',
    listed: 'full',
  }),

  set_session_order: defineTool({
    description: 'Lists sessions newest first (chronological) or most used first (usage).',
    input: z.strictObject(ordered.shape),
    output: ordered,
    example: { order: 'usage' },
    access: 'writes',
    listed: 'full',
  }),
};
