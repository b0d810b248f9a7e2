import { onCleanup } from 'solid-js';
import { accessibleName } from './layout';
import type { WidgetProps } from './surface';
import { formatValue, valueAfterKey } from './values';

/** A pointer event, as an element's own handler gets it. */
export type PointerOn<T extends Element = Element> = PointerEvent & { currentTarget: T };

/** What a widget does while it is dragged, and afterwards. */
export interface Drag {
  /** The pointer's way since the last call, in pixels. */
  move: (dx: number, dy: number, event: PointerEvent) => void;
  end: () => void;
}

/** Gives a function that follows a pressed pointer. A drag also ends when its widget goes away. */
export function createDragging(): (down: PointerOn, drag: Drag) => void {
  let finish: (() => void) | null = null;
  onCleanup(() => finish?.());

  return (down, drag) => {
    finish?.();
    const listening = new AbortController();
    const follow = (type: 'pointermove' | 'pointerup' | 'pointercancel', act: typeof moved) =>
      window.addEventListener(
        type,
        (event) => {
          if (event.pointerId === down.pointerId) act(event);
        },
        { signal: listening.signal },
      );
    let last: PointerEvent = down;
    const moved = (event: PointerEvent) => {
      const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
      last = event;
      if (dx !== 0 || dy !== 0) drag.move(dx, dy, event);
    };
    finish = () => {
      finish = null;
      listening.abort();
      drag.end();
    };
    down.currentTarget.setPointerCapture(down.pointerId);
    follow('pointermove', moved);
    follow('pointerup', finish);
    follow('pointercancel', finish);
  };
}

/** Gives handlers that end a gesture of the keyboard, so that a held arrow key is one edit. */
export function createKeyGesture(end: () => void) {
  let open = false;
  const close = () => {
    if (open) end();
    open = false;
  };
  onCleanup(close);
  return { begin: () => (open = true), close };
}

/** The attributes and keys that make any element a control's slider. */
export function createSliderRole(widget: () => WidgetProps, onEnter: () => void) {
  const value = () => widget().surface.value(widget().control);
  const gesture = createKeyGesture(() => widget().surface.endGesture());
  return {
    role: 'slider' as const,
    tabindex: 0,
    get 'aria-label'() {
      return accessibleName(widget().control);
    },
    get 'aria-valuemin'() {
      return widget().control.min;
    },
    get 'aria-valuemax'() {
      return widget().control.max;
    },
    get 'aria-valuenow'() {
      return value();
    },
    get 'aria-valuetext'() {
      return formatValue(widget().control, value());
    },
    onKeyDown(event: KeyboardEvent) {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const next = valueAfterKey(widget().control, value(), event);
      if (next === null && event.key !== 'Enter') return;
      event.preventDefault();
      if (next === null) {
        onEnter();
        return;
      }
      gesture.begin();
      widget().surface.move({ [widget().control.path]: next });
    },
    onKeyUp: gesture.close,
    onBlur: gesture.close,
  };
}

/** The index that an arrow, Home or End leads to in a row of `count`; null for other keys. */
export function indexAfterKey(key: string, index: number, count: number): number | null {
  if (key === 'ArrowRight') return (index + 1) % count;
  if (key === 'ArrowLeft') return (index + count - 1) % count;
  if (key === 'Home') return 0;
  return key === 'End' ? count - 1 : null;
}

const arrows = new Map<string, [number, number]>([
  ['ArrowLeft', [-1, 0]],
  ['ArrowRight', [1, 0]],
  ['ArrowUp', [0, -1]],
  ['ArrowDown', [0, 1]],
]);

/** The direction on screen of an arrow key. */
export const arrowOf = ({ key }: KeyboardEvent) => arrows.get(key);
