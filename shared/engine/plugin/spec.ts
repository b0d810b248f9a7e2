import { z } from 'zod';
import { limits } from '../../contract/limits';
import { midiMessages } from '../player/metadata';

const count = (most: number) => z.int().min(0).max(most);
const base64 = z.string().regex(/^[A-Za-z0-9+/]*={0,2}$/);
const part = z.enum(['process', 'effect']);

const code = z.object({
  wasm: base64,
  stateBytes: count(limits.dspMemoryBytes),
  inputs: count(limits.renderChannels),
  outputs: count(limits.renderChannels),
});

const control = z.object({
  path: z.string(),
  /** The same from one export to the next: its path without the program's name. */
  id: z.string(),
  label: z.string(),
  /** Its label, with as many of its groups as tell it from the others. */
  name: z.string(),
  unit: z.string(),
  tooltip: z.string(),
  part,
  offset: count(limits.dspMemoryBytes),
  /** The value that the code declares. */
  init: z.number(),
  min: z.number(),
  max: z.number(),
  step: z.number(),
  scale: z.enum(['linear', 'log', 'exp']),
  options: z.array(z.object({ label: z.string(), value: z.number() })),
  isSwitch: z.boolean(),
  isPedal: z.boolean(),
  role: z.enum(['freq', 'key', 'gain', 'velocity', 'gate']).nullable(),
  midi: z.array(
    z.object({ type: z.enum(midiMessages), number: count(127).nullable(), channel: count(16) }),
  ),
});

/** Its samples are 32-bit floats, one channel after another. */
const sound = z
  .object({
    sampleRate: z.int().min(1).max(1e7),
    channels: count(256).min(1),
    frames: count(limits.pluginSoundBytes),
    samples: base64,
  })
  .refine((it) => it.samples.length === 4 * Math.ceil((4 * it.channels * it.frames) / 3));

const fields = z.object({
  name: z.string().min(1),
  maker: z.string(),
  licence: z.string(),
  version: z.string(),
  kind: z.enum(['effect', 'generator', 'instrument']),
  takesMidi: z.boolean(),
  precision: z.enum(['single', 'double']),
  voices: count(limits.voices),
  /** How many of the last inputs are a sidechain. */
  sidechain: count(limits.renderChannels),
  latency: z.object({ frames: z.number().min(0), seconds: z.number().min(0) }),
  process: code,
  effect: code.nullable(),
  controls: z.array(control),
  meters: z.array(control),
  /** The ids of the host's parameters, in its order. One that no control has keeps its place. */
  parameters: z.array(z.string()),
  /** The first is the default. Each has a value for every control. */
  presets: z.array(z.object({ name: z.string(), values: z.array(z.number()) })).min(1),
  sounds: z.array(sound),
  soundfiles: z.array(
    z.object({ part, offset: count(limits.dspMemoryBytes), sounds: z.array(z.int().min(0)) }),
  ),
});

/** All that a plugin is generated from, as JSON. It holds no C, so the bridge can take it from a tab. */
export type PluginSpec = z.output<typeof fields>;
export type PluginControl = z.output<typeof control>;

/** Whether every index and offset is one that the generated C may follow without a check. */
function isInBounds(spec: PluginSpec): boolean {
  const { controls, meters, soundfiles, sounds, presets, process, effect } = spec;
  const fits = (bytes: number) => (it: Pick<PluginControl, 'part' | 'offset'>) =>
    it.offset + bytes <= (spec[it.part]?.stateBytes ?? 0);
  return (
    process.outputs > 0 &&
    effect?.outputs !== 0 &&
    spec.sidechain <= Math.max(0, process.inputs - 1) &&
    [...controls, ...meters].every(fits(spec.precision === 'double' ? 8 : 4)) &&
    soundfiles.every(fits(4)) &&
    soundfiles.every((file) => file.sounds.every((index) => index < sounds.length)) &&
    presets.every(({ values }) => values.length === controls.length)
  );
}

export const pluginSpec = fields.refine(isInBounds, 'an index or an offset is out of bounds');

/** The patch's own outputs. */
export const countPatchOutputs = ({ process, effect }: PluginSpec): number =>
  (effect ?? process).outputs;

/** The plugin's outputs: a single one with no input goes to both sides. */
export const countPluginOutputs = (spec: PluginSpec): number =>
  Math.max(countPatchOutputs(spec), spec.process.inputs === 0 ? 2 : 1);
