import { toBase64 } from '@exodus/bytes/base64.js';
import { Failure } from '../../contract/errors';
import { formatBytes, limits } from '../../contract/limits';
import type { Params } from '../../contract/tools/fields';
import type { Patch } from '../measure/patch';
import { asPlayed } from '../player/assemble';
import {
  buildUiTree,
  isInstrument,
  isSwitch,
  listControls,
  listMeters,
  listSoundfiles,
  type Control,
} from '../player/controls';
import { metadataValues } from '../player/metadata';
import type { DspCode, Program, UiItem } from '../player/program';
import { clamp } from '../player/scale';
import type { Sound, Sounds } from '../player/soundfiles';
import { isPedal } from '../player/voicing';
import type { PluginControl, PluginSpec } from './spec';

/** What a plugin is made of. */
export interface PluginParts extends Pick<Patch, 'program' | 'voices' | 'presets'> {
  name: string;
  /** Its defaults, where they are not the code's. */
  values: Params;
  /** Each at its own rate. */
  sounds: Sounds;
  /** Changes when any of them does. */
  soundsKey: string;
  /** The `parameters` of the export that this one replaces. */
  earlierParameters: string[];
}

const unfit = (message: string, hint: string) => new Failure('invalid_args', message, hint);

function describeCode({ wasm, description }: DspCode, part: string): PluginSpec['process'] {
  const { size, inputs, outputs } = description;
  if (outputs === 0) {
    throw unfit(
      `${part} has no outputs, so it cannot be a plugin.`,
      'Give it at least one output.',
    );
  }
  if (Math.max(inputs, outputs) > limits.renderChannels) {
    const message = `${part} has ${inputs} inputs and ${outputs} outputs; a plugin may have ${limits.renderChannels} of each.`;
    throw new Failure(
      'too_large',
      message,
      'Split the inputs with <:, or mix the outputs with :>.',
    );
  }
  return { wasm: toBase64(wasm), stateBytes: size, inputs, outputs };
}

/** Each widget's label after those of its groups, by path. */
function listLabels(items: UiItem[], groups: string[] = []): [string, string[]][] {
  return items.flatMap((item) => {
    // The compiler writes an empty label so.
    const labels = ['', '0x00'].includes(item.label) ? groups : [...groups, item.label];
    return 'items' in item ? listLabels(item.items, labels) : [[item.address, labels]];
  });
}

/** Gives the function that describes a control or a meter of this program. */
function controlDescriber(program: Program, all: Control[]) {
  const labels = new Map(listLabels(buildUiTree(program)).reverse());
  const endings = ({ path }: Control) =>
    labels.get(path)!.map((_, depth, words) => words.slice(-1 - depth).join(' '));
  const uses = new Map<string, number>();
  for (const ending of all.flatMap(endings)) uses.set(ending, (uses.get(ending) ?? 0) + 1);
  const hasGate = all.some(({ role }) => role === 'gate');

  return (control: Control): PluginControl => {
    const { path, part, style, label, unit, tooltip, offset, init, min, max, step, scale } =
      control;
    // The compiler adds a group with the program's name only while there is no single top group.
    const root = part === 'effect' ? 'effect' : program.process.description.name;
    const hasRoot = labels.get(path)![0] === root;
    const options = 'options' in style ? style.options : [];
    return {
      ...{ path, label, unit, tooltip, part, offset, init, min, max, step, scale },
      id: hasRoot
        ? path.replace(part === 'effect' ? /(?<=^\/effect)\/[^/]*/ : /^\/[^/]*/, '')
        : path,
      name: endings(control).find((it) => uses.get(it) === 1) ?? endings(control)[0] ?? path,
      options: options.map((option) => ({ ...option, value: clamp(control, option.value) })),
      isSwitch: isSwitch(control),
      isPedal: hasGate && isPedal(control),
      role: control.role,
      midi: control.midi,
    };
  };
}

function describeSounds(sounds: Sound[]): PluginSpec['sounds'] {
  const bytes = sounds.flatMap((it) => it.channels).reduce((sum, it) => sum + it.byteLength, 0);
  if (bytes > limits.pluginSoundBytes) {
    const message = `The patch's sounds have ${formatBytes(bytes)} of samples; a plugin may hold ${formatBytes(limits.pluginSoundBytes)}.`;
    throw new Failure('too_large', message, 'Shorten them, or make them mono.');
  }
  return sounds.map(({ sampleRate, channels }) => {
    const frames = channels[0]!.length;
    const samples = new Float32Array(frames * channels.length);
    channels.forEach((channel, index) => samples.set(channel, index * frames));
    const encoded = toBase64(new Uint8Array(samples.buffer));
    return { sampleRate, channels: channels.length, frames, samples: encoded };
  });
}

/** A number that the patch declares, from 0 to `most`. */
function declaredNumber({ process }: Program, key: string, most: number): number | undefined {
  const [text] = metadataValues(process.description.meta, key);
  if (text === undefined) return undefined;
  const isWhole = key === 'latency_sec' || Number.isInteger(Number(text));
  if (text !== '' && isWhole && Number(text) >= 0 && Number(text) <= most) return Number(text);
  throw unfit(
    `declare ${key} is ${JSON.stringify(text)}.`,
    `Give it a ${key === 'latency_sec' ? '' : 'whole '}number from 0 to ${most}.`,
  );
}

/** Unless the patch says, one or two inputs beyond those of a mono or a stereo effect. */
function countSidechain(program: Program, outputs: number): number {
  const { inputs } = program.process.description;
  const isLikely = outputs <= 2 && inputs > outputs && inputs <= 2 * outputs;
  const declared = declaredNumber(program, 'sidechain', Math.max(0, inputs - 1));
  return declared ?? (isLikely ? inputs - outputs : 0);
}

/** Decides how a patch is a plugin, or fails with the reason why it cannot be one. */
export function describePlugin(parts: PluginParts): PluginSpec {
  const { name, voices, earlierParameters } = parts;
  const program = asPlayed(parts.program, voices);
  const process = describeCode(program.process, 'process');
  const effect = program.effect && describeCode(program.effect, 'effect');
  const declared = (key: string) => metadataValues(program.process.description.meta, key)[0];

  const [listed, meters] = [listControls(program), listMeters(program)];
  const describe = controlDescriber(program, [...listed, ...meters]);
  const controls = listed.map(describe);
  // An effect's `gain`, or a noise gate's `gate`, is a parameter like any other.
  const hasRole = (...roles: Control['role'][]) => listed.some(({ role }) => roles.includes(role));
  const isPlayed = voices > 0 || isInstrument(listed) || (process.inputs === 0 && hasRole('gate'));
  const isExposed = ({ role, min, max }: PluginControl) => min < max && !(isPlayed && role);
  const exposed = controls.filter(isExposed).map(({ id }) => id);
  const parameters = [...new Set([...earlierParameters, ...exposed])];
  while (parameters.length > 0 && !exposed.includes(parameters.at(-1)!)) parameters.pop();

  const valuesOf = (params: Params) =>
    listed.map((control) => {
      const isHeld = control.kind === 'button' || (isPlayed && control.role === 'gate');
      return clamp(control, isHeld ? control.init : (params[control.path] ?? control.init));
    });
  const soundNames = Object.keys(parts.sounds);
  const latencyFrames = ['latency_frames', 'latency_samples'].map((key) =>
    declaredNumber(program, key, 1_000_000),
  );
  return {
    name,
    maker: declared('author') || 'Famulus',
    licence: declared('license') ?? declared('licence') ?? '',
    version: declared('version') ?? '',
    kind: isPlayed ? 'instrument' : process.inputs > 0 ? 'effect' : 'generator',
    takesMidi: isPlayed || listed.some(({ midi }) => midi.length > 0),
    precision: program.precision,
    voices,
    sidechain: countSidechain(program, (effect ?? process).outputs),
    latency: {
      frames: latencyFrames[0] ?? latencyFrames[1] ?? 0,
      seconds: declaredNumber(program, 'latency_sec', 10) ?? 0,
    },
    process,
    effect,
    controls,
    meters: meters.map(describe),
    parameters,
    presets: [{ name: 'Default', params: parts.values }, ...parts.presets].map((preset) => ({
      name: preset.name,
      values: valuesOf(preset.params),
    })),
    sounds: describeSounds(Object.values(parts.sounds)),
    soundfiles: listSoundfiles(program).map(({ part, offset, names }) => ({
      part,
      offset,
      sounds: names.slice(0, 256).map((sound) => soundNames.indexOf(sound)),
    })),
  };
}
