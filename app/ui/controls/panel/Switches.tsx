import { onCleanup } from 'solid-js';
import { createDragging } from './gestures';
import { accessibleName, labelOf } from './layout';
import { setValue, type WidgetProps } from './surface';

/** How long a button stays down for a screen reader's click, which has no length of its own. */
const clickMs = 80;

const isOn = ({ control, surface }: WidgetProps) => surface.value(control) > 0;
const presses = ({ key }: KeyboardEvent) => key === ' ' || key === 'Enter';

/** Faust's `button`, which is 1 for as long as it is held. */
export function Button(props: WidgetProps) {
  const drag = createDragging();
  let held: string | null = null;
  const hold = () => {
    if (held === null) props.surface.press((held = props.control.path), true);
  };
  const release = () => {
    if (held !== null) props.surface.press(held, false);
    held = null;
  };
  onCleanup(release);

  return (
    <button
      type="button"
      class="ctl-button"
      aria-label={accessibleName(props.control)}
      aria-pressed={isOn(props)}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        hold();
        drag(event, { move: () => undefined, end: release });
      }}
      onKeyDown={(event) => {
        if (!presses(event)) return;
        event.preventDefault();
        hold();
      }}
      onKeyUp={(event) => {
        if (!presses(event)) return;
        event.preventDefault();
        release();
      }}
      onClick={(event) => {
        if (event.detail > 0) return;
        hold();
        setTimeout(release, clickMs);
      }}
      onBlur={release}
      onContextMenu={(event) => event.preventDefault()}
    >
      {labelOf(props.control)}
    </button>
  );
}

/** Faust's `checkbox`, drawn as a switch. */
export function Checkbox(props: WidgetProps) {
  return (
    <button
      type="button"
      class="ctl-switch"
      role="switch"
      aria-label={accessibleName(props.control)}
      aria-checked={isOn(props)}
      onClick={() => setValue(props, isOn(props) ? 0 : 1)}
    >
      <span class="ctl-label">{labelOf(props.control)}</span>
      <span class="ctl-toggle" />
    </button>
  );
}
