import { Index } from 'solid-js';

interface ChooserProps<T> {
  label: string;
  options: (readonly [value: T, title: string])[];
  value: T;
  onChange: (value: T) => void;
}

/** A drop-down list whose values need not be text. */
export function Chooser<T>(props: ChooserProps<T>) {
  return (
    <select
      aria-label={props.label}
      title={props.label}
      onChange={(event) => props.onChange(props.options[event.currentTarget.selectedIndex]![0])}
    >
      <Index each={props.options}>
        {(option) => <option selected={option()[0] === props.value}>{option()[1]}</option>}
      </Index>
    </select>
  );
}
