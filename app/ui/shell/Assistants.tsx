import Copy from 'lucide-solid/icons/copy';
import { createMemo, For, Show } from 'solid-js';
import { isLoopback } from '../../../shared/contract/loopback';
import type { McpSettings } from '../../../shared/contract/protocol';
import { claudeCodeCommand, mcpServersJson } from '../../../shared/contract/mcp-setup';
import { Button, IconButton } from '../kit/Button';
import { copy } from '../kit/copy';
import { Dialog } from '../kit/Dialog';
import { attempt } from '../kit/toasts';
import { LocalBridge } from '../sharing/LocalBridge';
import { useStudio, watch } from '../studio';

/** Until a bridge has told its own paths. */
const installed: McpSettings = {
  command: 'famulus',
  args: ['mcp'],
  env: {},
  url: 'http://localhost:7777/mcp',
};

const recipes = (settings: McpSettings) => [
  {
    title: 'Claude Code',
    note: 'Run this in a terminal.',
    text: claudeCodeCommand(settings),
  },
  {
    title: 'Claude Desktop, Cursor and others',
    note: "Add this to the client's MCP settings.",
    text: mcpServersJson(settings),
  },
  { title: 'Over HTTP', note: 'For a client that takes an address.', text: settings.url },
];

/** The drawer that says who is connected, and how to connect another. */
export function Assistants(props: { onClose: () => void }) {
  const link = watch(useStudio().bridge);
  const isHosted = createMemo(
    () =>
      link().named !== null ||
      link().status === 'standalone' ||
      (link().status === 'offline' && !isLoopback(location.hostname)),
  );
  // An assistant may be the one to start the bridge, which must then accept this site.
  const settings = createMemo(() => {
    const known = link().settings ?? installed;
    const isSet = !isHosted() || known.args.includes('--allow-origin');
    return isSet ? known : { ...known, args: [...known.args, '--allow-origin', location.origin] };
  });
  return (
    <Dialog title="Assistants" class="drawer" onClose={props.onClose}>
      <p role="status">{link().detail}</p>
      <Show when={link().reclaim}>
        <Button onClick={() => link().reclaim?.()}>Bring them here</Button>
      </Show>
      <Show when={link().status === 'connected' && link().clients.length > 0}>
        <ul class="clients" aria-label="Connected">
          <For each={link().clients}>
            {(name) => (
              <li class="assistant">
                <span class="dot" />
                {name}
              </li>
            )}
          </For>
        </ul>
      </Show>
      <Show when={isHosted()}>
        <LocalBridge />
      </Show>
      <For each={recipes(settings())}>
        {({ title, note, text }) => (
          <div class="recipe">
            <h3 class="heading">{title}</h3>
            <p class="muted">{note}</p>
            <pre>{text}</pre>
            <IconButton
              quiet
              icon={Copy}
              label={`Copy the settings: ${title}`}
              onClick={() => void attempt(copy(text))}
            />
          </div>
        )}
      </For>
    </Dialog>
  );
}
