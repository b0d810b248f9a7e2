import { z } from 'zod';
import { params } from './fields';
import { jobReply, waitMs } from './jobs';
import { listedBriefly } from './metrics';
import { difference } from './measure';
import { playedRecordings } from './remake';
import { issue } from './report';
import { takeFields, takePaths } from './take';
import { defineTool } from './tool';

const searchFields = {
  ...takeFields,
  paths: z
    .array(z.string())
    .min(1)
    .optional()
    .describe('The controls, or tracks, to move. Default: all.'),
  seed: z.int().optional(),
  apply: z.boolean().default(true).describe('False only reports.'),
  waitMs: waitMs.optional().describe('Answer "running" after this long.'),
};

const searchReply = jobReply.extend({
  params,
  applied: z.boolean(),
  preset: z.string().optional().describe('Holds the result, if the patch changed meanwhile.'),
  seed: z.number(),
  sha1: z.string(),
  take: z.record(z.string(), z.unknown()),
  warnings: z.array(z.string()).optional(),
  error: listedBriefly(jobReply.shape.error.unwrap(), 'Why it failed.').optional(),
});

const goals = z.strictObject({
  f0Hz: z.number().min(25).max(8000).optional(),
  centroidHz: z.number().positive().optional(),
  loudnessLufs: z.number().min(-70).max(6).optional(),
  attackMs: z.number().min(0).max(10_000).optional(),
  releaseMs: z.number().min(0).max(20_000).optional(),
  rt60S: z.number().min(0.1).max(30).optional().describe('For an effect.'),
  width: z.number().min(0).max(1).optional().describe('0 is mono, 0.5 unrelated sides.'),
  harmonicsDb: z.array(z.number()).min(2).max(32).optional().describe('From the first.'),
});
export type Goals = z.infer<typeof goals>;

const candidate = z.object({
  params,
  score: z.number(),
  summary: z.string(),
  script: z.string().optional().describe('For a song: the code for run_script that sets it.'),
});
export type Candidate = z.infer<typeof candidate>;

const limit = z.object({ path: z.string(), end: z.enum(['min', 'max']), value: z.number() });
export type ControlAtLimit = z.infer<typeof limit>;

export const searchTools = {
  mutate: defineTool({
    description:
      'Makes random variations of the live values, listens to each, drops the faulty, and says ' +
      'how each sounds different. The cleanest is set as one undo step, unless it is more faulty ' +
      "than the patch; set_run_params with a candidate's params tries another. A job: see get_job. " +
      'Given a .song, it varies the patterns.',
    input: z.strictObject({
      ...searchFields,
      amount: z.number().gt(0).max(1).default(0.25).describe("The most of a control's travel."),
      count: z.int().min(1).max(24).default(6),
    }),
    output: searchReply.extend({ candidates: z.array(candidate) }),
    example: { amount: 0.3, count: 4, seed: 1 },
    access: 'writes',
    paths: takePaths,
  }),

  evolve: defineTool({
    description:
      'Finds control values for you: write the structure with sliders for the numbers you would ' +
      'guess, and this fits them to a recording (targetPath or targetSound), to goals as listen ' +
      'measures them, or, with neither, to a clean verdict with the least change of sound. An ' +
      "instrument is played at the recording's note and length; for an effect, give the dry " +
      'sound as input. A better result is set as one undo step. atLimit and differences say what ' +
      'to change in the code before you evolve again. A job: if status is "running", call ' +
      'get_job. The same seed and maxEvaluations give the same result. ' +
      'Given a .song, it moves the levels toward a clean verdict.',
    input: z.strictObject({
      ...searchFields,
      targetPath: z.string().optional().describe('A sound file: best one note, under 2 s.'),
      targetSound: z.string().optional().describe('Or a sound from list_files.'),
      targets: playedRecordings.optional().describe('Or several, fitted with one set of values.'),
      goals: goals.optional(),
      maxEvaluations: z.int().min(1).max(1_000_000).optional().describe('Default 10000.'),
      budgetMs: z
        .number()
        .positive()
        .max(3_600_000)
        .optional()
        .describe('Default 40000, or none with maxEvaluations.'),
      workers: z.int().min(1).optional().describe('The most cores to use.'),
    }),
    output: searchReply.extend({
      distanceBefore: z.number(),
      distanceAfter: z.number().describe('0 is a match; 1, nothing in common.'),
      evaluations: z.number(),
      changes: z.string().optional().describe('Against the sound before.'),
      atLimit: z.array(limit),
      differences: z.array(difference),
      issues: z.array(listedBriefly(issue, 'As in listen.')),
    }),
    example: { targetPath: '~/samples/horn.wav', seed: 1 },
    access: 'writes',
    paths: { targetPath: 'read', 'targets.path': 'read', ...takePaths },
  }),
};

export type MutateReply = z.infer<typeof searchTools.mutate.output>;
export type EvolveReply = z.infer<typeof searchTools.evolve.output>;
