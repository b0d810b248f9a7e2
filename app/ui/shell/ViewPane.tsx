import ChevronsLeft from 'lucide-solid/icons/chevrons-left';
import ChevronsRight from 'lucide-solid/icons/chevrons-right';
import { createMemo, Show } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import { baseName } from '../../../shared/contract/filenames';
import { activePatch } from '../../workspace/sessions';
import type { Action } from '../kit/actions';
import { Button } from '../kit/Button';
import { Tabs } from '../kit/Tabs';
import { attempt } from '../kit/toasts';
import { useStudio, watch } from '../studio';
import { ActionButton } from './ActionButton';
import { Guarded } from './Guarded';
import { isSideways, viewAlone } from './layout';
import { useView } from './shown-view';
import { findView, listViews } from './views';
import { useWorkspace } from './workspace';

/** Stands in for every view, since each of them would compile the patch. */
function HeldBack(props: { filename: string }) {
  const { run } = useStudio();
  return (
    <div class="empty" role="status">
      <p>
        <b>{props.filename}</b> hung last time, so it has not been compiled. You can edit it, or go
        back to an earlier version.
      </p>
      <Button onClick={() => void attempt(run('get_run_ui', {}))}>Compile it anyway</Button>
    </div>
  );
}

/** The view beside the editor, under its tabs. */
export function ViewPane(props: { alone: Action }) {
  const studio = useStudio();
  const patch = watch(studio.patch);
  const workspace = useWorkspace();
  const { shown, show } = useView();
  const held = createMemo(() => {
    const current = patch();
    return shown() !== 'song' && current.status === 'held' && current.filename;
  });
  /** The patch that the views show, while the header names a library or a song. */
  const otherPatch = () => {
    const filename = activePatch(workspace())?.filename;
    return shown() !== 'song' && filename !== workspace().head.selected && filename;
  };
  const view = createMemo(() => findView(shown()));
  return (
    <>
      <div class="view-bar">
        <Tabs
          label="Views"
          class="underlined"
          upright={isSideways()}
          items={listViews(workspace())}
          value={view().id}
          onChange={show}
        />
        <Show when={otherPatch()}>
          {(filename) => (
            <span class="view-patch clipped muted" title={filename()}>
              {baseName(filename())}
            </span>
          )}
        </Show>
        <ActionButton
          quiet
          action={props.alone}
          icon={viewAlone() ? ChevronsRight : ChevronsLeft}
        />
      </div>
      <div class="pane-body view" role="tabpanel" aria-label={view().title}>
        <Show when={held()}>{(filename) => <HeldBack filename={filename()} />}</Show>
        <Show when={!held() && view()} keyed>
          {({ title, component }) => (
            <Guarded name={`The ${title} view`}>
              <Dynamic component={component} />
            </Guarded>
          )}
        </Show>
      </div>
    </>
  );
}
