import { z } from 'zod';
import { buttonFields, controlPath } from './controls';
import { patchFields } from './fields';
import { spectrumAggregate, spectrumSeries, spectrumSummary } from './metrics';
import { noteOffFields, noteOnFields, pulseFields, sentFields } from './notes';
import { defineTool } from './tool';

const captureFields = (captureMs: number) => ({
  captureMs: z.int().min(50).max(10_000).default(captureMs),
  sampleEveryMs: z.int().min(40).max(500).default(80),
  maxFrames: z.int().min(1).max(20).default(10),
});

const settledFields = (settleMs: number) => ({
  settleMs: z.int().min(0).max(5000).default(settleMs),
  ...captureFields(300),
});

const captured = z.object({
  captureMs: z.number(),
  sampleEveryMs: z.number(),
  series: spectrumSeries,
  aggregate: spectrumAggregate,
});
const settled = captured.extend({ settleMs: z.number() });

const afterSettling = 'waits settleMs, and gives a series of live spectra with their maximum.';
const fromJustBefore = 'gives a series of live spectra from just before, with their maximum.';
const common = { access: 'writes', listed: 'full' } as const;

/** Measurements of the live sound, taken before the limiter. */
export const spectrumTools = {
  get_spectrum: defineTool({
    description:
      'The spectrum, level and faults of what is playing live now. It does not start audio. To ' +
      'judge a patch, listen tells more.',
    input: z.strictObject({ ...patchFields }),
    output: z.object({ mime: z.literal('application/json'), content: spectrumSummary }),
    example: {},
    access: 'reads',
    listed: 'full',
  }),

  set_run_param_and_get_spectrum: defineTool({
    description: `Starts audio, sets a control, ${afterSettling}`,
    input: z.strictObject({
      ...patchFields,
      path: controlPath,
      value: z.number(),
      ...settledFields(120),
    }),
    output: settled.extend({ path: z.string(), value: z.number() }),
    example: { path: '/dsp/freq', value: 880 },
    ...common,
  }),

  trigger_button_and_get_spectrum: defineTool({
    description: `Starts audio, presses a button, and ${fromJustBefore}`,
    input: z.strictObject({ ...patchFields, ...buttonFields, ...captureFields(400) }),
    output: captured.extend({ path: z.string(), holdMs: z.number() }),
    example: { path: '/dsp/gate' },
    ...common,
  }),

  midi_note_on_and_get_spectrum: defineTool({
    description: `Starts audio and a note that stays on, ${afterSettling}`,
    input: z.strictObject({ ...patchFields, ...noteOnFields, ...settledFields(120) }),
    output: settled.extend(sentFields),
    example: { note: 69 },
    ...common,
  }),

  midi_note_off_and_get_spectrum: defineTool({
    description: `Starts audio, releases a note, ${afterSettling}`,
    input: z.strictObject({ ...patchFields, ...noteOffFields, ...settledFields(80) }),
    output: settled.extend(sentFields),
    example: { note: 69 },
    ...common,
  }),

  midi_note_pulse_and_get_spectrum: defineTool({
    description: `Starts audio, plays a note for holdMs, and ${fromJustBefore}`,
    input: z.strictObject({ ...patchFields, ...pulseFields, ...captureFields(400) }),
    output: captured.extend(sentFields),
    example: { note: 69 },
    ...common,
  }),
};
