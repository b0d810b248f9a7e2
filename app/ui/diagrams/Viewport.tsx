import Maximize from 'lucide-solid/icons/maximize';
import Minus from 'lucide-solid/icons/minus';
import Plus from 'lucide-solid/icons/plus';
import { createEffect, createMemo, createSignal, on, onCleanup, onMount } from 'solid-js';
import { IconButton } from '../kit/Button';
import { fitted, opening, panned, zoomed, type Camera, type Point } from './camera';
import type { Picture } from './picture';

interface ViewportProps {
  picture: Picture;
  label: string;
  /** The scale beyond which fitting does not enlarge a small picture. */
  largest: number;
  /** A new picture of the same subject is shown where the last one was. */
  subject: string;
  onOpen?: (diagram: string) => void;
  onBack?: () => void;
}

const zoomStep = 1.5;
const keyStep = 60;
/** A press that moves less than this is a click. */
const clickTolerancePx = 5;

/** A picture that pans and zooms by mouse, touch and keyboard. */
export function Viewport(props: ViewportProps) {
  let frame!: HTMLDivElement;
  const [size, setSize] = createSignal({ width: 0, height: 0 });
  /** Until it is moved, the picture follows its frame: as it opens, or fitted. */
  const [chosen, choose] = createSignal<Camera | 'opening' | 'fit'>('opening');
  const fit = () => fitted(props.picture, size(), props.largest);
  const camera = createMemo(() => {
    const now = chosen();
    if (now === 'opening') return opening(props.picture, size(), props.largest);
    return now === 'fit' ? fit() : now;
  });
  const middle = () => ({ x: size().width / 2, y: size().height / 2 });
  const pan = (x: number, y: number) => choose(panned(camera(), { x, y }, props.picture, size()));
  const zoom = (factor: number, about = middle()) =>
    choose(zoomed(camera(), factor, about, fit().scale / 2));

  onMount(() => {
    const measure = () => setSize({ width: frame.clientWidth, height: frame.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(frame);
    measure();
    onCleanup(() => observer.disconnect());
  });
  createEffect(
    on([() => props.subject, () => props.picture], ([subject], before) => {
      if (subject !== before?.[0]) choose('opening');
      else if (typeof chosen() === 'object') pan(0, 0);
    }),
  );

  const pointAt = ({ clientX, clientY }: MouseEvent): Point => {
    const { left, top } = frame.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  const fingers = new Map<number, Point>();
  const apart = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
  const onPointerMove = (event: PointerEvent) => {
    const { pointerId } = event;
    const [from, to] = [fingers.get(pointerId), pointAt(event)];
    if (!from || (!frame.hasPointerCapture(pointerId) && apart(from, to) < clickTolerancePx))
      return;
    // With the capture, the click that ends a drag goes to the frame and opens no box.
    frame.setPointerCapture(pointerId);
    const other = [...fingers].find(([id]) => id !== pointerId)?.[1];
    if (other) zoom(apart(to, other) / Math.max(1, apart(from, other)), other);
    else pan(to.x - from.x, to.y - from.y);
    fingers.set(pointerId, to);
  };
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    // A pinch on a trackpad arrives as small turns of the wheel, with Ctrl.
    const turn = Math.max(-40, Math.min(40, event.deltaY * (event.ctrlKey ? 1.5 : 0.4)));
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(-event.deltaX, 0);
    else zoom(2 ** (-turn / 100), pointAt(event));
  };

  const open = ({ target }: Event) => {
    const diagram = target instanceof SVGElement && target.dataset.diagram;
    if (!diagram) return;
    frame.focus();
    props.onOpen?.(diagram);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const act = {
      ArrowLeft: () => pan(keyStep, 0),
      ArrowRight: () => pan(-keyStep, 0),
      ArrowUp: () => pan(0, keyStep),
      ArrowDown: () => pan(0, -keyStep),
      '+': () => zoom(zoomStep),
      '=': () => zoom(zoomStep),
      '-': () => zoom(1 / zoomStep),
      '0': () => choose('fit'),
      Enter: () => open(event),
      Backspace: () => {
        frame.focus();
        props.onBack?.();
      },
    }[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  };
  /** Brings a box that Tab has reached into the frame. */
  const onFocusIn = ({ target }: FocusEvent) => {
    if (!(target instanceof SVGElement) || !target.matches(':focus-visible')) return;
    const [box, room] = [target.getBoundingClientRect(), frame.getBoundingClientRect()];
    const x = room.x + room.width / 2 - (box.x + box.width / 2);
    const y = room.y + room.height / 2 - (box.y + box.height / 2);
    if (Math.abs(x) > room.width / 2 || Math.abs(y) > room.height / 2) pan(x, y);
  };

  return (
    <div class="viewport">
      <div
        ref={frame}
        class="viewport-frame"
        role="group"
        aria-label={props.label}
        aria-description="Arrows pan, plus and minus zoom, and 0 fits."
        tabindex="0"
        onPointerDown={(event) =>
          event.button === 0 && fingers.set(event.pointerId, pointAt(event))
        }
        onPointerMove={onPointerMove}
        onPointerLeave={({ pointerId }) => fingers.delete(pointerId)}
        onPointerUp={({ pointerId }) => fingers.delete(pointerId)}
        on:wheel={{ handleEvent: onWheel, passive: false }}
        onClick={open}
        onDblClick={(event) =>
          props.picture.links.size === 0 && zoom(zoomStep ** 2, pointAt(event))
        }
        on:keydown={onKeyDown}
        onFocusIn={onFocusIn}
      >
        <div
          class="picture"
          style={{ translate: `${camera().x}px ${camera().y}px`, scale: camera().scale }}
        >
          {props.picture.svg}
        </div>
      </div>
      <div class="viewport-buttons">
        <IconButton label="Zoom out" icon={Minus} onClick={() => zoom(1 / zoomStep)} />
        <IconButton label="Zoom in" icon={Plus} onClick={() => zoom(zoomStep)} />
        <IconButton label="Fit" icon={Maximize} onClick={() => choose('fit')} />
      </div>
    </div>
  );
}
