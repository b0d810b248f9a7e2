import { limits } from '../../contract/limits';
import {
  metadataValues,
  parseMidi,
  parseSoundNames,
  parseStyle,
  type MidiBinding,
  type Style,
} from './metadata';
import type { DspDescription, UiItem, UiWidget } from './program';

/** What this file reads of a `Program`, so that it also serves where the wasm is not at hand. */
export interface DescribedProgram {
  process: { description: DspDescription };
  effect: { description: DspDescription } | null;
}

/** The definition that a control belongs to. */
export type Part = 'process' | 'effect';

/** What a note sets: `freq` in Hz, `key` from 0 to 127, `gain` to 1, `velocity` to 127, `gate`. */
export type VoiceRole = 'freq' | 'key' | 'gain' | 'velocity' | 'gate';

/** A widget that can be set, or a bargraph. */
export interface Control {
  /** The compiler's address, with `/effect` in front for the controls of `effect`. */
  path: string;
  part: Part;
  kind: Exclude<UiWidget['type'], 'soundfile'>;
  label: string;
  init: number;
  min: number;
  max: number;
  /** 0 where any value will do. */
  step: number;
  unit: string;
  scale: 'linear' | 'log' | 'exp';
  style: Style;
  tooltip: string;
  /** True too inside a hidden group. */
  hidden: boolean;
  midi: MidiBinding[];
  /** Whether it has `[acc:…]` or `[gyr:…]`, which ask for motion sensors that are not read. */
  sensor: boolean;
  role: VoiceRole | null;
  /** The byte offset of its value in the DSP's state. */
  offset: number;
}

/** A `soundfile` primitive: where its pointer lies in the DSP's state, and the sounds it plays. */
export interface SoundfileSlot {
  part: Part;
  offset: number;
  names: string[];
}

interface PlacedWidget {
  widget: UiWidget;
  part: Part;
  hidden: boolean;
}

const roles = new Map<string, VoiceRole>([
  ['freq', 'freq'],
  ['key', 'key'],
  ['gain', 'gain'],
  ['vel', 'velocity'],
  ['velocity', 'velocity'],
  ['gate', 'gate'],
]);

function flattenWidgets(items: UiItem[], part: Part, inHiddenGroup = false): PlacedWidget[] {
  return items.flatMap((item) => {
    const hidden =
      inHiddenGroup || metadataValues(item.meta, 'hidden').some((value) => value !== '0');
    return 'items' in item
      ? flattenWidgets(item.items, part, hidden)
      : [{ widget: item, part, hidden }];
  });
}

function withEffectPrefix(item: UiItem): UiItem {
  return 'items' in item
    ? { ...item, items: item.items.map(withEffectPrefix) }
    : { ...item, address: `/effect${item.address}` };
}

const effectUi = ({ effect }: DescribedProgram) =>
  effect?.description.ui.map(withEffectPrefix) ?? [];

const listWidgets = (program: DescribedProgram) => [
  ...flattenWidgets(program.process.description.ui, 'process'),
  ...flattenWidgets(effectUi(program), 'effect'),
];

function toControl({ widget, part, hidden }: PlacedWidget, kind: Control['kind']): Control {
  const last = (key: string) => metadataValues(widget.meta, key).at(-1) ?? '';
  const { address: path, min: from = 0, max: to = 1 } = widget;
  const scale = last('scale');
  const role = roles.get(path.slice(path.lastIndexOf('/') + 1)) ?? null;
  // A velocity from 0 to 1 would set a gain in decibels to full scale, whatever its range.
  const isLevel = role === 'gain' && (/^db/i.test(last('unit')) || Math.min(from, to) < 0);
  const playable = part === 'process' && !isMeter({ kind }) && !isLevel;
  return {
    path,
    part,
    kind,
    label: widget.label,
    init: widget.init ?? (isMeter({ kind }) ? Math.min(from, to) : 0),
    min: Math.min(from, to),
    max: Math.max(from, to),
    step: isSwitch({ kind }) ? 1 : Math.abs(widget.step ?? 0),
    unit: last('unit'),
    scale: scale === 'log' || scale === 'exp' ? scale : 'linear',
    style: parseStyle(last('style')),
    tooltip: last('tooltip'),
    hidden,
    midi: metadataValues(widget.meta, 'midi').flatMap((text) => parseMidi(text) ?? []),
    sensor: last('acc') !== '' || last('gyr') !== '',
    role: playable ? role : null,
    offset: widget.index,
  };
}

function collectControls(program: DescribedProgram, meters: boolean): Control[] {
  const byPath = new Map<string, Control>();
  for (const entry of listWidgets(program)) {
    const { type: kind, address } = entry.widget;
    if (kind === 'soundfile' || isMeter({ kind }) !== meters) continue;
    // The compiler lets bargraphs share an address; the first one stands for them.
    if (!byPath.has(address)) byPath.set(address, toControl(entry, kind));
  }
  return [...byPath.values()];
}

/** Whether it is a bargraph. */
export const isMeter = ({ kind }: Pick<Control, 'kind'>) =>
  kind === 'hbargraph' || kind === 'vbargraph';

/** Whether it is a button or a checkbox, and so either 0 or 1. */
export const isSwitch = ({ kind }: Pick<Control, 'kind'>) =>
  kind === 'button' || kind === 'checkbox';

/** Everything that can be set, in the compiler's order, then the controls of `effect`. */
export const listControls = (program: DescribedProgram) => collectControls(program, false);

/** The bargraphs, in the same order. */
export const listMeters = (program: DescribedProgram) => collectControls(program, true);

/** The compiler's tree of groups and widgets, in which each `address` is a control's path. */
export function buildUiTree(program: DescribedProgram): UiItem[] {
  const effect = effectUi(program).map((root) =>
    // Where the patch gives no top group, the compiler makes one with the program's name.
    root.label === program.effect?.description.name ? { ...root, label: 'effect' } : root,
  );
  const hasWidgets = flattenWidgets(effect, 'effect').length > 0;
  return [...program.process.description.ui, ...(hasWidgets ? effect : [])];
}

/**
 * Every `soundfile` of `process` and `effect`. One without a `url` plays the sound that its label
 * names.
 */
export function listSoundfiles(program: DescribedProgram): SoundfileSlot[] {
  return listWidgets(program)
    .filter(({ widget }) => widget.type === 'soundfile')
    .map(({ widget, part }) => {
      const names = widget.sounds ?? parseSoundNames(widget.url ?? '');
      return { part, offset: widget.index, names: names.length > 0 ? names : [widget.label] };
    });
}

/** The sounds that a program's soundfiles name, each once. */
export function listSoundNames(program: DescribedProgram): string[] {
  return [...new Set(listSoundfiles(program).flatMap(({ names }) => names))];
}

/** The voices that `[nvoices:8]` or `declare nvoices` asks for, up to the limit; else 0, for mono. */
export function declaredVoices({ process }: DescribedProgram): number {
  const { meta } = process.description;
  const inOptions = /\[\s*nvoices\s*:\s*(\d+)\s*\]/.exec(
    metadataValues(meta, 'options').join(''),
  )?.[1];
  const count = Number.parseInt(inOptions ?? metadataValues(meta, 'nvoices')[0] ?? '', 10);
  return count > 0 ? Math.min(count, limits.voices) : 0;
}

/** Whether notes can play it: it has a `gate`, and a `freq` or a `key`. */
export function isInstrument(controls: Control[]): boolean {
  const has = (role: VoiceRole) => controls.some((control) => control.role === role);
  return has('gate') && (has('freq') || has('key'));
}

/** Whether a note moves any control: by its name, or through a binding to a key. */
export function takesNotes(controls: Control[]): boolean {
  return controls.some(
    ({ role, midi }) => role !== null || midi.some(({ type }) => type.startsWith('key')),
  );
}
