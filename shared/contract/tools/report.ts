import { z } from 'zod';
import { errorCodes } from '../errors';

const issueKind = z.enum([
  'silence',
  'non_finite',
  'runaway',
  'clipping',
  'dc_offset',
  'click',
  'stuck_note',
  'aliasing',
  'phase_cancellation',
  'too_quiet',
  'heavy',
  'precision',
  'true_peak',
  'out_of_tune',
  'masking',
]);
export type IssueKind = z.infer<typeof issueKind>;

export const issue = z.object({
  kind: issueKind,
  severity: z.enum(['severe', 'warning', 'info']),
  message: z.string(),
  hint: z.string(),
  atMs: z.number().optional(),
});
export type Issue = z.infer<typeof issue>;

/** What samples alone can tell. A measurement that does not apply is null, or left out. */
export const soundReport = z.object({
  summary: z.string(),
  score: z.number().describe('100, less only for faults.'),
  issues: z.array(issue),
  loudnessLufs: z.number(),
  truePeakDb: z.number(),
  f0Hz: z.number().nullable(),
  centroidHz: z.number(),
  pitch: z.object({
    kind: z.enum(['note', 'moving', 'chord', 'inharmonic', 'none']),
    notes: z.array(z.string()).describe('The note, the notes of a chord, or the ends of a move.'),
    cents: z.number().optional(),
  }),
  harmonicsDb: z.array(z.number()).optional(),
  envelope: z.object({
    attackMs: z.number().nullable(),
    decayMs: z.number().nullable(),
    sustainDb: z.number().nullable(),
    releaseMs: z.number().nullable(),
  }),
  stereo: z
    .object({
      correlation: z.number(),
      balanceDb: z.number(),
      monoLossDb: z.number().describe('0 for equal sides, 3 for unrelated ones.'),
      widthByOctave: z
        .array(z.object({ hz: z.number(), width: z.number() }))
        .describe('0 is mono, 0.5 unrelated, 1 opposed.'),
    })
    .optional(),
  onNoise: z
    .object({
      gainDb: z.number(),
      centroidHz: z.number(),
      correlation: z.number(),
      balanceDb: z.number(),
    })
    .optional()
    .describe('What an effect that is linear makes of pink noise.'),
});
export type SoundReport = z.infer<typeof soundReport>;

const probeFigures = {
  min: z.number().nullable().describe('Of its finite values, at every sample and in every voice.'),
  max: z.number().nullable(),
  firstNonFiniteMs: z.number().nullable().describe('Null if it is never NaN or infinite.'),
  firstNonFiniteSample: z.number().optional().describe('From 0.'),
  firstNonFinite: z.string().optional().describe('NaN, Infinity or -Infinity.'),
};

/** What a named signal or a bargraph did during a take. */
const probeReading = z.object({
  name: z.string(),
  kind: z.enum(['signal', 'function', 'bargraph']),
  source: z.string().describe("Its file and line, or a bargraph's path."),
  ...probeFigures,
  trace: z
    .array(z.number().nullable())
    .optional()
    .describe('Its value at the start of each twentieth of the take.'),
  parts: z
    .array(z.object({ label: z.string(), ...probeFigures }))
    .optional()
    .describe('Each use and output, if it has several.'),
  note: z.string().optional(),
});
export type ProbeReading = z.infer<typeof probeReading>;

/** A patch's report: how it was played, and how that sounded. */
export const report = soundReport.extend({
  sha1: z.string(),
  take: z.record(z.string(), z.unknown()).describe('What was played.'),
  path: z.string().optional().describe('The WAV, where a bridge is there to write it.'),
  url: z.string().optional(),
  changes: z.string().optional().describe('Against the version before, played in the same way.'),
  probes: z
    .array(probeReading)
    .optional()
    .describe('From listen: the names asked for, then every bargraph.'),
  warnings: z.array(z.string()).optional(),
});
export type Report = z.infer<typeof report>;

/** The report made after an edit. Where the patch could not be played, `error` says why. */
export const verdict = report
  .partial()
  .required({ summary: true, score: true, issues: true, sha1: true })
  .extend({
    filename: z.string(),
    version: z.number().describe('Of the state that it judged.'),
    stale: z.boolean().optional().describe('The sound has changed, and a new verdict is due.'),
    error: z.object({ code: z.enum(errorCodes), message: z.string(), hint: z.string() }).optional(),
  });
export type Verdict = z.infer<typeof verdict>;
