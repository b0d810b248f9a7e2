import { createEffect, createSignal, For, Show } from 'solid-js';
import type { Input, Take } from '../../../shared/contract/tools/take';
import { noteName } from '../../../shared/engine/analysis/notes';
import { listControls, isInstrument } from '../../../shared/engine/player/controls';
import type { Program } from '../../../shared/engine/player/program';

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

/** Chooses how the patch is played. It offers only what the patch can take. */
export function TakePicker(props: TakePickerProps) {
  const [titles, setTitles] = createSignal<Record<string, string>>({});
  const fields = (): Record<string, Options | false> => ({
    Notes: isInstrument(listControls(props.program)) && noteOptions,
    Input: props.program.process.description.inputs > 0 && [
      ['Test phrase', {}],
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
    </div>
  );
}
