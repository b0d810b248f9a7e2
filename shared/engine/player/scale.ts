import { isSwitch, type Control } from './controls';

type Range = Pick<Control, 'min' | 'max' | 'step' | 'scale'>;

/** A curve with no ratio of its own spans this one: three decades, or 60 dB. */
const defaultRatio = 1000;

/** The nearest number from `min` to `max`. */
export const within = (value: number, min: number, max: number) =>
  Math.min(max, Math.max(min, value));

/** The nearest value in the control's range. NaN, which would poison a DSP, is its default. */
export function clamp(control: Pick<Control, 'min' | 'max' | 'init'>, value: number): number {
  return within(Number.isNaN(value) ? control.init : value, control.min, control.max);
}

/** The nearest value that the widget offers: one of its options, or one of its steps. */
export function snap(control: Control, value: number): number {
  const { min, max, step, style } = control;
  const wanted = clamp(control, value);
  if ('options' in style) {
    const distance = (option: { value: number }) => Math.abs(option.value - wanted);
    const best = style.options.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    return clamp(control, best.value);
  }
  if (step === 0 || wanted === max) return wanted;
  // Rounding to the digits of the range keeps 0.1 + 0.2 from showing as 0.30000000000000004.
  const digits = within(12 - Math.ceil(Math.log10(Math.max(-min, max, step))), 0, 100);
  const stepped = min + Math.round((wanted - min) / step) * step;
  return within(Number(stepped.toFixed(digits)), min, max) + 0;
}

/**
 * How far the travel is bent, as the log of the ratio between its coarse end and its fine end.
 * `log` is fine at the bottom, and geometric over a positive range; `exp` is its mirror image.
 */
export function curvature({ min, max, scale }: Range): number {
  if (scale === 'linear') return 0;
  const ratio = min > 0 && Number.isFinite(max / min) ? max / min : defaultRatio;
  return scale === 'log' ? Math.log(ratio) : -Math.log(Math.min(ratio, defaultRatio));
}

/** Where a value lies along the control's travel, from 0 to 1, in the control's own scale. */
export function toPosition(range: Range, value: number): number {
  const { min, max } = range;
  if (!(value > min)) return 0;
  if (value >= max) return 1;
  const share = (value - min) / (max - min);
  const k = curvature(range);
  return k === 0 ? share : within(Math.log1p(share * Math.expm1(k)) / k, 0, 1);
}

/** The value at a position from 0 to 1. It is not rounded to a step: see `snap`. */
export function fromPosition(range: Range, position: number): number {
  const { min, max } = range;
  if (!(position > 0)) return min;
  if (position >= 1) return max;
  const k = curvature(range);
  const share = k === 0 ? position : Math.expm1(position * k) / Math.expm1(k);
  return within(min + share * (max - min), min, max);
}

/**
 * A value moved by `amount`, from 0 to 1, toward a random one. A choice has no values in between,
 * so there the amount is the chance of a new draw.
 */
export function towardRandom(
  control: Control,
  value: number,
  amount: number,
  random: () => number,
) {
  const { style } = control;
  const draw = random();
  if ('options' in style || isSwitch(control)) {
    const choices = 'options' in style ? style.options.map((option) => option.value) : [0, 1];
    const choice = choices[Math.floor(draw * choices.length)] ?? value;
    return random() < amount ? clamp(control, choice) : value;
  }
  const position = toPosition(control, value);
  return amount === 0
    ? value
    : snap(control, fromPosition(control, position + (draw - position) * amount));
}
