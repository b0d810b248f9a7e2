import X from 'lucide-solid/icons/x';
import { createSignal, For, Show, type ParentProps } from 'solid-js';
import { perform } from '../kit/actions';
import { Button, IconButton } from '../kit/Button';
import { Dialog } from '../kit/Dialog';
import { useStudio, watch } from '../studio';

/** A line under the header, for what stays true until it is dealt with. */
function Notice(props: ParentProps<{ text: string }>) {
  return (
    <div class="notice" role="status">
      <p>{props.text}</p>
      {props.children}
    </div>
  );
}

function Consent(props: { address: string; answer: (allowed: boolean) => void }) {
  return (
    <Dialog title="Connect to another machine?" onClose={() => props.answer(false)}>
      <p>
        This link asks to connect to <code>{props.address}</code>.
      </p>
      <p class="muted">
        Whoever runs that bridge could read, change and delete all your work here. Connect only if
        it is yours.
      </p>
      <div class="dialog-buttons">
        <Button onClick={() => props.answer(true)}>Connect</Button>
        <Button primary autofocus onClick={() => props.answer(false)}>
          Do not connect
        </Button>
      </div>
    </Dialog>
  );
}

/** What the storage, the bridge and updates have to tell the person. */
export function Notices() {
  const studio = useStudio();
  const [stored, link] = [watch(studio.notices), watch(studio.bridge)];
  const [read, setRead] = createSignal<string[]>([]);
  const offline = watch(studio.offline);
  const [isPutOff, putOff] = createSignal(false);
  const update = () => perform({ run: () => studio.offline.update() });
  const unread = () => stored().filter((text) => !read().includes(text));

  return (
    <aside class="notices" aria-label="Notices">
      <For each={unread()}>
        {(text) => (
          <Notice text={text}>
            <IconButton quiet label="Dismiss" icon={X} onClick={() => setRead([...read(), text])} />
          </Notice>
        )}
      </For>
      <Show when={['locked', 'blocked', 'displaced', 'mismatch'].includes(link().status)}>
        <Notice text={link().detail}>
          <Show when={link().reclaim}>
            <Button onClick={() => link().reclaim?.()}>Bring them here</Button>
          </Show>
          <Show when={link().status === 'mismatch'}>
            <Button onClick={update}>Reload</Button>
          </Show>
        </Notice>
      </Show>
      <Show when={offline().outdated && !isPutOff() && link().status !== 'mismatch'}>
        <Notice text="A new version of Famulus is ready. Updating keeps your work and your draft.">
          <Button primary onClick={update}>
            Update
          </Button>
          <Button quiet onClick={() => putOff(true)}>
            Later
          </Button>
        </Notice>
      </Show>
      <Show when={link().consent} keyed>
        {(consent) => <Consent {...consent} />}
      </Show>
    </aside>
  );
}
