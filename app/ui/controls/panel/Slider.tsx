import { Show } from 'solid-js';
import { fromPosition, snap, toPosition } from '../../../../shared/engine/player/scale';
import { createDragging, createSliderRole, type PointerOn } from './gestures';
import { isUpright, labelOf, accessibleName } from './layout';
import { setValue, type WidgetProps } from './surface';
import { ValueField } from './ValueField';
import { fineShare } from './values';

const knobTravelPx = 180;
/** A press this near the thumb takes hold of it, and does not make it jump. */
const thumbReachPx = 10;
/** A hand that clicks may slip this far. */
const clickSlopPx = 4;

/** A range that lies evenly about zero, as a pan does, fills from its middle. */
const originOf = ({ control }: WidgetProps) =>
  control.min === -control.max ? toPosition(control, 0) : 0;

function Dial(props: { from: number; to: number; position: number }) {
  const arc = 'M9.27 34.73A18 18 0 1 1 34.73 34.73';
  return (
    <svg viewBox="0 0 44 44" aria-hidden="true">
      <path class="ctl-arc" d={arc} />
      <path
        class="ctl-arc-fill"
        d={arc}
        pathLength="1"
        stroke-dasharray={`${props.to - props.from} 2`}
        stroke-dashoffset={-props.from}
      />
      <path
        class="ctl-needle"
        d="M22 17V9"
        transform={`rotate(${270 * props.position - 135} 22 22)`}
      />
    </svg>
  );
}

/** A slider that lies or stands, or a knob. */
export function Slider(props: WidgetProps) {
  let field: HTMLInputElement | undefined;
  let handle: HTMLDivElement | undefined;
  const drag = createDragging();
  const widget = () => ({ control: props.control, surface: props.surface });
  const role = createSliderRole(widget, () => field?.focus());
  const isKnob = () => props.control.style.type === 'knob';
  const position = () => toPosition(props.control, props.surface.value(props.control));
  const from = () => Math.min(originOf(props), position());
  const to = () => Math.max(originOf(props), position());
  const reset = () => setValue(props, props.control.init);

  function grab(event: PointerOn) {
    if (event.button !== 0) return;
    const { control, surface } = widget();
    const [knob, upright] = [isKnob(), isUpright(control)];
    const box = event.currentTarget.getBoundingClientRect();
    const travel = knob ? knobTravelPx : upright ? box.height : box.width;
    // Kept apart from the value, so that moves smaller than a step add up.
    let at = position();
    const moveTo = (next: number) => {
      at = Math.max(0, Math.min(1, next));
      surface.move({ [control.path]: snap(control, fromPosition(control, at)) });
    };

    const pressed = (upright ? box.bottom - event.clientY : event.clientX - box.left) / travel;
    // A finger may only be starting to scroll, so it never makes the value jump.
    const jumps = !knob && !event.shiftKey && event.pointerType !== 'touch';
    if (jumps && Math.abs(pressed - at) * travel > thumbReachPx) moveTo(pressed);
    let dragged = 0;
    drag(event, {
      move(dx, dy, { shiftKey }) {
        dragged += Math.hypot(dx, dy);
        const way = knob ? dx - dy : upright ? -dy : dx;
        moveTo(at + (way / travel) * (shiftKey ? fineShare : 1));
      },
      // A click may be the first of two, which reset the control as one edit.
      end: () => ((dragged <= clickSlopPx && surface.endGestureSoon) || surface.endGesture)(),
    });
  }

  return (
    <>
      <span class="ctl-label" onDblClick={reset}>
        {labelOf(props.control)}
      </span>
      <div
        {...role}
        ref={handle}
        class={isKnob() ? 'ctl-knob' : 'ctl-slider'}
        aria-orientation={isUpright(props.control) ? 'vertical' : 'horizontal'}
        style={{ '--at': position(), '--from': from(), '--to': to() }}
        onPointerDown={grab}
        onDblClick={reset}
      >
        <Show when={isKnob()} fallback={<span class="ctl-thumb" />}>
          <Dial from={from()} to={to()} position={position()} />
        </Show>
      </div>
      <ValueField
        {...props}
        ref={(input) => (field = input)}
        attributes={{ tabindex: -1, 'aria-label': `Value of ${accessibleName(props.control)}` }}
        onDone={() => handle?.focus()}
      />
    </>
  );
}
