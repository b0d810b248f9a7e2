import FolderSync from 'lucide-solid/icons/folder-sync';
import { createMemo, For, Show } from 'solid-js';
import { Button } from '../kit/Button';
import { Dialog, openDialog } from '../kit/Dialog';
import { useStudio, watch } from '../studio';

/** Names the projects that are in step with a folder on disk, and says what that means. */
export function OpenProjects() {
  const state = watch(useStudio().store);
  const projects = createMemo(() => state().tab.projects);
  const names = () =>
    projects()
      .map(({ folder }) => folder)
      .join(', ');
  const explain = () =>
    openDialog((close) => (
      <Dialog title="In step with the disk" onClose={close}>
        <For each={projects()}>
          {({ folder, path }) => (
            <p class="project-path">
              <strong>{folder}</strong> is <code>{path}</code>
            </p>
          )}
        </For>
        <p class="muted">
          What you commit here is written there, and what you save there is played here. That lasts
          until Famulus exits, or an assistant closes the project.
        </p>
      </Dialog>
    ));
  return (
    <Show when={projects().length > 0}>
      <Button
        class="connection"
        aria-label={`Project: ${names()}`}
        aria-haspopup="dialog"
        title={`In step with ${projects()
          .map(({ path }) => path)
          .join(' and ')}`}
        onClick={() => void explain()}
      >
        <FolderSync />
        <span class="clipped">{names()}</span>
      </Button>
    </Show>
  );
}
