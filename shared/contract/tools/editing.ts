import { z } from 'zod';
import { diagnostic, filename, params, patchFields, sessionFields, sha1 } from './fields';
import { listedBriefly } from './metrics';
import { report } from './report';
import { defineTool } from './tool';

const label = z
  .string()
  .max(200)
  .optional()
  .describe('A few words on what changed, which the person sees beside the version.');

const listen = z
  .boolean()
  .optional()
  .describe('Adds the report of listen, with what changed since the version before.');

/** The reply of every tool that commits a text. */
export const submission = z.object({
  sha1,
  filename: z.string(),
  errors: z.string().describe('Empty when the code compiles.'),
  diagnostics: z.array(diagnostic),
  persisted: z.boolean().describe('False: nothing changed, and the last version still plays.'),
  persistOnSuccessOnly: z.boolean(),
  version: z.int(),
  inputs: z.int().optional(),
  outputs: z.int().optional(),
  voices: z.int().optional().describe('0 is mono.'),
  params: params.optional().describe('Each control by its path, with its live value.'),
  warnings: z.array(z.string()),
  settingsNotes: z
    .array(z.string())
    .optional()
    .describe('Those warnings that say what became of values, presets and voices.'),
  report: listedBriefly(report, 'As listen gives it, with `changes`.').optional(),
  keptDraft: z
    .object({ sha1, builtOn: z.boolean(), note: z.string() })
    .optional()
    .describe("The person's uncommitted typing, which was first kept as a version."),
});
export type Submission = z.infer<typeof submission>;

export const editingTools = {
  submit: defineTool({
    description:
      'Compiles Faust code and makes it the current version of its file, which the person sees ' +
      'and hears at once. A .lib filename adds or replaces a library that patches can import. ' +
      'Code that does not compile changes nothing: read `diagnostics`. For a small change, ' +
      'edit_code is shorter and builds on what the person has typed.',
    input: z.strictObject({
      code: z.string().min(1),
      filename: filename.optional().describe('Default: sketch.dsp.'),
      persistOnSuccessOnly: z
        .boolean()
        .default(true)
        .describe('False stores the code even if it does not compile.'),
      listen,
      label,
    }),
    output: submission,
    example: {
      filename: 'tone.dsp',
      code: 'import("stdfaust.lib");\nprocess = os.osc(hslider("freq", 440, 20, 2000, 1)) * 0.2;',
    },
    access: 'writes',
  }),

  edit_code: defineTool({
    description:
      'Replaces pieces of the current text of a patch or library, then compiles it as submit ' +
      'does. The edits apply in order; each `find` must match exactly once, or nothing changes. ' +
      'What the person has typed but not committed is kept as a version and built on.',
    input: z.strictObject({
      edits: z.array(z.strictObject({ find: z.string().min(1), replace: z.string() })).min(1),
      sha1: sha1
        .optional()
        .describe('The text that you read; `conflict` if the file has moved on since.'),
      ...patchFields,
      listen,
      label,
    }),
    output: submission,
    example: { edits: [{ find: '* 0.2', replace: '* 0.1' }], label: 'quieter' },
    access: 'writes',
  }),

  bake_values: defineTool({
    description:
      "Writes the live values, or a preset's, into the source as its controls' defaults, so that a " +
      'fit travels with the code. Replies as submit does; `warnings` names what could not be written.',
    input: z.strictObject({
      preset: z.string().optional().describe('Default: the live values.'),
      ...patchFields,
      listen,
      label,
    }),
    output: submission,
    example: { preset: 'Bright' },
    access: 'writes',
  }),

  set_precision: defineTool({
    description: 'Adds `declare options "[precision:double]";` to a patch, or takes it out.',
    input: z.strictObject({
      precision: z.enum(['single', 'double']),
      ...patchFields,
    }),
    output: submission,
    example: { precision: 'double' },
    access: 'writes',
    listed: 'never',
  }),

  get_errors: defineTool({
    description:
      "The compiler's errors for a session, or for code just refused, against today's libraries.",
    input: z.strictObject(sessionFields),
    output: z.object({
      sha1,
      filename: z.string(),
      errors: z.string(),
      diagnostics: z.array(diagnostic),
    }),
    example: { filename: 'tone.dsp' },
    access: 'reads',
    listed: 'full',
  }),

  set_draft: defineTool({
    description: 'Stores uncommitted typing over a session; null discards it.',
    input: z.strictObject({ sha1, filename, text: z.string().nullable() }),
    output: z.object({}),
    example: { sha1: 'a'.repeat(40), filename: 'tone.dsp', text: 'process = ' },
    access: 'writes',
    listed: 'never',
  }),
};
