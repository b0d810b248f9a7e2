import { z } from 'zod';
import { errorCodes } from '../errors';
import { limits } from '../limits';
import { defineTool } from './tool';

/** How long a call waits for a job at most, which leaves it time to answer. */
export const longestWaitMs = limits.callMs - 5000;

export const waitMs = z.number().min(0);

const status = z.enum(['running', 'done', 'cancelled', 'failed']);

/** What the reply of every job has. */
export const jobReply = z.object({
  tool: z.string(),
  status,
  summary: z.string(),
  log: z.array(z.string()),
  error: z.object({ code: z.enum(errorCodes), message: z.string(), hint: z.string() }).optional(),
});
export type JobReply = z.infer<typeof jobReply>;

/** The running or last job, as the state carries it. */
export const jobProgress = z.object({
  tool: z.string(),
  status,
  actor: z.string(),
  filename: z.string(),
  done: z.number(),
  total: z.number(),
  message: z.string(),
});
export type JobProgress = z.infer<typeof jobProgress>;

const anyJob = z.looseObject(jobReply.pick({ tool: true, status: true, summary: true }).shape);

export const jobTools = {
  get_job: defineTool({
    description:
      'The running or last job, as that tool answers. Give waitMs to wait for ' +
      'its end; while status is "running", call again.',
    input: z.strictObject({
      waitMs: waitMs.default(0).describe(`No call waits over ${longestWaitMs}.`),
    }),
    output: anyJob,
    example: { waitMs: longestWaitMs },
    access: 'reads',
  }),

  cancel_job: defineTool({
    description:
      'Stops the running job, and answers as get_job does, with its best so far. That changes ' +
      'nothing unless keep is true.',
    input: z.strictObject({
      keep: z.boolean().default(false).describe('Set the controls to the best so far.'),
      waitMs: waitMs.optional().describe('Default: until it has stopped.'),
    }),
    output: anyJob,
    example: { keep: true },
    access: 'writes',
  }),
};
