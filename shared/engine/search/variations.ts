import { seededRandom } from '../random';
import type { Params } from '../../contract/tools/fields';
import type { SoundReport } from '../../contract/tools/report';
import { isBroken } from '../analysis/summary';
import { type Axis, reflect } from './axes';

/**
 * Each control moves by up to `amount` of its travel. A choice has nothing in between, so there
 * the amount is the chance of a new draw.
 */
export function drawVariations(
  axes: Axis[],
  start: Params,
  { amount, count, seed }: Record<'amount' | 'count' | 'seed', number>,
): Params[] {
  const random = seededRandom(seed);
  const vary = (axis: Axis) => {
    const value = start[axis.path]!;
    if (axis.choices) return random() < amount ? axis.valueAt(random()) : value;
    return axis.valueAt(reflect(axis.positionOf(value) + amount * (2 * random() - 1)));
  };
  const draw = () => Object.fromEntries(axes.map((axis) => [axis.path, vary(axis)]));
  const seen = new Set([JSON.stringify(start)]);
  const variations: Params[] = [];
  // A few switches have only so many settings, and none is worth hearing twice.
  for (let tries = 0; variations.length < count && tries < 50 * count; tries++) {
    const params = draw();
    const key = JSON.stringify(params);
    if (!seen.has(key)) variations.push(params);
    seen.add(key);
  }
  return variations;
}

/** Why a variation is dropped, if it is: it is broken, or has a severe fault that is new. */
export function reasonToDrop({ issues }: SoundReport, original: SoundReport | null): string | null {
  const severe = issues.filter(({ severity }) => severity === 'severe');
  const isOld = ({ kind }: (typeof issues)[number]) =>
    original?.issues.some((it) => it.kind === kind && it.severity === 'severe');
  return (isBroken(issues) ? severe[0] : severe.find((issue) => !isOld(issue)))?.message ?? null;
}
