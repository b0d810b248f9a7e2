import { createMemo, createSignal, For, Show } from 'solid-js';
import { clamp } from '../../../shared/engine/player/scale';
import type { LivePatch } from '../../live/live';
import { settingsOf, type Settings } from '../../workspace/state';
import { offerActions, type Action } from '../kit/actions';
import { askName } from '../kit/askName';
import { Menu } from '../kit/Menu';
import { preference } from '../kit/preference';
import { notify } from '../kit/toasts';
import { useStudio, watch } from '../studio';
import { isPlayedByNotes } from './panel/layout';

const glidesMs = [0, 100, 500, 2000, 10_000];

/** By filename, the preset that the values came from. It outlives the view. */
const origins = new Map<string, string>();

/** The menu that recalls, saves and deletes a patch's presets, with the glide time. */
export function Presets(props: { patch: LivePatch }) {
  const { run, store, live } = useStudio();
  const [state, values] = [watch(store), watch(live.values)];
  const [glideMs, setGlideMs] = preference('preset-glide-ms', 0);
  const [lastUsed, setLastUsed] = createSignal('');
  const presets = createMemo(() => settingsOf(state().workspace, props.patch.filename).presets);

  const holds = ({ params }: Settings['presets'][number]) =>
    props.patch.controls.every(
      (control) =>
        control.kind === 'button' ||
        isPlayedByNotes(control, props.patch.voices) ||
        values()[control.path] === clamp(control, params[control.path] ?? control.init),
    );
  /** The preset that is sounding, whoever recalled it; else the one that the values came from. */
  const current = createMemo(() => {
    const { filename } = props.patch;
    const matches = presets().filter(holds);
    const match = matches.find(({ name }) => name === lastUsed()) ?? matches[0];
    if (match) origins.set(filename, match.name);
    const origin = presets().find(({ name }) => name === origins.get(filename));
    return origin && { name: origin.name, exact: origin === match };
  });

  const recall = (name: string) => {
    setLastUsed(name);
    return run('recall_preset', { name, glideMs: glideMs() });
  };
  const save: Action = {
    title: 'Save preset…',
    run: () =>
      askName({
        title: 'Save preset',
        value: current()?.name ?? '',
        submit: (name) => run('save_preset', { name: setLastUsed(name) }),
      }),
  };
  const deletion = (name: string): Action => ({
    title: `Delete “${name}”`,
    async run() {
      await run('delete_preset', { name });
      notify(`Deleted the preset “${name}”. Undo brings it back.`);
    },
  });
  const reset: Action = { title: 'Reset all controls', run: () => recall('default') };
  const items = (): Action[] => {
    const name = current()?.name;
    return [
      ...presets().map((preset) => ({
        title: preset.name,
        checked: preset.name === name,
        run: () => recall(preset.name),
      })),
      save,
      ...(name === undefined ? [] : [deletion(name)]),
      reset,
    ];
  };
  offerActions(() => [
    save,
    reset,
    ...presets().map(({ name }) => ({ title: `Recall preset “${name}”`, run: () => recall(name) })),
  ]);

  return (
    <>
      <Menu label="Presets" items={items()} class="run-presets">
        <span class="clipped">{current() ? `Preset: ${current()?.name ?? ''}` : 'Presets'}</span>
        <Show when={current()?.exact === false}>
          <span class="muted">edited</span>
        </Show>
      </Menu>
      <Show when={presets().length > 0}>
        <select
          class="run-quiet"
          aria-label="Glide to a preset"
          onChange={(event) => setGlideMs(Number(event.currentTarget.value))}
        >
          <For each={glidesMs}>
            {(ms) => (
              <option value={ms} selected={ms === glideMs()}>
                {ms === 0 ? 'No glide' : `Glide ${ms / 1000} s`}
              </option>
            )}
          </For>
        </select>
      </Show>
    </>
  );
}
