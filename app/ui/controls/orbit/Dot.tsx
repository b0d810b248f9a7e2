import { onCleanup } from 'solid-js';
import type { OrbitPoint } from '../../../../shared/contract/tools/orbit';
import { isSwitch } from '../../../../shared/engine/player/controls';
import { createSliderRole, type PointerOn } from '../panel/gestures';
import { accessibleName } from '../panel/layout';
import { setValue, type ControlSurface, type WidgetProps } from '../panel/surface';
import { formatValue } from '../panel/values';

interface DotProps extends WidgetProps {
  at: OrbitPoint;
  centre: OrbitPoint;
  /** A dot that is out keeps its value while the centre and the ring move. */
  out: boolean;
  onToggle: () => void;
  onGrab: (down: PointerOn) => void;
}

/** A finger that rests this long on a dot, and slips no further, does what Shift-click does. */
const holdMs = 500;
const holdSlopPx = 8;

/** A button's value is held, not stored. */
const pressing = (surface: ControlSurface): ControlSurface => ({
  ...surface,
  move: (values) => Object.entries(values).forEach(([path, on]) => surface.press(path, on > 0)),
});

/** One control in the Orbit view, with its label and value. */
export function Dot(props: DotProps) {
  const widget = (): WidgetProps => ({
    control: props.control,
    surface: props.control.kind === 'button' ? pressing(props.surface) : props.surface,
  });
  const role = createSliderRole(widget, () => props.onToggle());
  const text = () => {
    const value = props.surface.value(props.control);
    if (isSwitch(props.control)) return value > 0 ? 'on' : 'off';
    return formatValue(props.control, value);
  };
  /** Labels lie on the side that faces away from the centre, where dots crowd least. */
  const side = () => {
    const [x, y] = [props.at[0] - props.centre[0], props.at[1] - props.centre[1]];
    if (Math.abs(x) > Math.abs(y) && Math.abs(props.at[0]) < 0.7) return x < 0 ? 'left' : 'right';
    return props.at[1] > 0.75 || (y < 0 && props.at[1] > -0.75) ? 'above' : 'below';
  };

  let hold: { down: PointerEvent; timer: number } | undefined;
  const endHold = () => clearTimeout(hold?.timer);
  onCleanup(endHold);
  function press(down: PointerOn): void {
    endHold();
    if (down.shiftKey) {
      props.onToggle();
      return;
    }
    if (down.pointerType !== 'mouse')
      hold = { down, timer: window.setTimeout(props.onToggle, holdMs) };
    props.onGrab(down);
  }
  function slip({ clientX, clientY }: PointerEvent): void {
    if (hold && Math.hypot(clientX - hold.down.clientX, clientY - hold.down.clientY) > holdSlopPx)
      endHold();
  }

  return (
    <div
      {...role}
      class="orbit-dot"
      title={props.control.tooltip || props.control.path}
      aria-description={props.out ? 'Out. Enter brings it back.' : 'Enter takes it out.'}
      data-out={props.out}
      data-switch={isSwitch(props.control)}
      data-side={side()}
      style={{ left: `${50 + 50 * props.at[0]}%`, top: `${50 + 50 * props.at[1]}%` }}
      onPointerDown={press}
      onPointerMove={slip}
      onLostPointerCapture={endHold}
      onContextMenu={(event) => hold && event.preventDefault()}
      onDblClick={(event) => event.shiftKey || setValue(widget(), props.control.init)}
    >
      <span>
        {accessibleName(props.control)}
        <small>{text()}</small>
      </span>
    </div>
  );
}
