import { z } from 'zod';

/** An object of numbers. Several tools repeat these, so its listing does not name each twice. */
function numbers<const Name extends string>(...names: Name[]) {
  const shape = Object.fromEntries(names.map((name) => [name, z.number()]));
  return z.object(shape as Record<Name, z.ZodNumber>).meta({ required: undefined });
}

const spectrumFeatures = numbers('rmsDbQ', 'centroidHz', 'rolloff95Hz', 'flatnessQ', 'crestDbQ');

export const spectrumSummary = z.object({
  type: z.literal('spectrum_summary_v1'),
  capturedAt: z.number().optional(),
  windowAtMs: z.number().optional(),
  frame: numbers('sampleRate', 'fftSize', 'fmin', 'fmax', 'floorDb', 'bandsCount'),
  bandsDbQ: z.array(z.number()),
  peaks: z.array(numbers('hz', 'dbQ', 'q')),
  features: spectrumFeatures,
  audioQuality: numbers(
    'peakDbFSQ',
    'clipSampleCount',
    'clipRatioQ',
    'dcOffsetQ',
    'clickCount',
    'clickScoreQ',
  ),
  delta: z.record(z.string(), z.number()).optional(),
  warning: z.string().optional(),
});
export type SpectrumSummary = z.infer<typeof spectrumSummary>;

/** An object that is validated in full but listed only by a description, being spelt out elsewhere. */
export const listedBriefly = <Schema extends z.ZodObject>(
  schema: Schema,
  description: string,
): Schema =>
  schema.meta({
    description,
    properties: undefined,
    required: undefined,
    additionalProperties: undefined,
  });

export const spectrumSeries = z.array(
  z.object({ tMs: z.number(), summary: listedBriefly(spectrumSummary, 'A spectrum_summary_v1.') }),
);
export type SpectrumSeries = z.infer<typeof spectrumSeries>;

export const spectrumAggregate = z.object({
  mode: z.literal('max_hold'),
  summary: spectrumSummary,
});
export type SpectrumAggregate = z.infer<typeof spectrumAggregate>;

const transient = numbers('durationMs', 'centroidHz', 'rolloff95Hz', 'flatness', 'spectralFluxDb');
const byBand = z.record(z.string(), z.number());

export const audioMetrics = z.object({
  type: z.literal('audio_metrics_v2'),
  envelope: numbers(
    'attackMs',
    'peakDbFS',
    'sustainStartMs',
    'sustainEndMs',
    'releaseMs',
    'decaySlopeDbPerS',
  ),
  attack: transient,
  sustain: z.object({
    durationMs: z.number(),
    f0Hz: z.number().describe('0 where there is no pitch; `note` says why.'),
    f0Confidence: z.number(),
    harmonicsDb: z.array(z.number()),
    hnrDb: z.number(),
    roughnessDb: byBand,
    modulationDepthDb: byBand,
    features: numbers('centroidHz', 'rolloff95Hz', 'flatness'),
    note: z.string().optional(),
  }),
  release: transient,
  warnings: z.array(z.string()).optional(),
});
export type AudioMetrics = z.infer<typeof audioMetrics>;

const noEffect = 'Accepted, and has no effect.';

export const metricsOptions = z.strictObject({
  fmin: z.number().min(1).optional().describe('The lowest f0. Default 50.'),
  fmax: z.number().min(1).optional().describe('The highest f0. Default 2000.'),
  nHarm: z.int().min(1).max(64).optional().describe('Default 16.'),
  plateauCapS: z.number().positive().optional().describe('Seconds of sustain read. Default 2.'),
  plateauFrac: z.number().positive().max(1).optional().describe(noEffect),
  plateauMinLenS: z.number().positive().optional().describe(noEffect),
  roughnessBands: z.array(z.array(z.number().min(0)).length(2)).optional(),
});
export type MetricsOptions = z.infer<typeof metricsOptions>;
