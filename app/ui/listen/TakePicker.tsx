import { createEffect, For, Index, Show } from 'solid-js';
import type { Input, Take } from '../../../shared/contract/tools/take';
import { noteName } from '../../../shared/engine/analysis/notes';
import { isInstrument, listControls } from '../../../shared/engine/player/controls';
import type { Program } from '../../../shared/engine/player/program';
import { Button } from '../kit/Button';
import { preference } from '../kit/preference';

/** Each option's part of the take. The first leaves it to `listen`. */
type Options = [title: string, part: Take][];

const held = (keys: number[], holdMs = 1207, apartMs = 0): Take => ({
  notes: keys.map((note, i) => ({ note, atMs: 100 + i * apartMs, holdMs })),
});

const noteOptions: Options = [
  ['Usual note', {}],
  ...[24, 36, 48, 72, 84, 96].map((key): Options[number] => [noteName(key), held([key])]),
  ['C major chord', held([60, 64, 67])],
  ['Arpeggio', held([48, 55, 60, 64, 67, 72], 207, 250)],
  ['Short C4', held([60], 107)],
  ['Soft C4', { notes: [{ note: 60, atMs: 100, holdMs: 1207, velocity: 0.25 }] }],
];

const signals: [string, Input][] = [
  ['Impulse', { type: 'impulse' }],
  ['Sine', { type: 'sine' }],
  ['Noise', { type: 'noise' }],
  ['Sweep', { type: 'sweep' }],
];

const lengthOptions: Options = [
  ['Usual length', {}],
  ...[1, 2, 5, 10, 30].map((s): Options[number] => [`${s} s`, { durationMs: 1000 * s }]),
];

interface TakePickerProps {
  program: Program;
  presets: string[];
  sounds: string[];
  /** Shows only the choice of values, for a measurement that brings its own signals. */
  valuesOnly: boolean;
  onChange: (take: Take) => void;
}

/** A choice for one input: a signal or a sound by its title, or a constant. */
interface InputChoice {
  title: string;
  value: number;
}

const constant = 'Constant';

/** Chooses what one input is fed. */
function InputPicker(props: {
  name: string;
  titles: string[];
  choice: InputChoice;
  onChange: (choice: InputChoice) => void;
}) {
  return (
    <div class="listen-row">
      <label class="listen-row">
        <span class="muted">{props.name}</span>
        <select onChange={({ target }) => props.onChange({ ...props.choice, title: target.value })}>
          <For each={props.titles}>
            {(title) => (
              <option value={title} selected={title === props.choice.title}>
                {title}
              </option>
            )}
          </For>
        </select>
      </label>
      <Show when={props.choice.title === constant}>
        <input
          type="number"
          step="any"
          aria-label={`Value of ${props.name}`}
          value={props.choice.value}
          onChange={({ target }) =>
            props.onChange({ ...props.choice, value: target.valueAsNumber || 0 })
          }
        />
      </Show>
    </div>
  );
}

/** Chooses how the patch is played. It offers only what the patch can take. */
export function TakePicker(props: TakePickerProps) {
  const [titles, setTitles] = preference<Record<string, string>>('listen-take', {});
  const [eachInput, setEachInput] = preference<InputChoice[] | null>('listen-inputs', null);
  const inputCount = () => props.program.process.description.inputs;
  const sources = () =>
    new Map<string, Input>([
      ['Test phrase', { type: 'phrase' }],
      [constant, { type: 'constant' }],
      ['Silence', { type: 'silence' }],
      ...signals,
      ...props.sounds.map((name): [string, Input] => [name, { type: 'sound', name }]),
    ]);
  const inputChoices = () => {
    const each = eachInput();
    const length = each ? inputCount() : 0;
    return Array.from({ length }, (_, at) => each?.[at] ?? { title: 'Test phrase', value: 1 });
  };
  const toInput = ({ title, value }: InputChoice): Input =>
    title === constant ? { type: 'constant', value } : (sources().get(title) ?? { type: 'phrase' });
  const fields = (): Record<string, Options | false> => ({
    Notes: isInstrument(listControls(props.program)) && noteOptions,
    Input: inputCount() > 0 &&
      !eachInput() && [
        ['Usual input', {}],
        ...signals.map(([title, input]): Options[number] => [title, { input }]),
        ...props.sounds.map((name): Options[number] => [name, { input: { type: 'sound', name } }]),
      ],
    Values: [
      ['Live values', {}],
      ['Default values', { preset: 'default' }],
      ...props.presets.map((preset): Options[number] => [`“${preset}”`, { preset }]),
    ],
    Length: lengthOptions,
  });
  const chosen = (name: string) => {
    const options = fields()[name] || [];
    return options.find(([title]) => title === titles()[name]) ?? options[0];
  };
  const names = ['Notes', 'Input', 'Values', 'Length'];
  createEffect(() => {
    const take: Take = {};
    for (const name of names) Object.assign(take, chosen(name)?.[1]);
    if (inputChoices().length > 0) take.inputs = inputChoices().map(toInput);
    props.onChange(take);
  });

  return (
    <div class="listen-row take-picker" role="group" aria-label="Take">
      <For each={names}>
        {(name) => (
          <Show when={fields()[name]}>
            {(options) => (
              <select
                aria-label={name}
                title={name}
                hidden={props.valuesOnly && name !== 'Values'}
                onChange={({ target }) => setTitles({ ...titles(), [name]: target.value })}
              >
                <For each={options().map(([title]) => title)}>
                  {(title) => (
                    <option value={title} selected={title === chosen(name)?.[0]}>
                      {title}
                    </option>
                  )}
                </For>
              </select>
            )}
          </Show>
        )}
      </For>
      <Show when={inputCount() > 0}>
        <Button
          aria-pressed={eachInput() !== null}
          onClick={() => setEachInput(eachInput() ? null : [])}
        >
          Each input
        </Button>
      </Show>
      <Show when={inputChoices().length > 0}>
        <div class="listen-row take-inputs">
          <Index each={inputChoices()}>
            {(choice, at) => (
              <InputPicker
                name={`Input ${at + 1}`}
                titles={[...sources().keys()]}
                choice={choice()}
                onChange={(next) => setEachInput(inputChoices().with(at, next))}
              />
            )}
          </Index>
        </div>
      </Show>
    </div>
  );
}
