import Trash from 'lucide-solid/icons/trash';
import { createMemo, createSignal, For, Show } from 'solid-js';
import type { Params } from '../../../shared/contract/tools/fields';
import { clamp } from '../../../shared/engine/player/scale';
import type { LivePatch } from '../../live/live';
import { settingsOf, type Settings } from '../../workspace/state';
import { offerActions, type Action } from '../kit/actions';
import { ask } from '../kit/ask';
import { askName } from '../kit/askName';
import { Button, IconButton } from '../kit/Button';
import { Dialog, openDialog } from '../kit/Dialog';
import { Menu } from '../kit/Menu';
import { preference } from '../kit/preference';
import { attempt, notify } from '../kit/toasts';
import { useStudio, watch, type Studio } from '../studio';
import { isPlayedByNotes } from './panel/layout';

const glidesMs = [0, 100, 500, 2000, 10_000];

/** By filename, the preset that the values came from. It outlives the view. */
const origins = new Map<string, string>();
/** Of several presets with the same values, the one to name. */
const [lastUsed, setLastUsed] = createSignal('');

/** Asks for a name, and again before replacing a preset. Without `params` it saves the live values. */
export function askToSavePreset(
  { run, store }: Studio,
  { filename }: LivePatch,
  { name: value = '', params }: { name?: string | undefined; params?: Params },
): Promise<void> {
  async function submit(name: string) {
    if (settingsOf(store.get().workspace, filename).presets.some((it) => it.name === name)) {
      const body = () => (
        <p>There is already a preset named “{name}”. Its values would be replaced.</p>
      );
      if (!(await ask({ title: 'Replace the preset?', body, choices: ['Replace'] }))) return;
    }
    setLastUsed(name);
    await run('save_preset', { name, params });
  }
  return askName({ title: 'Save preset', value, submit });
}

/** The menu that recalls, saves and deletes a patch's presets, with the glide time. */
export function Presets(props: { patch: LivePatch }) {
  const studio = useStudio();
  const { run, store, live } = studio;
  const [state, values] = [watch(store), watch(live.values)];
  const [glideMs, setGlideMs] = preference('preset-glide-ms', 0);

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
    run: () => askToSavePreset(studio, props.patch, { name: current()?.name }),
  };
  const bake = async (preset?: string) => {
    const { warnings } = await run('bake_values', { filename: props.patch.filename, preset });
    notify(warnings.join(' ') || 'Those values are now the defaults in the code.');
  };
  const manage: Action = {
    title: 'Manage presets…',
    run: () =>
      openDialog((close) => (
        <Dialog title="Presets" onClose={close}>
          <ul class="preset-list">
            <For
              each={presets().map(({ name }) => name)}
              fallback={<li class="muted">None is left. Undo brings them back.</li>}
            >
              {(name) => (
                <li>
                  <span class="clipped">{name}</span>
                  <Button
                    quiet
                    aria-label={`Make “${name}” the defaults`}
                    title="Write its values into the code"
                    onClick={() => {
                      close();
                      void attempt(bake(name));
                    }}
                  >
                    Make default
                  </Button>
                  <IconButton
                    quiet
                    icon={Trash}
                    label={`Delete “${name}”`}
                    onClick={() => void attempt(run('delete_preset', { name }))}
                  />
                </li>
              )}
            </For>
          </ul>
        </Dialog>
      )),
  };
  const actions = (): Action[] => [
    save,
    ...(presets().length > 0 ? [manage] : []),
    { title: 'Write the values into the code', run: () => bake() },
    { title: 'Reset all controls', run: () => recall('default') },
  ];
  const items = (): Action[] => [
    ...presets().map(({ name }) => ({
      title: name,
      checked: name === current()?.name,
      run: () => recall(name),
    })),
    ...actions(),
  ];
  offerActions(() => [
    ...actions(),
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
