import X from 'lucide-solid/icons/x';
import { createSignal, createUniqueId, For, onCleanup, onMount } from 'solid-js';
import type { JSX, ParentProps } from 'solid-js';
import { IconButton } from './Button';

/** Modal for as long as it is mounted. The focus goes to `autofocus`, and afterwards back. */
export function Dialog(props: ParentProps<{ title: string; onClose: () => void; class?: string }>) {
  const id = createUniqueId();
  let dialog!: HTMLDialogElement;
  onMount(() => dialog.showModal());
  onCleanup(() => dialog.close());
  return (
    <dialog
      ref={dialog}
      class={`dialog ${props.class ?? ''}`}
      aria-labelledby={id}
      onClose={() => props.onClose()}
      onClick={({ target }) => {
        if (target === dialog && getSelection()?.isCollapsed) props.onClose();
      }}
    >
      <div class="dialog-head">
        <h2 id={id}>{props.title}</h2>
        <IconButton quiet label="Close" icon={X} onClick={() => props.onClose()} />
      </div>
      <div class="dialog-body">{props.children}</div>
    </dialog>
  );
}

type Opened = () => JSX.Element;
const [opened, setOpened] = createSignal<readonly Opened[]>([]);

/** Shows a dialog from an action. Resolves once `close` has been called. */
export function openDialog(dialog: (close: () => void) => JSX.Element): Promise<void> {
  return new Promise((resolve) => {
    const entry = () =>
      dialog(() => {
        setOpened((all) => all.filter((other) => other !== entry));
        resolve();
      });
    setOpened((all) => [...all, entry]);
  });
}

/** The place in the page of whatever `openDialog` shows. */
export function Dialogs() {
  onCleanup(() => setOpened([]));
  return <For each={opened()}>{(dialog) => dialog()}</For>;
}
