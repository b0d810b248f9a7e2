import {
  buildUiTree,
  isMeter,
  listControls,
  listMeters,
  type Control,
  type DescribedProgram,
} from '../../../../shared/engine/player/controls';
import { metadataValues } from '../../../../shared/engine/player/metadata';
import type { UiGroup, UiItem } from '../../../../shared/engine/player/program';

/** A Faust group, as the panel draws it. */
export interface Group {
  type: UiGroup['type'];
  label: string;
  tooltip: string;
  items: Item[];
}

/** What a group holds. */
export type Item = Group | Control;

/** Tells a group from a control. */
export const isGroup = (item: Item): item is Group => 'items' in item;

/** The compiler writes `0x00` for an empty label. */
export const labelOf = ({ label }: { label: string }): string => (label === '0x00' ? '' : label);

/** For screen readers, which need a name even where the patch gives none. */
export const accessibleName = (control: Control): string => labelOf(control) || control.path;

/** With voices, each note sets these for itself, so a widget for them would only mislead. */
export const isPlayedByNotes = (control: Control, voices: number): boolean =>
  voices > 0 && control.role !== null;

/** In mono `effect` does not run, so its controls do nothing. */
export const needsVoices = (control: Control, voices: number): boolean =>
  voices === 0 && control.part === 'effect';

/** Whether the panel shows a widget for this control. */
export const isOffered = (control: Control, voices: number): boolean =>
  !control.hidden && !isPlayedByNotes(control, voices) && !needsVoices(control, voices);

type Widget = 'button' | 'checkbox' | 'meter' | 'menu' | 'radio' | 'number' | 'slider';

/** The widget that draws a control, by its kind and its `[style:…]`. */
export function chooseWidget(control: Control): Widget {
  const { kind, style } = control;
  if (kind === 'button' || kind === 'checkbox') return kind;
  if (isMeter(control)) return 'meter';
  if (style.type === 'menu' || style.type === 'radio') return style.type;
  if (style.type === 'knob') return 'slider';
  return kind === 'nentry' || style.type === 'numerical' ? 'number' : 'slider';
}

/** Whether a widget stands above its label, rather than lying beside it. */
export function isUpright(control: Control): boolean {
  const { kind, style } = control;
  if (chooseWidget(control) === 'slider') return style.type === 'knob' || kind === 'vslider';
  return kind === 'vbargraph' && style.type !== 'led' && style.type !== 'numerical';
}

const bare = (type: Group['type'], items: Item[]): Group => ({
  type,
  label: '',
  tooltip: '',
  items,
});

const stands = (item: Item): boolean =>
  isGroup(item) ? item.items.every(stands) : isUpright(item);

/** Knobs share a row with knobs, and named groups of them with their like. */
function rowKindOf(item: Item): 'widgets' | 'groups' | null {
  if (!stands(item)) return null;
  if (!isGroup(item)) return 'widgets';
  return item.label && item.type !== 'tgroup' ? 'groups' : null;
}

/** A column of knobs would leave most of the panel empty, so neighbours that stand share a row. */
function withRows(items: Item[]): Item[] {
  const laid: Item[] = [];
  let row: Item[] = [];
  let kindBefore = null;
  for (const item of items) {
    const kind = rowKindOf(item);
    if (!kind) laid.push(item);
    else if (kind === kindBefore) row.push(item);
    else laid.push(bare('hgroup', (row = [item])));
    kindBefore = kind;
  }
  return laid;
}

/** The groups and widgets to show, in the compiler's order. No group is empty. */
export function layOutPanel(program: DescribedProgram, voices: number): Group[] {
  const byPath = (controls: Control[]) => new Map(controls.map((one) => [one.path, one]));
  const [controls, meters] = [byPath(listControls(program)), byPath(listMeters(program))];

  function shown(item: UiItem): Item[] {
    if (!('items' in item)) {
      if (item.type === 'soundfile') return [];
      const unplaced = isMeter({ kind: item.type }) ? meters : controls;
      const control = unplaced.get(item.address);
      unplaced.delete(item.address);
      return control && isOffered(control, voices) ? [control] : [];
    }
    const items = item.items.flatMap(shown);
    if (items.length === 0) return [];
    const { type } = item;
    const tooltip = metadataValues(item.meta, 'tooltip').at(-1) ?? '';
    return [
      { type, label: labelOf(item), tooltip, items: type === 'vgroup' ? withRows(items) : items },
    ];
  }

  // The compiler wraps loose widgets in a group named after the program, which tells nothing.
  return buildUiTree(program)
    .flatMap(shown)
    .filter(isGroup)
    .map((root) => (root.label === 'dsp' ? { ...root, label: '' } : root));
}

/** The most knobs and vertical sliders that any one group sets side by side. */
export function countLongestRow(items: Item[]): number {
  const own = items.filter((item) => !isGroup(item) && isUpright(item)).length;
  return Math.max(own, ...items.filter(isGroup).map((group) => countLongestRow(group.items)));
}
