import X from 'lucide-solid/icons/x';
import { createEffect, For, onCleanup, Show } from 'solid-js';
import { perform } from './actions';
import { Button, IconButton } from './Button';
import { dismiss, toasts, type Toast } from './toasts';
import { forPerson } from './for-person';

const readingMs = 5_000;

function ToastView(props: { toast: Toast }) {
  let box!: HTMLDivElement;
  createEffect(() => {
    const toast = props.toast;
    const timer = setInterval(
      () => {
        if (!toast.busy && !box.matches(':hover, :focus-within')) dismiss(toast);
      },
      readingMs * (toast.failed || toast.action ? 2 : 1),
    );
    onCleanup(() => clearInterval(timer));
  });
  return (
    <div ref={box} class="toast" role={props.toast.failed ? 'alert' : 'status'}>
      <div>
        {forPerson(props.toast.message)}
        <div class="muted">{forPerson(props.toast.hint)}</div>
      </div>
      <Show when={props.toast.busy}>
        <progress aria-label={forPerson(props.toast.message)} />
      </Show>
      <Show when={props.toast.action}>
        {(action) => (
          <Button
            onClick={() => {
              perform(action());
              dismiss(props.toast);
            }}
          >
            {action().title}
          </Button>
        )}
      </Show>
      <IconButton quiet label="Dismiss" icon={X} onClick={() => dismiss(props.toast)} />
    </div>
  );
}

/** Shows the toasts, above any dialog. */
export function Toaster() {
  let stack!: HTMLDivElement;
  // Showing it anew lifts it above any dialog that has opened since.
  createEffect(() => {
    stack.togglePopover(false);
    stack.togglePopover(toasts().length > 0);
  });
  return (
    <div ref={stack} class="toasts" popover="manual">
      <For each={toasts()}>{(toast) => <ToastView toast={toast} />}</For>
    </div>
  );
}
