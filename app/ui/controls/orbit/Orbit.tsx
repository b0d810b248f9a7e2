import { batch, createEffect, createMemo, createSignal, Index, on, onCleanup } from 'solid-js';
import type { OrbitLayout, OrbitPoint } from '../../../../shared/contract/tools/orbit';
import type { Control } from '../../../../shared/engine/player/controls';
import { isTouch } from '../../kit/media';
import { arrowOf, createDragging, createKeyGesture, type PointerOn } from '../panel/gestures';
import type { ControlSurface } from '../panel/surface';
import { fineShare } from '../panel/values';
import { Dot } from './Dot';
import {
  distance,
  innerRadius,
  placeDot,
  ringRadii,
  valueAt,
  withCentre,
  withDot,
  withRadius,
} from './geometry';
import './orbit.css';

interface OrbitProps {
  controls: Control[];
  surface: ControlSurface;
  stored: OrbitLayout;
  onArranged: (orbit: OrbitLayout) => void;
}

type Rearrange = (start: OrbitLayout, point: OrbitPoint) => OrbitLayout;

/** How far an arrow key moves the centre or the ring. */
const keyWay = 0.03;

/** Each control is a dot, and its distance from the centre is its value. */
export function Orbit(props: OrbitProps) {
  let field: HTMLDivElement | undefined;
  const drag = createDragging();
  // The arrangement under the person's hand, until the store has caught up with it.
  const [moved, setMoved] = createSignal<OrbitLayout | null>(null);
  const stored = createMemo(() => props.stored);
  createEffect(on(stored, () => setMoved(null)));
  const orbit = () => moved() ?? stored();
  const isOut = ({ path }: Control) => orbit().out.includes(path);
  const place = (control: Control, index: number) =>
    placeDot(orbit(), control, props.surface.value(control), index / props.controls.length);

  /** The arrangement with every dot where it is drawn now. */
  const pinned = (): OrbitLayout => ({
    ...orbit(),
    dots: Object.fromEntries(props.controls.map((one, index) => [one.path, place(one, index)])),
  });

  const pressed = new Set<string>();
  onCleanup(() => pressed.forEach((path) => props.surface.press(path, false)));

  function arrange(next: OrbitLayout, affected: Control[]): void {
    batch(() => {
      setMoved(next);
      const values: Record<string, number> = {};
      for (const control of affected.filter((one) => !isOut(one))) {
        const { path, kind } = control;
        const value = valueAt(next, control, next.dots[path] ?? next.centre);
        if (value === props.surface.value(control)) continue;
        if (kind !== 'button') values[path] = value;
        else {
          pressed.add(path);
          props.surface.press(path, value > 0);
        }
      }
      if (Object.keys(values).length > 0) props.surface.move(values);
    });
  }

  function settle(): void {
    props.surface.endGesture();
    const next = moved();
    if (next) props.onArranged(next);
  }

  /** Follows the pointer from a point of the field, with the dots held where they are. */
  function follow(down: PointerOn, from: OrbitPoint, affected: Control[], change: Rearrange) {
    if (down.button !== 0 || !field) return;
    const [pins, unit] = [pinned(), field.clientWidth / 2];
    let [x, y] = from;
    drag(down, {
      move(dx, dy, { shiftKey }) {
        const scale = (shiftKey ? fineShare : 1) / unit;
        // A finger that rests on a dot takes it out in mid-drag.
        const start = { ...pins, out: orbit().out };
        arrange(change(start, [(x += dx * scale), (y += dy * scale)]), affected);
      },
      end: settle,
    });
  }

  function grabRing(down: PointerOn) {
    const { left = 0, top = 0, width = 1 } = field?.getBoundingClientRect() ?? {};
    const from: OrbitPoint = [
      (2 * (down.clientX - left)) / width - 1,
      (2 * (down.clientY - top)) / width - 1,
    ];
    follow(down, from, props.controls, (start, to) =>
      withRadius(start, start.radius + distance(start.centre, to) - distance(start.centre, from)),
    );
  }

  function toggle(control: Control): void {
    const others = orbit().out.filter((path) => path !== control.path);
    setMoved({ ...pinned(), out: isOut(control) ? others : [...others, control.path] });
    settle();
  }

  const keys = createKeyGesture(settle);
  function steer(event: KeyboardEvent, change: Rearrange): void {
    const [dx, dy] = arrowOf(event) ?? [0, 0];
    if (dx === dy) return;
    event.preventDefault();
    keys.begin();
    const way = keyWay * (event.shiftKey ? fineShare : 1);
    arrange(change(pinned(), [dx * way, dy * way]), props.controls);
  }
  const circle = (radius: number) => ({ cx: orbit().centre[0], cy: orbit().centre[1], r: radius });

  return (
    <div class="orbit" data-crowded={props.controls.length > 14}>
      <div ref={field} class="orbit-field">
        <svg viewBox="-1 -1 2 2" role="group" aria-label="Orbit">
          <circle class="orbit-area" {...circle(orbit().radius)} />
          <circle class="orbit-half" {...circle((orbit().radius + innerRadius) / 2)} />
          <circle
            class="orbit-ring"
            {...circle(orbit().radius)}
            role="slider"
            tabindex="0"
            aria-label="Outer ring"
            aria-valuemin={ringRadii.min}
            aria-valuemax={ringRadii.max}
            aria-valuenow={orbit().radius}
            onPointerDown={grabRing}
            onKeyDown={(event) =>
              steer(event, (start, [dx, dy]) => withRadius(start, start.radius + dx - dy))
            }
            onKeyUp={keys.close}
            onBlur={keys.close}
          />
          <circle
            class="orbit-centre"
            {...circle(innerRadius)}
            role="button"
            tabindex="0"
            aria-label="Centre: the arrow keys move it"
            onPointerDown={(down) => follow(down, orbit().centre, props.controls, withCentre)}
            onKeyDown={(event) =>
              steer(event, (start, [dx, dy]) =>
                withCentre(start, [start.centre[0] + dx, start.centre[1] + dy]),
              )
            }
            onKeyUp={keys.close}
            onBlur={keys.close}
          />
        </svg>
        <Index each={props.controls}>
          {(control, index) => (
            <Dot
              control={control()}
              surface={props.surface}
              at={place(control(), index)}
              centre={orbit().centre}
              out={isOut(control())}
              onToggle={() => toggle(control())}
              onGrab={(down) => {
                const held = control();
                follow(down, place(held, index), [held], (start, to) =>
                  withDot(start, held.path, to),
                );
              }}
            />
          )}
        </Index>
      </div>
      <p class="orbit-hint">
        Nearer the centre is higher. Drag the centre or the ring to move all.{' '}
        {isTouch() ? 'Hold' : 'Shift-click'} a dot to take it out.
      </p>
    </div>
  );
}
