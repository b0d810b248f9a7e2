import { fromBase64 } from '@exodus/bytes/base64.js';
import { curvature } from '../player/scale';
import { braces, cArray, cDouble, cString, generatedNote } from './c-text';
import { countPatchOutputs, type PluginControl, type PluginSpec } from './spec';
import { translateToC } from './translate/link';

/** C99 promises strings of 4,095 characters. */
const lineChars = 4092;

function header(name: string, includes: string[], parts: string[]): string {
  const guard = `GENERATED_${name.toUpperCase()}_H`;
  const start = `${generatedNote}\n#ifndef ${guard}\n#define ${guard}`;
  const included = includes.map((path) => `#include "${path}"`).join('\n');
  return `${[start, included, ...parts, '#endif'].join('\n\n')}\n`;
}

const doubles = (name: string, values: number[]) =>
  cArray(`static const double ${name}`, values.map(cDouble), '0');

/** The rows of a `PatchControl` and a `Wiring` for each control, after the options that they name. */
function controlTables(
  kind: 'control' | 'meter',
  all: PluginControl[],
  initial: number[],
): string[] {
  const optionsName = (index: number) => `${kind}_options_${index}`;
  const options = all.flatMap(({ options }, index) => {
    const values = options.map(({ value }) => value);
    return values.length > 0 ? doubles(optionsName(index), values) : [];
  });
  const described = all.map(({ path, label, unit, min, max, step }, index) =>
    braces(...[path, label, unit].map(cString), ...[initial[index]!, min, max, step].map(cDouble)),
  );
  const wirings = all.map((control, index) =>
    braces(
      control.part === 'effect',
      control.offset,
      cDouble(control.init),
      control.role ? `ROLE_${control.role.toUpperCase()}` : 'NO_ROLE',
      control.isSwitch,
      control.isPedal,
      cDouble(curvature(control)),
      control.options.length,
      control.options.length > 0 ? optionsName(index) : 'NULL',
    ),
  );
  return [
    ...options,
    cArray(`static const PatchControl ${kind}s`, described),
    cArray(`static const Wiring ${kind === 'meter' ? 'meter_' : ''}wirings`, wirings),
  ];
}

function describe(spec: PluginSpec): string {
  const { process, effect, controls, meters, presets, latency } = spec;
  const bindings = controls.flatMap(({ midi }, index) =>
    midi.map(({ type, number, channel }) =>
      braces(index, `MIDI_${type.toUpperCase()}`, number ?? 'NO_NUMBER', channel),
    ),
  );
  const sizes = {
    VOICES: spec.voices,
    INPUTS: process.inputs,
    OUTPUTS: countPatchOutputs(spec),
    VOICE_OUTPUTS: process.outputs,
    VOICE_BYTES: process.stateBytes,
    HAS_EFFECT: Number(effect !== null),
    EFFECT_INPUTS: effect?.inputs ?? 0,
    EFFECT_BYTES: effect?.stateBytes ?? 0,
    CONTROLS: controls.length,
    METERS: meters.length,
    PRESETS: presets.length,
    BINDINGS: bindings.length,
    SOUNDFILES: spec.soundfiles.length,
  };
  const info = braces(
    ...[cString(spec.name), 'INPUTS, OUTPUTS, VOICES', cDouble(latency.frames)],
    ...[cDouble(latency.seconds), 'CONTROLS, METERS, PRESETS, controls, meters, presets'],
  );
  const presetRows = presets.map(({ name }, index) => braces(cString(name), `preset_${index}`));
  return header(
    'description',
    ['../patch.h', '../player/types.h'],
    [
      `typedef ${spec.precision === 'double' ? 'double' : 'float'} real;`,
      Object.entries(sizes)
        .map(([name, size]) => `#define ${name} ${size}`)
        .join('\n'),
      ...controlTables('control', controls, presets[0]!.values),
      ...controlTables(
        'meter',
        meters,
        meters.map(({ init }) => init),
      ),
      cArray('static const Binding bindings', bindings),
      ...presets.map(({ values }, index) => doubles(`preset_${index}`, values)),
      cArray('static const PatchPreset presets', presetRows),
      `static const PatchInfo info = ${info};`,
    ],
  );
}

function listSounds({ sounds, soundfiles }: PluginSpec): string {
  const samples = sounds.map(({ samples }, index) => {
    const lines = Array.from({ length: Math.ceil(samples.length / lineChars) }, (_, line) =>
      samples.slice(line * lineChars, (line + 1) * lineChars),
    );
    const rows = lines.map((line) => `"${line}"`);
    return cArray(`static const char* const samples_${index}`, rows, '""');
  });
  const soundRows = sounds.map(({ sampleRate, channels, frames }, index) =>
    braces(sampleRate, channels, frames, `samples_${index}`),
  );
  const lists = soundfiles.map((file) => file.sounds.join());
  const parts = soundfiles.map((file, index) =>
    cArray(`static const int parts_${index}`, file.sounds.map(String), '0'),
  );
  const fileRows = soundfiles.map(({ part, offset, sounds }, index) =>
    braces(
      part === 'effect',
      offset,
      lists.indexOf(lists[index]!),
      sounds.length,
      `parts_${index}`,
    ),
  );
  return header(
    'sounds',
    ['../player/types.h'],
    [
      ...samples,
      cArray('static const Sound sounds', soundRows),
      ...parts,
      cArray('static const Soundfile soundfiles', fileRows),
    ],
  );
}

/** Wasm declares variables that it never reads, and gives every function the same parameters. */
const unusedWarnings = ['parameter', 'variable', 'but-set-variable', 'but-set-parameter'];

function translate(spec: PluginSpec): string {
  const dsps = (['process', 'effect'] as const).flatMap((name) => {
    const code = spec[name];
    return code ? { name, wasm: fromBase64(code.wasm), stateBytes: code.stateBytes } : [];
  });
  const pragmas = (...lines: string[]) =>
    ['#ifdef __GNUC__', ...lines.map((it) => `#pragma GCC diagnostic ${it}`), '#endif'].join('\n');
  const ignored = [
    ...unusedWarnings.map((it) => `unused-${it}`),
    'tautological-compare',
    'type-limits',
  ];
  return header(
    'code',
    ['../player/wasm.h'],
    [
      pragmas('push', ...ignored.map((it) => `ignored "-W${it}"`)),
      translateToC(dsps),
      pragmas('pop'),
    ],
  );
}

/** The generated parts of `dsp/`, by path. */
export const generateDspFiles = (spec: PluginSpec): Record<string, string> => ({
  'dsp/generated/description.h': describe(spec),
  'dsp/generated/sounds.h': listSounds(spec),
  'dsp/generated/code.h': translate(spec),
});
