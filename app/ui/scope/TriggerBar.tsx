import { Chooser } from './Chooser';
import type { TriggerSettings } from './trigger';

function Figure(props: {
  label: string;
  range: { min: number; max: number; step: number };
  value: number;
  onChange: (value: number) => void;
}) {
  return (
    <label>
      {props.label}
      <input
        type="number"
        {...props.range}
        value={props.value}
        onChange={({ currentTarget: input }) => {
          const { min, max } = props.range;
          const value = Math.max(min, Math.min(max, input.valueAsNumber || 0));
          input.valueAsNumber = value;
          props.onChange(value);
        }}
      />
    </label>
  );
}

/** The settings that hold a waveform still. */
export function TriggerBar(props: {
  trigger: TriggerSettings;
  onChange: (trigger: TriggerSettings) => void;
}) {
  const change = (fields: Partial<TriggerSettings>) =>
    props.onChange({ ...props.trigger, ...fields });
  return (
    <div class="scope-bar scope-trigger" role="group" aria-label="Trigger">
      <span class="scope-caption">Trigger</span>
      <Chooser<TriggerSettings['mode']>
        label="Trigger mode"
        options={[
          ['auto', 'Auto'],
          ['normal', 'Normal'],
        ]}
        value={props.trigger.mode}
        onChange={(mode) => change({ mode })}
      />
      <Chooser<TriggerSettings['slope']>
        label="Slope"
        options={[
          ['rising', 'Rising'],
          ['falling', 'Falling'],
        ]}
        value={props.trigger.slope}
        onChange={(slope) => change({ slope })}
      />
      <Figure
        label="Threshold"
        range={{ min: -10, max: 10, step: 0.01 }}
        value={props.trigger.threshold}
        onChange={(threshold) => change({ threshold })}
      />
      <Figure
        label="Holdoff, ms"
        range={{ min: 0, max: 5000, step: 0.5 }}
        value={props.trigger.holdoffMs}
        onChange={(holdoffMs) => change({ holdoffMs })}
      />
    </div>
  );
}
