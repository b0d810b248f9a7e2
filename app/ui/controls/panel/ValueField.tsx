import { createSignal, type JSX } from 'solid-js';
import { snap } from '../../../../shared/engine/player/scale';
import { createKeyGesture } from './gestures';
import { labelOf, accessibleName } from './layout';
import { setValue, type WidgetProps } from './surface';
import { formatValue, nudged, parseValue } from './values';

interface FieldProps extends WidgetProps {
  attributes: JSX.InputHTMLAttributes<HTMLInputElement>;
  ref?: (input: HTMLInputElement) => void;
  /** Called after Enter or Escape. */
  onDone?: () => void;
}

const stepped = (props: WidgetProps, direction: number) => {
  const { control, surface } = props;
  const value = surface.value(control);
  return control.step > 0
    ? snap(control, value + direction * control.step)
    : nudged(control, value, direction / 100);
};

/** Shows a value and takes a typed one. What is being typed is never overwritten. */
export function ValueField(props: FieldProps) {
  const [typed, setTyped] = createSignal<string | null>(null);
  const arrows = createKeyGesture(() => props.surface.endGesture());
  const shown = () => typed() ?? formatValue(props.control, props.surface.value(props.control));
  const invalid = () => typed() !== null && parseValue(props.control, shown()) === null;

  function enter() {
    const value = typed() === null ? null : parseValue(props.control, shown());
    if (value !== null) setValue(props, value);
    setTyped(null);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === 'ArrowUp' || event.key === 'ArrowDown') {
      enter();
      arrows.begin();
      const next = stepped(props, event.key === 'ArrowUp' ? 1 : -1);
      props.surface.move({ [props.control.path]: next });
    } else if (event.key === 'Escape' || (event.key === 'Enter' && !invalid())) {
      if (event.key === 'Escape') setTyped(null);
      enter();
      props.onDone?.();
    } else return;
    event.preventDefault();
  }

  return (
    <input
      {...props.attributes}
      ref={props.ref}
      class="ctl-value"
      autocomplete="off"
      spellcheck={false}
      enterkeyhint="done"
      aria-invalid={invalid()}
      value={shown()}
      onFocus={(event) => event.currentTarget.select()}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onKeyDown={onKeyDown}
      onKeyUp={arrows.close}
      onBlur={() => {
        arrows.close();
        enter();
      }}
    />
  );
}

/** `nentry`, and any slider with `[style:numerical]`. */
export function NumberEntry(props: WidgetProps) {
  const stepper = (direction: number, sign: string, verb: string) => (
    <button
      type="button"
      tabindex="-1"
      aria-label={`${verb} ${accessibleName(props.control)}`}
      onClick={() => setValue(props, stepped(props, direction))}
    >
      {sign}
    </button>
  );
  return (
    <>
      <span class="ctl-label" onDblClick={() => setValue(props, props.control.init)}>
        {labelOf(props.control)}
      </span>
      <span class="ctl-stepper">
        {stepper(-1, '−', 'Lower')}
        <ValueField
          {...props}
          attributes={{
            role: 'spinbutton',
            'aria-label': accessibleName(props.control),
            'aria-valuemin': props.control.min,
            'aria-valuemax': props.control.max,
            'aria-valuenow': props.surface.value(props.control),
          }}
        />
        {stepper(1, '+', 'Raise')}
      </span>
    </>
  );
}
