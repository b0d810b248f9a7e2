import { z } from 'zod';
import { filename, sha1 } from './fields';
import { takeFields, takePaths } from './take';
import { defineTool } from './tool';

const side = z.strictObject({
  filename: filename.optional(),
  sha1: sha1.optional(),
  preset: z.string().optional(),
  precision: takeFields.precision,
  path: z.string().optional(),
  sound: z.string().optional(),
});
/** One of the two things that are compared: a patch, or a sound. */
export type Side = z.infer<typeof side>;

const comparedSide = z.object({
  name: z.string(),
  filename: z.string().optional(),
  sha1: z.string().optional(),
  loudnessLufs: z.number(),
  cpuPercent: z.number().optional().describe('Of one core, in real time, for this take.'),
  memoryBytes: z.number().optional().describe('The state of all its voices, without sounds.'),
});

const comparison = z.object({
  summary: z.string(),
  identical: z.boolean(),
  residualDb: z.number().nullable().describe('a − b against a; -200 is none. Null if a is silent.'),
  firstDifferenceMs: z.number().nullable(),
  lagSamples: z.int().nullable().describe("b's delay. Null where the waves are unrelated."),
  polarity: z.literal([1, -1]).nullable(),
  gainDb: z.number().nullable().describe("b's level against a's."),
  alignedResidualDb: z.number().nullable().describe('With lag, polarity and gain taken out.'),
  cpuRatio: z.number().nullable().describe('b over a. Null unless both are patches.'),
  memoryRatio: z.number().nullable(),
  differences: z.array(z.object({ aspect: z.string(), message: z.string() })),
  a: comparedSide,
  b: comparedSide,
  filename: z.string().optional().describe("b's patch, or else a's."),
  take: z.record(z.string(), z.unknown()).optional().describe('What that patch was played.'),
  warnings: z.array(z.string()).optional(),
});
/** What `compare` replies. */
export type Comparison = z.infer<typeof comparison>;

export const compareTools = {
  compare: defineTool({
    description:
      'A null test: do two versions, presets, patches or sound files sound the same? Plays both ' +
      'with one take, as listen does, and subtracts b from a. Gives the residual, any lag, ' +
      'polarity or gain between them, the differences in words and in a picture, and which costs ' +
      'more CPU and memory. Use it to prove a refactoring. To match a recording by ear, use ' +
      'analyze_audio.',
    input: z.strictObject({
      a: side.describe('A patch (filename, sha1, preset, precision), or a path or a sound.'),
      b: side.default({}).describe('Likewise. Default: the active patch.'),
      ...takeFields,
      image: z.boolean().default(true),
    }),
    output: comparison,
    example: { a: { filename: 'hall.dsp' }, b: { filename: 'hall-fast.dsp' } },
    access: 'reads',
    pictures: true,
    paths: { 'a.path': 'read', 'b.path': 'read', ...takePaths },
  }),
};
