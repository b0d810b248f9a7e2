import { createUniqueId, Index } from 'solid-js';
import { accessibleName, labelOf } from './layout';
import { setValue, type WidgetProps } from './surface';
import { chosenIndex, optionsOf } from './values';

const chosen = ({ control, surface }: WidgetProps) => chosenIndex(control, surface.value(control));

function choose(props: WidgetProps, index: number): void {
  const option = optionsOf(props.control)[index];
  if (option) setValue(props, option.value);
}

const Label = (props: WidgetProps) => (
  <span class="ctl-label" onDblClick={() => setValue(props, props.control.init)}>
    {labelOf(props.control)}
  </span>
);

/** A control with `[style:menu{…}]`. */
export function Menu(props: WidgetProps) {
  return (
    <>
      <Label {...props} />
      <select
        class="ctl-menu"
        aria-label={accessibleName(props.control)}
        onChange={(event) => choose(props, event.currentTarget.selectedIndex)}
      >
        <Index each={optionsOf(props.control)}>
          {(option, index) => <option selected={index === chosen(props)}>{option().label}</option>}
        </Index>
      </select>
    </>
  );
}

/** A control with `[style:radio{…}]`. */
export function Radios(props: WidgetProps) {
  const name = createUniqueId();
  return (
    <>
      <Label {...props} />
      <div class="ctl-radios" role="radiogroup" aria-label={accessibleName(props.control)}>
        <Index each={optionsOf(props.control)}>
          {(option, index) => (
            <label>
              <input
                type="radio"
                name={name}
                checked={index === chosen(props)}
                onChange={() => choose(props, index)}
              />
              {option().label}
            </label>
          )}
        </Index>
      </div>
    </>
  );
}
