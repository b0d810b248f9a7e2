import { z } from 'zod';
import { limits } from '../limits';
import { audioMetrics, metricsOptions, spectrumSummary } from './metrics';
import { takeFields, takePaths } from './take';
import { defineTool } from './tool';

const detail = z.enum(['light', 'metrics', 'wav']);
export type Detail = z.infer<typeof detail>;

export const renderTools = {
  render_audio: defineTool({
    description:
      'Renders the patch offline, from a fresh instance with default values, and needs no live audio. ' +
      'detail "light" gives a spectrum; "metrics" gives envelope, pitch, harmonics and roughness; ' +
      '"wav" writes a Float32 WAV and gives its path. Play an instrument with notes, press a button ' +
      'with script, and feed an effect with input. It is mono unless it has notes or polyVoices. ' +
      'The same arguments give the same bytes. Read warnings first.',
    input: z.strictObject({
      detail,
      ...takeFields,
      durationMs: takeFields.durationMs.unwrap().describe(`Up to ${limits.renderMs}.`),
      channels: z
        .int()
        .min(1)
        .max(limits.renderChannels)
        .optional()
        .describe('Default 2 (mono goes to both), or all where there are more.'),
      metricsOptions: metricsOptions.optional(),
    }),
    output: z.object({
      warnings: z.array(z.string()),
      mime: z.enum(['application/json', 'audio/wav']),
      content: z.union([spectrumSummary, audioMetrics]).optional(),
      path: z.string().optional(),
      url: z.string().optional(),
      render: z.object({
        sha1: z.string(),
        fingerprint: z.string(),
        sampleRate: z.number(),
        channels: z.int(),
        durationMs: z.number(),
        polyVoices: z.int(),
        peakDbFS: z.number(),
        rmsDbFS: z.number(),
        analyserFftSize: z.int().optional(),
      }),
    }),
    example: {
      detail: 'metrics',
      durationMs: 1500,
      notes: [{ atMs: 0, note: 57, velocity: 0.8, holdMs: 1000 }],
    },
    access: 'reads',
    paths: takePaths,
  }),
};
