import { createMemo, Show } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import { Tabs } from '../kit/Tabs';
import { attempt } from '../kit/toasts';
import { useStudio, watch } from '../studio';
import { Guarded } from './Guarded';
import { shownView, views } from './views';

export function ViewPane() {
  const { store, run } = useStudio();
  const state = watch(store);
  const shown = createMemo(() => shownView(state().workspace.head.view));
  return (
    <Show when={shown()}>
      {(view) => (
        <>
          <Tabs
            label="Views"
            class="underlined"
            items={views}
            value={view().id}
            onChange={(view) => void attempt(run('set_view', { view }))}
          />
          <div class="pane-body" role="tabpanel" aria-label={view().title}>
            <Show when={view()} keyed>
              {({ title, component }) => (
                <Guarded name={`The ${title} view`}>
                  <Dynamic component={component} />
                </Guarded>
              )}
            </Show>
          </div>
        </>
      )}
    </Show>
  );
}
