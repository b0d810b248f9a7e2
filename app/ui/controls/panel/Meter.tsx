import { Show } from 'solid-js';
import { clamp, toPosition } from '../../../../shared/engine/player/scale';
import { labelOf, accessibleName } from './layout';
import type { WidgetProps } from './surface';
import { formatValue } from './values';

/** A bargraph: a bar, a lamp (`led`) or a bare number (`numerical`). */
export function Meter(props: WidgetProps) {
  const value = () => props.surface.value(props.control);
  const text = () => formatValue(props.control, value());
  const style = () => props.control.style.type;
  return (
    <>
      <span class="ctl-label">{labelOf(props.control)}</span>
      <div
        class={style() === 'led' ? 'ctl-led' : style() === 'numerical' ? 'ctl-figure' : 'ctl-bar'}
        data-over={props.control.unit === 'dB' && value() > 0}
        role="meter"
        aria-label={accessibleName(props.control)}
        aria-valuemin={props.control.min}
        aria-valuemax={props.control.max}
        aria-valuenow={clamp(props.control, value())}
        aria-valuetext={text()}
        style={{ '--at': toPosition(props.control, value()) }}
      >
        {style() === 'numerical' && text()}
      </div>
      <Show when={style() !== 'led' && style() !== 'numerical'}>
        <span class="ctl-value" aria-hidden="true">
          {text()}
        </span>
      </Show>
    </>
  );
}
