import { fnv1a } from '../../contract/hash';
import { braces, cArray, cDouble, cString, generatedNote } from './c-text';
import { identify, madeByFamulus, toAscii } from './identity';
import { countPluginOutputs, type PluginControl, type PluginSpec } from './spec';

/** DPF counts a menu's options in a byte. */
const mostOptions = 255;

/** A `Text` of Parameters.hpp. `fallback` serves the hosts of ASCII if too little of it is left. */
function text(given: string, fallback = ''): string {
  const utf8 = given.replace(/\p{Cc}+/gu, ' ').trim();
  const ascii = toAscii(utf8).replaceAll('&', '+').replaceAll('<', '(').replaceAll('>', ')');
  const isLegible = ascii === utf8 || /[a-z\d%]/i.test(ascii);
  const turtle = utf8.replaceAll('\\', '\\\\').replaceAll('"', '\\u0022');
  return braces(...[utf8, turtle, isLegible ? ascii : fallback].map(cString));
}

/** An LV2 host prints a value with its unit as the format. */
const unitText = (unit: string) => text(unit === '%' ? unit : unit.replaceAll('%', 'pct'));

/** What LV2 knows each parameter by, as does the saved state of every format. */
function chooseSymbols(ids: string[]): string[] {
  const taken = new Set<string>();
  return ids.map((id) => {
    const readable = toAscii(id)
      .replace(/\W+/g, '_')
      .replace(/^_+|_+$/g, '');
    // The names of DPF's own ports start with lv2_.
    let symbol = /^(?!lv2_)[a-z]/i.test(readable) ? readable : `p_${readable}`;
    if (/[^ -~]/.test(id)) symbol += `_${fnv1a(id)}`;
    while (taken.has(symbol)) symbol += `_${fnv1a(id)}`;
    taken.add(symbol);
    return symbol;
  });
}

/** A menu's options, and after them the values of presets that it lacks. */
function listOptions({ options }: PluginControl, values: number[]): PluginControl['options'] {
  const missing = [...new Set(values)].filter((it) => !options.some(({ value }) => value === it));
  const all = [...options, ...missing.map((value) => ({ label: String(value), value }))];
  return options.length > 0 && all.length > 1 && all.length <= mostOptions ? all : [];
}

function listHints({ isSwitch, min, max, step, scale }: PluginControl, values: number[]): string[] {
  const isWhole = (value: number) => Number.isInteger(value) && Math.abs(value) <= 2 ** 24;
  const isInteger = step >= 1 && [step, min, max, ...values].every(isWhole);
  return [
    isSwitch && isInteger && 'kParameterIsBoolean',
    isInteger && 'kParameterIsInteger',
    // LV2 allows it only for a range on one side of zero.
    scale === 'log' && min > 0 && 'kParameterIsLogarithmic',
  ].filter((hint) => typeof hint === 'string');
}

/** The rows of `kParameters`. DPF's LV2 presets need the outputs to come last. */
function listParameters(spec: PluginSpec): { menus: string[]; rows: string[] } {
  const meters = spec.meters.filter(({ min, max }) => min < max);
  const symbols = chooseSymbols([...spec.parameters, ...meters.map(({ id }) => id)]);
  const menus: string[] = [];
  const row = (
    at: number,
    source: string,
    index: number,
    control?: PluginControl,
    hints = ['0'],
  ) => [
    `Source::${source}`,
    index,
    cString(symbols[at]!),
    text(control?.name ?? '(unused)', `Parameter ${at + 1}`),
    unitText(control?.unit ?? ''),
    text(control?.tooltip ?? ''),
    hints.join(' | '),
  ];
  const indexes = new Map(spec.controls.map(({ id }, index) => [id, index]));
  const inputs = spec.parameters.map((id, at) => {
    const index = indexes.get(id);
    if (index === undefined) return braces(...row(at, 'unused', 0), 0, 'nullptr');
    const control = spec.controls[index]!;
    const values = spec.presets.map((preset) => preset.values[index]!);
    const options = listOptions(control, values);
    const hints = options.length > 0 ? ['kParameterIsInteger'] : listHints(control, values);
    const start = row(at, 'control', index, control, ['kParameterIsAutomatable', ...hints]);
    if (options.length === 0) return braces(...start, 0, 'nullptr');
    const rows = options.map(({ label, value }) =>
      braces(text(label, String(value)), cDouble(value)),
    );
    menus.push(cArray(`constexpr Option kMenu${at}`, rows));
    return braces(...start, options.length, `kMenu${at}`);
  });
  const outputs = meters.map((meter, at) => {
    const index = spec.meters.indexOf(meter);
    const start = row(inputs.length + at, 'meter', index, meter, ['kParameterIsOutput']);
    return braces(...start, 0, 'nullptr');
  });
  return { menus, rows: [...inputs, ...outputs] };
}

const countPrograms = ({ parameters, presets }: PluginSpec) =>
  parameters.length > 0 ? presets.length : 0;

function describeParameters(spec: PluginSpec): string {
  const { stem, fourCharacters } = identify(spec.name);
  const { menus, rows } = listParameters(spec);
  // DPF keeps a byte for each part. LV2 takes a plugin whose first part is 0 for unstable.
  const [major = 1, minor = 0, micro = 0] = (spec.version.match(/\d+/g) ?? []).map(Number);
  const version = [major, minor, micro].reduce((sum, part) => sum * 256 + Math.min(part, 255), 0);
  const licence = /^[\w .,+()-]+$/.test(spec.licence) ? spec.licence : 'See LICENSES.md';
  const programs = spec.presets.map(({ name }, index) => text(name, `Preset ${index}`));
  const constants = [
    `Text kName = ${text(spec.name, stem)}`,
    `Text kMaker = ${text(spec.maker, 'Famulus')}`,
    `const char* kDescription = ${cString(madeByFamulus)}`,
    `const char* kLicence = ${cString(licence)}`,
    `uint32_t kVersion = ${version}`,
    `int64_t kUniqueId = d_cconst(${Array.from(fourCharacters, (it) => `'${it}'`).join(', ')})`,
    `int kSidechainInputs = ${spec.sidechain}`,
    `int kParameterCount = ${rows.length}`,
    `int kProgramCount = ${countPrograms(spec)}`,
  ];
  return `${[
    `${generatedNote}\n#pragma once`,
    '#include "../Parameters.hpp"',
    'START_NAMESPACE_DISTRHO',
    constants.map((constant) => `constexpr ${constant};`).join('\n'),
    ...menus,
    cArray('constexpr ParameterInfo kParameters', rows, '{}'),
    cArray('constexpr Text kProgramNames', programs),
    'END_NAMESPACE_DISTRHO',
  ].join('\n\n')}\n`;
}

/** The macros by which DPF is configured. */
function configure(spec: PluginSpec): string {
  const { stem, uri, clapId, fourCharacters } = identify(spec.name);
  const { kind, takesMidi } = spec;
  // Most hosts put a plugin with no inputs only in an instrument's place, which needs a MIDI input.
  const isSynth = kind !== 'effect' && spec.process.inputs === 0;
  const macros = {
    NAME: cString(stem),
    BRAND: cString('Famulus'),
    URI: cString(uri),
    CLAP_ID: cString(clapId),
    BRAND_ID: 'Fmls',
    UNIQUE_ID: fourCharacters,
    NUM_INPUTS: spec.process.inputs,
    NUM_OUTPUTS: countPluginOutputs(spec),
    IS_SYNTH: Number(isSynth),
    IS_RT_SAFE: 1,
    HAS_UI: 0,
    WANT_MIDI_INPUT: Number(takesMidi || isSynth),
    WANT_LATENCY: 1,
    WANT_PROGRAMS: Number(countPrograms(spec) > 0),
    CLAP_FEATURES: cString(isSynth ? 'instrument' : 'audio-effect'),
    VST3_CATEGORIES: cString(isSynth ? 'Instrument' : 'Fx'),
  };
  const lines = Object.entries(macros).map(
    ([key, value]) => `#define DISTRHO_PLUGIN_${key} ${value}`,
  );
  const sameId =
    "// Keeps a VST3's id the same under every version of DPF.\n#define DPF_VST3_DONT_USE_BRAND_ID";
  return `${generatedNote}\n#pragma once\n\n${lines.join('\n')}\n\n${sameId}\n`;
}

/** The generated parts of `plugin/` and `cmake/`, by path. */
export const generateHostFiles = (spec: PluginSpec): Record<string, string> => ({
  'plugin/generated/DistrhoPluginInfo.h': configure(spec),
  'plugin/generated/parameters.hpp': describeParameters(spec),
  'cmake/name.cmake': `set(PLUGIN_NAME "${identify(spec.name).stem}")\n`,
});
