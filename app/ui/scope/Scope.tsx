import { createMemo, createSignal, Index, Show, type JSX } from 'solid-js';
import type { Live } from '../../live/live';
import { Button } from '../kit/Button';
import { preference } from '../kit/preference';
import { Tabs } from '../kit/Tabs';
import { ScopeScreen } from './ScopeScreen';
import type { ScopeSettings } from './screen';
import type { TriggerSettings } from './trigger';
import './scope.css';

const displays = [
  { id: 'waveform', title: 'Waveform' },
  { id: 'spectrum', title: 'Spectrum' },
  { id: 'spectrogram', title: 'Spectrogram' },
] as const;

const defaultSettings: ScopeSettings = {
  display: 'spectrum',
  spacing: 'log',
  spanMs: 20,
  trigger: { mode: 'auto', slope: 'rising', threshold: 0, holdoffMs: 0 },
};

interface ChooserProps<T> {
  label: string;
  options: (readonly [value: T, title: string])[];
  value: T;
  onChange: (value: T) => void;
}

function Chooser<T>(props: ChooserProps<T>) {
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

function TriggerBar(props: {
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

const channelOptions = (outputs: number) => [
  ...Array.from({ length: outputs }, (_, index) => {
    const side = outputs === 2 ? ['Left', 'Right'][index] : undefined;
    return [index, side ?? `Output ${index + 1}`] as const;
  }),
  ['mix', 'Mix'] as const,
];

/** The waveform, spectrum or spectrogram of the live sound. `children` end its toolbar. */
export function Scope(props: { live: Live; outputs: number; children?: JSX.Element }) {
  const [stored, store] = preference<Partial<ScopeSettings>>('scope', {});
  const settings = createMemo(() => ({ ...defaultSettings, ...stored() }));
  const change = (fields: Partial<ScopeSettings>) => store({ ...stored(), ...fields });
  const [frozen, setFrozen] = createSignal(false);
  const [wanted, setWanted] = createSignal<number | 'mix'>(0);
  const channels = createMemo(() => channelOptions(props.outputs));
  const channel = () => (channels().some(([id]) => id === wanted()) ? wanted() : 0);
  const isWaveform = () => settings().display === 'waveform';

  return (
    <section class="scope" aria-label="Scope">
      <div class="scope-bar">
        <Tabs
          label="Display"
          items={displays}
          value={settings().display}
          onChange={(display) => change({ display })}
        />
        <span class="scope-settings">
          <Show when={props.outputs > 1}>
            <Chooser<number | 'mix'>
              label="Channel"
              options={channels()}
              value={channel()}
              onChange={setWanted}
            />
          </Show>
          <Show
            when={isWaveform()}
            fallback={
              <Chooser<ScopeSettings['spacing']>
                label="Frequency axis"
                options={[
                  ['log', 'Log'],
                  ['linear', 'Linear'],
                ]}
                value={settings().spacing}
                onChange={(spacing) => change({ spacing })}
              />
            }
          >
            <Chooser
              label="Time across the screen"
              options={[1, 2, 5, 10, 20, 50, 100, 200].map((ms) => [ms, `${ms} ms`] as const)}
              value={settings().spanMs}
              onChange={(spanMs) => change({ spanMs })}
            />
          </Show>
          <Button quiet aria-pressed={frozen()} onClick={() => setFrozen(!frozen())}>
            Freeze
          </Button>
          {props.children}
        </span>
      </div>
      <Show when={isWaveform()}>
        <TriggerBar trigger={settings().trigger} onChange={(trigger) => change({ trigger })} />
      </Show>
      <ScopeScreen
        live={props.live}
        outputs={props.outputs}
        channel={channel()}
        settings={settings()}
        frozen={frozen()}
      />
    </section>
  );
}
