import { z } from 'zod';
import { limits } from '../limits';
import { patchFields, sha1 } from './fields';
import { input } from './take';
import { defineTool } from './tool';

const action = z.enum(['start', 'stop', 'toggle']);
const runTransport = z.object({ action, nonce: z.number() });
const polyphony = z.object({ sha1, voices: z.int(), warnings: z.array(z.string()).optional() });

const liveInput = input.extend({ type: z.enum([...input.shape.type.options, 'microphone']) });
export type LiveInput = z.infer<typeof liveInput>;

/** Whether the patch sounds, on how many voices, and what it is fed. */
export const transportTools = {
  run_audio: defineTool({
    description:
      "Turns the live sound on or off, on the person's speakers. It follows every edit. " +
      'A selected song loops. Rendering tools do not need it.',
    input: z.strictObject({ ...patchFields, state: z.enum(['on', 'off', 'toggle']) }),
    output: z.object({
      sha1: sha1.optional(),
      state: z.enum(['on', 'off']).describe('What it is now.'),
      runTransport,
      warnings: z.array(z.string()).optional(),
    }),
    example: { state: 'on' },
    access: 'writes',
  }),

  run_transport: defineTool({
    description: 'An older name for run_audio.',
    input: z.strictObject({ ...patchFields, action }),
    output: z.object({ sha1: sha1.optional(), runTransport }),
    example: { action: 'start' },
    access: 'writes',
    listed: 'full',
  }),

  get_polyphony: defineTool({
    description: 'How many voices the live patch has; 0 is mono.',
    input: z.strictObject({ ...patchFields }),
    output: polyphony,
    example: {},
    access: 'reads',
    listed: 'full',
  }),

  set_polyphony: defineTool({
    description:
      'Sets how many voices the live patch has; 0 is mono, where `effect` is left out. Notes set ' +
      "each voice's freq, gain and gate. It is stored with the patch.",
    input: z.strictObject({ ...patchFields, voices: z.int().min(0).max(limits.voices) }),
    output: polyphony,
    example: { voices: 8 },
    access: 'writes',
    listed: 'full',
  }),

  set_input: defineTool({
    description:
      "Chooses what the live patch's inputs are fed: a test signal, a looped sound or file, or " +
      'the microphone, which the person must allow. The fields of `input` may also be given bare.',
    input: z.strictObject({ input: liveInput.optional(), ...liveInput.partial().shape }),
    output: z.object({ input: liveInput }),
    example: { input: { type: 'sine', hz: 220 } },
    access: 'writes',
    listed: 'full',
    paths: { 'input.path': 'read', path: 'read' },
  }),

  set_midi_input: defineTool({
    description:
      'Listens to a MIDI device, to `all`, or to none (null). The browser may ask first.',
    input: z.strictObject({ device: z.string().nullable() }),
    output: z.object({
      selected: z.string().nullable(),
      devices: z.array(z.object({ id: z.string(), name: z.string() })),
    }),
    example: { device: 'all' },
    access: 'writes',
    listed: 'never',
  }),

  record: defineTool({
    description:
      'Records the live sound before the limiter; `on` starts audio too. After `off` the studio ' +
      'offers the WAV, and with `keep` it also goes to the render folder.',
    input: z.strictObject({
      ...patchFields,
      state: z.enum(['on', 'off']),
      keep: z.boolean().default(false),
    }),
    output: z.object({
      state: z.enum(['on', 'off']),
      durationMs: z.number().optional(),
      path: z.string().optional(),
      url: z.string().optional(),
    }),
    example: { state: 'on' },
    access: 'writes',
    listed: 'never',
  }),
};
