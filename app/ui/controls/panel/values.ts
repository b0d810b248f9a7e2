import type { Control } from '../../../../shared/engine/player/controls';
import type { Option } from '../../../../shared/engine/player/metadata';
import { fromPosition, snap, toPosition } from '../../../../shared/engine/player/scale';

const significantDigits = 4;

function countDecimals(step: number): number {
  for (let decimals = 0; decimals < 8; decimals++) {
    const scaled = step * 10 ** decimals;
    if (Math.abs(scaled - Math.round(scaled)) < scaled * 1e-5) return decimals;
  }
  return 8;
}

/** The options of a menu or of radio buttons; none for any other control. */
export const optionsOf = ({ style }: Control): Option[] =>
  'options' in style ? style.options : [];

/** The index of the option that a value means: the nearest, as a tool may set any number. */
export function chosenIndex(control: Control, value: number): number {
  const distances = optionsOf(control).map((option) => Math.abs(option.value - value));
  return distances.indexOf(Math.min(...distances));
}

/** A value with its unit, to the digits that its step can change; for a menu, its option. */
export function formatValue(control: Control, value: number): string {
  const option = optionsOf(control)[chosenIndex(control, value)];
  if (option) return option.label;
  if (!Number.isFinite(value)) return '–';
  const { min, max, step, unit } = control;
  const digitsBefore = (size: number) => Math.floor(Math.log10(size)) + 1;
  const decimals =
    step > 0
      ? Math.min(countDecimals(step), significantDigits - digitsBefore(Math.abs(value) || 1))
      : significantDigits - 1 - digitsBefore(max - min || 1);
  const digits = value.toFixed(Math.max(0, Math.min(8, decimals)));
  const text = Number(digits) === 0 ? digits.replace('-', '') : digits;
  return unit ? `${text} ${unit}` : text;
}

const semitones = 'c d ef g a b';
const timeFactors = new Map([
  ['ms in s', 0.001],
  ['ms in sec', 0.001],
  ['s in ms', 1000],
  ['s in msec', 1000],
]);

/**
 * What digits with commas or points may mean, the likeliest first. `10,000` is ten thousand in
 * English and ten in German, and `10.000` the other way round.
 */
function readNumber(digits: string): number[] {
  const grouped = (mark: string, point: string) =>
    new RegExp(`^[-+]?[1-9]\\d{0,2}([${mark} '’\u00a0\u202f]\\d{3})+(\\${point}\\d*)?$`).test(
      digits,
    )
      ? Number(digits.replace(new RegExp(`[^-\\d${point}]`, 'g'), '').replace(',', '.'))
      : NaN;
  return [grouped(',', '.'), Number(digits.replace(',', '.')), grouped('.', ',')].filter(
    (number) => !Number.isNaN(number),
  );
}

/**
 * Reads what a person typed: `0,5`, `10,000`, `1.2k`, `250 ms` for seconds, `A3` for Hz; else null.
 * Where the digits can be read in two ways, the one in the control's range wins.
 */
export function parseValue(control: Control, typed: string): number | null {
  const text = typed.trim().toLowerCase().replace('−', '-');
  const unit = control.unit.toLowerCase();

  const [, letter, accidental, octave] = /^([a-g])([#b]?)(-?\d)$/.exec(text) ?? [];
  if (letter && unit === 'hz') {
    const shift = accidental === '#' ? 1 : accidental === 'b' ? -1 : 0;
    const key = 12 * (Number(octave) + 1) + semitones.indexOf(letter) + shift;
    return snap(control, 440 * 2 ** ((key - 69) / 12));
  }

  const [, digits, suffix = ''] =
    /^([-+]?[\d.,]+(?:[\s'’]\d{3}[\d.,]*)*(?:e[-+]?\d+)?)\s*(.*)$/.exec(text) ?? [];
  const thousands = suffix === 'k' || suffix === `k${unit}`;
  const factor =
    suffix === '' || suffix === unit
      ? 1
      : thousands
        ? 1000
        : timeFactors.get(`${suffix} in ${unit}`);
  if (!digits || !factor) return null;
  const readings = readNumber(digits).map((number) => number * factor);
  const value = readings.find((one) => one >= control.min && one <= control.max) ?? readings[0];
  return value === undefined ? null : snap(control, value);
}

/** The value a share of the travel away, and at least one step or option away. */
export function nudged(control: Control, value: number, share: number): number {
  const direction = Math.sign(share);
  const options = optionsOf(control).map((option) => option.value);
  if (options.length > 0) {
    const ahead = options.filter((option) => (option - value) * direction > 0);
    return ahead.sort((a, b) => (a - b) * direction)[0] ?? value;
  }
  const next = snap(control, fromPosition(control, toPosition(control, value) + share));
  return (next - value) * direction > 0 ? next : snap(control, value + direction * control.step);
}

const keyShares = new Map([
  ['ArrowUp', 0.01],
  ['ArrowRight', 0.01],
  ['ArrowDown', -0.01],
  ['ArrowLeft', -0.01],
  ['PageUp', 0.1],
  ['PageDown', -0.1],
]);

/** With Shift held, a drag or a key goes this share of its usual way. */
export const fineShare = 0.1;

/** What a key makes of a slider's value; null for a key that means nothing to it. */
export function valueAfterKey(
  control: Control,
  value: number,
  { key, shiftKey }: Pick<KeyboardEvent, 'key' | 'shiftKey'>,
): number | null {
  if (key === 'Home') return snap(control, control.min);
  if (key === 'End') return snap(control, control.max);
  if (key === 'Delete' || key === 'Backspace') return control.init;
  const share = keyShares.get(key);
  return share ? nudged(control, value, shiftKey ? share * fineShare : share) : null;
}
