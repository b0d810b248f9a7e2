import { createMemo, createSignal, Show } from 'solid-js';
import type { Params } from '../../shared/contract/tools/fields';
import { Button } from '../ui/kit/Button';
import { Menu } from '../ui/kit/Menu';
import { watch } from '../ui/studio';
import type { OpenedPatch } from './open';

/** The patch's presets, and the way back to the values that it was exported with. */
export function Presets(props: { opened: OpenedPatch }) {
  // eslint-disable-next-line solid/reactivity -- An app opens one patch, once.
  const { engine, exported } = props.opened;
  const values = watch(engine.values);
  const [lastUsed, setLastUsed] = createSignal('');
  const holds = (params: Params) =>
    Object.entries(params).every(([path, value]) => values()[path] === value);
  const current = createMemo(() => {
    const matches = exported.presets.filter(({ params }) => holds(params));
    return (matches.find(({ name }) => name === lastUsed()) ?? matches[0])?.name;
  });
  const recall = (params: Params) =>
    engine.values.move(engine.values.withoutUnchangedNoteControls(params));
  const reset = () => recall(exported.values);
  const items = () => [
    ...exported.presets.map(({ name, params }) => ({
      title: name,
      checked: name === current(),
      run() {
        setLastUsed(name);
        recall(params);
      },
    })),
    { title: 'Reset all controls', run: reset },
  ];
  return (
    <Show
      when={exported.presets.length > 0}
      fallback={
        <Button quiet title="Reset all controls" onClick={reset}>
          Reset
        </Button>
      }
    >
      <Menu label="Presets" items={items()}>
        <span class="clipped">{current() ?? 'Presets'}</span>
      </Menu>
    </Show>
  );
}
