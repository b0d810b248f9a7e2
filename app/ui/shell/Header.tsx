import AppWindow from 'lucide-solid/icons/app-window';
import ChevronLeft from 'lucide-solid/icons/chevron-left';
import ChevronRight from 'lucide-solid/icons/chevron-right';
import Clock from 'lucide-solid/icons/clock';
import Ellipsis from 'lucide-solid/icons/ellipsis';
import Flame from 'lucide-solid/icons/flame';
import Redo from 'lucide-solid/icons/redo-2';
import Search from 'lucide-solid/icons/search';
import Undo from 'lucide-solid/icons/undo-2';
import { createEffect, createMemo, createSignal, Show } from 'solid-js';
import type { BridgeStatus } from '../../bridge-client/state';
import { activeSession } from '../../workspace/sessions';
import { offerActions, perform, type Action } from '../kit/actions';
import { Button, IconButton } from '../kit/Button';
import { formatKeys } from '../kit/keys';
import { Menu } from '../kit/Menu';
import { SharingButtons } from '../sharing/SharingButtons';
import { useStudio, watch } from '../studio';
import { ActionButton } from './ActionButton';
import type { NamedActions } from './actions';
import { OpenProjects } from './OpenProjects';
import { Transport } from './Transport';
import { useWorkspace } from './workspace';
import './header.css';

const statusWords: Record<BridgeStatus, string> = {
  connected: 'No assistant',
  connecting: 'Connecting',
  offline: 'Bridge offline',
  standalone: 'No assistant',
  asking: 'Not connected',
  locked: 'Token needed',
  blocked: 'Bridge blocked',
  displaced: 'In another browser',
  mismatch: 'Update needed',
};

function Connection(props: { action: Action }) {
  const link = watch(useStudio().bridge);
  const clients = () => (link().status === 'connected' ? link().clients : []);
  const words = () => {
    const [first, ...others] = clients();
    if (first === undefined) return statusWords[link().status];
    return others.length > 0 ? `${first} +${others.length}` : first;
  };
  return (
    <Button
      class={`connection ${clients().length > 0 ? 'assistant' : 'muted'}`}
      aria-label={`Assistants: ${words()}`}
      aria-haspopup="dialog"
      title={link().detail}
      onClick={() => perform(props.action)}
    >
      <span class="dot" />
      <span class="clipped">{words()}</span>
    </Button>
  );
}

/** Says that the sound and the assistants are in another tab, and offers to bring them here. */
function OtherTab() {
  const studio = useStudio();
  const writer = watch(studio.writer);
  const takeOver = { title: 'Bring the sound and the assistants here', run: studio.takeOver };
  offerActions(() => (writer().isThisTab ? [] : [takeOver]));
  return (
    <Show when={!writer().isThisTab}>
      <Menu label="The sound plays in another tab" icon={AppWindow} items={[takeOver]} />
    </Show>
  );
}

/**
 * The top bar: the selected version, undo, the transport, assistants and sharing. A narrow window
 * shows the version, Undo and Play, and the rest under More.
 */
export function Header(props: { actions: NamedActions }) {
  const workspace = useWorkspace();
  const active = createMemo(() => activeSession(workspace()));
  createEffect(
    () => (document.title = [active()?.filename, 'Famulus'].filter(Boolean).join(' · ')),
  );

  const [isUnfolded, setUnfolded] = createSignal(false);

  return (
    <header class="header" classList={{ unfolded: isUnfolded() }}>
      <h1>Famulus</h1>
      <div class="header-group header-place">
        <ActionButton action={props.actions.previous} icon={ChevronLeft} />
        <div class="header-file">
          <Show when={active()} fallback={<span class="muted">No patch</span>}>
            {(version) => (
              <>
                <span class="clipped">{version().filename}</span>
                <span class="muted">v{version().number}</span>
              </>
            )}
          </Show>
        </div>
        <ActionButton action={props.actions.next} icon={ChevronRight} />
        <ActionButton
          quiet
          action={props.actions.order}
          icon={workspace().head.order === 'usage' ? Flame : Clock}
        />
      </div>
      <div class="header-group header-history">
        <ActionButton action={props.actions.undo} icon={Undo} />
        <ActionButton action={props.actions.redo} icon={Redo} />
      </div>
      <Transport play={props.actions.play} />
      <IconButton
        class="header-more"
        label="More"
        icon={Ellipsis}
        aria-expanded={isUnfolded()}
        onClick={() => setUnfolded(!isUnfolded())}
      />
      <div class="header-group header-tools">
        <OtherTab />
        <OpenProjects />
        <Connection action={props.actions.assistants} />
        <SharingButtons />
        <Button
          class="palette-button muted"
          aria-label={props.actions.palette.title}
          title={props.actions.palette.title}
          onClick={() => perform(props.actions.palette)}
        >
          <Search />
          <kbd aria-hidden="true">{formatKeys(props.actions.palette.keys)}</kbd>
        </Button>
      </div>
    </header>
  );
}
