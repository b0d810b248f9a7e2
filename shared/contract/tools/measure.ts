import { z } from 'zod';
import { params } from './fields';
import { audioMetrics, listedBriefly, metricsOptions } from './metrics';
import { issue, soundReport } from './report';
import { takeFields, takePaths } from './take';
import { defineTool } from './tool';

const warnings = z.array(z.string()).optional();
const played = z.record(z.string(), z.unknown());

const point = z.object({ hz: z.number(), gainDb: z.number(), phaseDeg: z.number() });
export type ResponsePoint = z.infer<typeof point>;

const response = z.object({
  summary: z.string(),
  points: z.array(point),
  latencySamples: z.number().nullable().describe('To the first of the impulse response.'),
  rt60S: z.number().nullable().describe('The mean at 500 Hz and 1 kHz; null with no tail.'),
  rt60ByOctave: z.array(z.object({ hz: z.number(), rt60S: z.number() })),
  thdPercent: z.number().nullable().describe('Of a 1 kHz sine at levelDb.'),
  aliasing: z
    .array(z.object({ hz: z.number(), aliasDb: z.number() }))
    .nullable()
    .describe('All folded partials against all harmonics, for sines at levelDb; null if linear.'),
  worstAliasDb: z.number().nullable(),
  nonlinear: z.boolean(),
  timeVarying: z.boolean(),
  levelDb: z.number(),
  sampleRate: z.number(),
});
export type EffectResponse = z.infer<typeof response>;

const figure = z.number().nullable();

const dynamics = z.object({
  summary: z.string(),
  kind: z.enum(['compressor', 'limiter', 'expander', 'gate', 'waveshaper', 'other', 'none']),
  curve: z
    .array(z.object({ inDb: z.number(), outDb: z.number() }))
    .describe('Peaks of a 1 kHz sine.'),
  thresholdDb: figure,
  ratio: figure.describe('At most 100.'),
  kneeDb: figure,
  attackMs: figure.describe('Until the gain in dB has covered 63% of a step.'),
  releaseMs: figure,
  ceilingDbTp: figure.describe('The highest true peak that passes a limiter.'),
  gainDb: figure.describe('Where it does not act: the makeup gain.'),
});
export type Dynamics = z.infer<typeof dynamics>;

const scannedControl = z.object({
  path: z.string(),
  effect: z.string(),
  changes: z.array(z.string()).describe('Such as level, pitch, brightness, length.'),
});
export type ScannedControl = z.infer<typeof scannedControl>;

const scanFailure = z.object({
  kind: z.enum(['dsp_trap', 'non_finite', 'runaway', 'clipping', 'out_of_tune']),
  params: params.describe('As paramSetup for listen, with the same take, they reproduce it.'),
  note: z.number().optional().describe('The note at which it fails, if not that of the take.'),
  message: z.string(),
  hint: z.string(),
});
export type ScanFailure = z.infer<typeof scanFailure>;

const scannedNote = z.object({
  note: z.number(),
  velocity: z.number(),
  cents: figure.describe("From the key's pitch; null with no pitch."),
  loudnessLufs: figure.describe('Null if it is silent or broken.'),
  lengthMs: figure.describe('From note-on until it is 40 dB down.'),
});
export type ScannedNote = z.infer<typeof scannedNote>;

const noteFailure = z.object({
  kind: z.enum([...scanFailure.shape.kind.options, 'silence', 'stuck_note', 'uneven']),
  note: z.number(),
  velocity: z.number(),
});
export type NoteFailure = z.infer<typeof noteFailure>;

const noteIssue = issue.omit({ atMs: true }).extend(noteFailure.shape);
export type NoteIssue = z.infer<typeof noteIssue>;

const key = z.int().min(0).max(127).optional();

export const difference = z.object({
  aspect: z.string(),
  message: z.string(),
  hint: z.string().describe('What to change in the patch.'),
});
export type Difference = z.infer<typeof difference>;

export const measureTools = {
  measure_response: defineTool({
    description:
      'Measures an effect (a patch with inputs): gain and phase by frequency, latency, reverb ' +
      'time (RT60), distortion (THD at 1 kHz) and aliasing, with a plot. Use it to check a filter, tune a ' +
      'reverb or set a drive. It brings its own test signals: of input, only levelDb counts ' +
      '(default -12). It says when the patch is nonlinear or varies in time, and the curve is ' +
      'then only indicative. It starts from the live values and changes nothing.',
    input: z.strictObject({
      ...takeFields,
      frequenciesHz: z
        .array(z.number().positive())
        .min(1)
        .max(256)
        .optional()
        .describe('Default: third octaves.'),
      channel: z
        .int()
        .min(1)
        .optional()
        .describe('The output to read, from 1. Default: their mean.'),
      image: z.boolean().default(true).describe('False leaves the plot out.'),
    }),
    output: response.extend({ sha1: z.string(), warnings }),
    example: { frequenciesHz: [100, 1000, 10_000] },
    access: 'reads',
    pictures: true,
    paths: takePaths,
  }),

  measure_dynamics: defineTool({
    description:
      'Measures a compressor, limiter, gate or expander: its curve, threshold, ratio, knee, attack, ' +
      'release and true-peak ceiling, with a plot; null where one does not apply. It brings its own ' +
      'test signals, for a sidechain too. It starts from the live values and changes nothing.',
    input: z.strictObject({
      ...takeFields,
      channel: z.int().min(1).optional().describe('The output to read. Default 1.'),
      image: z.boolean().default(true).describe('False leaves the plot out.'),
    }),
    output: dynamics.extend({ sha1: z.string(), warnings }),
    example: { paramSetup: { ratio: 4 } },
    access: 'reads',
    pictures: true,
    paths: takePaths,
  }),

  scan_params: defineTool({
    description:
      'Plays each control across its range, then random corners, and a low and a high note. Says ' +
      'what each control does (level, pitch, brightness, dynamics, nothing…), and gives the ' +
      'values at which the patch traps, goes non-finite, runs away or clips. Use it to learn a ' +
      'patch, and before you call one finished. It plays as listen does and changes nothing.',
    input: z.strictObject({
      ...takeFields,
      paths: z.array(z.string()).min(1).optional().describe('Default: every control.'),
    }),
    output: z.object({
      summary: z.string(),
      controls: z.array(scannedControl),
      failures: z.array(scanFailure),
      sha1: z.string(),
      take: played,
      warnings,
    }),
    example: { paths: ['cutoff', 'feedback'] },
    access: 'reads',
    paths: takePaths,
  }),

  scan_notes: defineTool({
    description:
      'Plays an instrument on each key, one note at a time, and says whether it is in tune, even ' +
      'and stable: the cents, loudness and length of each note, the notes that fail, and a plot. ' +
      "The take's first note gives the timing. It plays as listen does and changes nothing.",
    input: z.strictObject({
      ...takeFields,
      from: key.describe("MIDI. Default 36 (C2), within the patch's range."),
      to: key.describe('Default 96 (C7).'),
      step: z.int().min(1).optional().describe('Semitones. Default 1.'),
      velocities: z
        .array(z.number().positive().max(1))
        .min(1)
        .optional()
        .describe('Default [0.8].'),
      toleranceCents: z.number().positive().optional().describe('Default 10.'),
      image: z.boolean().default(true).describe('False leaves the plot out.'),
    }),
    output: z.object({
      summary: z.string(),
      issues: z.array(noteIssue).describe('One for each kind of failure, with its worst note.'),
      failures: z.array(noteFailure),
      notes: z.array(scannedNote),
      sha1: z.string(),
      take: played,
      warnings,
    }),
    example: { from: 48, to: 96, step: 6, velocities: [0.3, 1] },
    access: 'reads',
    pictures: true,
    paths: takePaths,
  }),

  analyze_audio: defineTool({
    description:
      "Listens to a recording (WAV, FLAC, MP3 or Ogg; a path, or one of the workspace's sounds) " +
      'and reports as listen does, with audio_metrics_v2. With compare, it also plays the patch ' +
      "(an instrument at the recording's note and length, unless the take says otherwise) and " +
      'gives their distance and their differences, each with what to change in the patch.',
    input: z.strictObject({
      path: z.string().optional().describe('A file on disk.'),
      sound: z.string().optional().describe('Or a sound from list_files.'),
      fromMs: z.number().min(0).optional().describe('Where in the recording to start.'),
      toMs: z.number().positive().optional(),
      compare: z.boolean().default(false),
      partials: z.int().min(1).max(64).optional().describe('List this many, with their decays.'),
      image: z.boolean().default(false).describe("Its picture; with compare, beside the patch's."),
      metricsOptions: listedBriefly(metricsOptions, 'As in render_audio.').optional(),
      ...takeFields,
    }),
    output: soundReport.extend({
      path: z.string().optional(),
      file: z.object({
        format: z.string(),
        sampleRate: z.number(),
        channels: z.number(),
        durationMs: z.number(),
      }),
      metrics: listedBriefly(audioMetrics, 'An audio_metrics_v2, as render_audio gives it.'),
      partials: z
        .array(z.object({ hz: z.number(), levelDb: z.number(), t60S: z.number().nullable() }))
        .optional()
        .describe('The loudest, by frequency. t60S is null for one that holds.'),
      distance: z.number().optional().describe('From 0, the same, to 1, nothing in common.'),
      differences: z.array(difference).optional().describe('In the order in which to mend them.'),
      sha1: z.string().optional(),
      take: played.optional(),
      warnings,
    }),
    example: { path: '~/samples/horn.wav', compare: true },
    access: 'reads',
    patchOnlyWith: 'compare',
    paths: { path: 'read', ...takePaths },
  }),
};
