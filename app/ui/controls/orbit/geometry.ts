import type { OrbitLayout, OrbitPoint } from '../../../../shared/contract/tools/orbit';
import { isSwitch, type Control } from '../../../../shared/engine/player/controls';
import { fromPosition, snap, toPosition, within } from '../../../../shared/engine/player/scale';

/** The field runs from −1 to 1 both ways. Within it, the inner disc is a control's maximum. */
export const innerRadius = 0.1;
/** The range of the outer ring, at which a control has its minimum. */
export const ringRadii = { min: 0.25, max: 1 };
const edge = 0.96;

/** The layout of a patch whose Orbit was never arranged. */
export const defaultOrbit: OrbitLayout = { centre: [0, 0], radius: 0.82, dots: {}, out: [] };

type Rings = Pick<OrbitLayout, 'centre' | 'radius'>;

const fits = ([x, y]: OrbitPoint) => Math.abs(x) <= 1 && Math.abs(y) <= 1;

const inField = ([x, y]: OrbitPoint): OrbitPoint => [
  within(x, -edge, edge),
  within(y, -edge, edge),
];
/** The straight distance between two points. */
export const distance = ([x, y]: OrbitPoint, [u, v]: OrbitPoint): number =>
  Math.hypot(x - u, y - v);

const angleOf = ([x, y]: OrbitPoint, [u, v]: OrbitPoint) => Math.atan2(v - y, u - x);

/** The layout with its centre moved, within the field. */
export const withCentre = (orbit: OrbitLayout, to: OrbitPoint): OrbitLayout => ({
  ...orbit,
  centre: inField(to),
});

/** The layout with its outer ring resized, within `ringRadii`. */
export const withRadius = (orbit: OrbitLayout, radius: number): OrbitLayout => ({
  ...orbit,
  radius: within(radius, ringRadii.min, ringRadii.max),
});

/** A dot stops just inside the inner disc, so that it keeps a ray and leaves the centre free. */
export function withDot(orbit: OrbitLayout, path: string, to: OrbitPoint): OrbitLayout {
  const { centre } = orbit;
  const least = innerRadius * 0.99;
  const point = distance(centre, to) < least ? toward(centre, angleOf(centre, to), least) : to;
  return { ...orbit, dots: { ...orbit.dots, [path]: inField(point) } };
}

/** The value of a control whose dot lies at a point. A switch is on inside halfway. */
export function valueAt({ centre, radius }: Rings, control: Control, point: OrbitPoint): number {
  const position = (radius - distance(centre, point)) / (radius - innerRadius);
  return isSwitch(control)
    ? Number(position > 0.5)
    : snap(control, fromPosition(control, position));
}

/** The point at a distance from the centre, as near to an angle as the field allows. */
function toward([x, y]: OrbitPoint, angle: number, length: number): OrbitPoint {
  const at = (turn: number): OrbitPoint => [
    x + length * Math.cos(angle + turn),
    y + length * Math.sin(angle + turn),
  ];
  for (let turn = 0; turn <= Math.PI; turn += Math.PI / 90) {
    const point = [at(turn), at(-turn)].find(fits);
    if (point) return point;
  }
  return inField(at(0));
}

/**
 * Where a dot is drawn. The value rules: a dot stays where it was left while that still means its
 * value, and otherwise slides along its ray. `share` of a turn places one that was never moved.
 */
export function placeDot(
  orbit: OrbitLayout,
  control: Control,
  value: number,
  share: number,
): OrbitPoint {
  const { centre, radius } = orbit;
  const left = orbit.dots[control.path];
  if (left && (orbit.out.includes(control.path) || valueAt(orbit, control, left) === value)) {
    return left;
  }
  const angle = left ? angleOf(centre, left) : 2 * Math.PI * (share - 0.25);
  // Switches that are on, like controls at their maximum, rest on the inner disc's rim.
  return toward(centre, angle, radius - toPosition(control, value) * (radius - innerRadius));
}
