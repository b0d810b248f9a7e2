import { z } from 'zod';
import { sessionFields, sha1, view } from './fields';
import { jobProgress } from './jobs';
import { listedBriefly } from './metrics';
import { verdict } from './report';
import { songStatus } from './songs';
import { defineTool } from './tool';

export const viewTools = {
  get_state: defineTool({
    description:
      'What the person has before them: the active session, the view, and whether audio is on. ' +
      '`version` rises with every change, by anyone.',
    input: z.strictObject({}),
    output: z.object({
      sha1: sha1.nullable(),
      filename: z.string().nullable(),
      view,
      version: z.int(),
      hasDraft: z.boolean().describe('Whether the person has typing that is not committed.'),
      audio: z.enum(['on', 'off']),
      input: z.looseObject({ type: z.string() }).describe('As set_input left it.'),
      tab: z.enum(['visible', 'headless']).describe('headless: no person is watching.'),
      verdict: listedBriefly(
        verdict,
        'The report of listen, made after each edit, with the `version` that it judged; `stale` while a newer one is due.',
      ).nullable(),
      job: listedBriefly(jobProgress, 'The running or last job; get_job has all of it.').nullable(),
      song: songStatus.optional().describe('The song last used.'),
      projects: z
        .array(z.object({ folder: z.string(), path: z.string() }))
        .optional()
        .describe('Those that are open.'),
      notices: z
        .array(z.string())
        .optional()
        .describe('Of damaged files, merged work and conflicts.'),
    }),
    example: {},
    access: 'reads',
  }),

  set_view: defineTool({
    description:
      'Changes what the person sees beside the code: dsp (the Listen report), run (controls), ' +
      'svg (block diagram), signals or tasks (graphs). No other tool needs a certain view.',
    input: z.strictObject({ view }),
    output: z.object({ view }),
    example: { view: 'svg' },
    access: 'writes',
    listed: 'full',
  }),

  get_view_content: defineTool({
    description:
      "Reads a view without changing the person's: dsp is the source code, svg the block " +
      'diagram, signals and tasks Graphviz graphs, run the live spectrum. To read code, give ' +
      'view "dsp".',
    input: z.strictObject({
      view: view.optional().describe('Default: the view that is showing.'),
      ...sessionFields,
      diagram: z
        .string()
        .optional()
        .describe('One of `diagrams`, such as effect. Default: process.'),
      summary: z
        .boolean()
        .optional()
        .describe(
          'For svg, signals, tasks: 6 KB of text at most, by the names in the code. Start here.',
        ),
    }),
    output: z.object({
      view,
      mime: z.string(),
      content: z.union([z.string(), z.looseObject({})]),
      sha1: sha1.optional(),
      filename: z.string().optional(),
      draft: z.string().optional().describe("For dsp: the person's uncommitted text, if any."),
      diagrams: z.array(z.string()).optional(),
    }),
    example: { view: 'dsp' },
    access: 'reads',
  }),

  get_run_ui: defineTool({
    description:
      "A patch's controls as the compiler's tree of groups and widgets, with each one's path " +
      '(`address`), range, default and metadata.',
    input: z.strictObject(sessionFields),
    output: z.object({ sha1, ui: z.array(z.looseObject({})) }),
    example: {},
    access: 'reads',
    listed: 'full',
  }),
};
