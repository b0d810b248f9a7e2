import Check from 'lucide-solid/icons/check';
import { createEffect, createMemo, createResource, createSignal, Index, Show } from 'solid-js';
import { versionsByFile } from '../../workspace/sessions';
import { offeredActions, perform, type Action } from '../kit/actions';
import { Dialog } from '../kit/Dialog';
import { formatKeys, stepByKey } from '../kit/keys';
import { isPatchLink } from '../sharing/import-events';
import { useStudio } from '../studio';
import { listExamples } from '../../services/examples';
import { openExample } from './examples';
import { openFile } from './file-actions';
import { createMatcher } from './match';

const mostShown = 60;

/** Every action that is on offer, every file and every example, found by typing. */
export function Palette(props: { onClose: () => void }) {
  const studio = useStudio();
  const [query, setQuery] = createSignal('');
  const [at, setAt] = createSignal(0);
  const [examples] = createResource(() => listExamples().catch(() => []), { initialValue: [] });

  const all = createMemo((): Action[] => [
    ...offeredActions().filter(({ disabled, keys }) => !disabled && keys !== 'Mod+K'),
    ...[...versionsByFile(studio.store.workspace).keys()].map((filename) => ({
      title: `Open ${filename}`,
      run: () => openFile(studio, filename),
    })),
    ...examples().map((example) => ({
      title: `Example: ${example.title}`,
      run: () => openExample(studio, example),
    })),
  ]);
  const openLink = async () => (await import('../sharing/sharing')).openLink(studio, query());
  const found = createMemo((): Action[] => {
    if (isPatchLink(query())) return [{ title: 'Open this link', run: openLink }];
    const matches = createMatcher(query());
    const start = query().trim().toLowerCase();
    const leads = ({ title }: Action) => Number(title.toLowerCase().startsWith(start));
    return all()
      .filter(({ title }) => matches(title))
      .sort((a, b) => leads(b) - leads(a))
      .slice(0, mostShown);
  });
  const optionId = (index: number) => `palette-option-${index}`;
  createEffect(() => document.getElementById(optionId(at()))?.scrollIntoView({ block: 'nearest' }));

  const choose = (action: Action | undefined) => {
    if (!action) return;
    props.onClose();
    perform(action);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const to = event.key.startsWith('Arrow') && stepByKey(event.key, at(), found().length);
    if (typeof to === 'number') setAt(to);
    else if (event.key === 'Enter' && !event.isComposing) choose(found()[at()]);
    else return;
    event.preventDefault();
  };

  return (
    <Dialog title="Command palette" class="palette" onClose={props.onClose}>
      <input
        role="combobox"
        aria-label="Command"
        aria-expanded={found().length > 0}
        aria-controls="palette-options"
        aria-activedescendant={found().length > 0 ? optionId(at()) : undefined}
        placeholder="Type a command, a file or an example"
        autofocus
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => {
          setQuery(event.currentTarget.value);
          setAt(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div id="palette-options" role="listbox" aria-label="Commands" hidden={found().length === 0}>
        <Index each={found()}>
          {(action, index) => (
            <div
              id={optionId(index)}
              class="menu-item"
              role="option"
              aria-selected={index === at()}
              onPointerMove={() => setAt(index)}
              onClick={() => choose(action())}
            >
              <span class="clipped">{action().title}</span>
              <Show when={action().keys}>{(keys) => <kbd>{formatKeys(keys())}</kbd>}</Show>
              <Show when={action().checked}>
                <Check />
              </Show>
            </div>
          )}
        </Index>
      </div>
      <Show when={found().length === 0}>
        <p class="muted" role="status">
          Nothing matches.
        </p>
      </Show>
    </Dialog>
  );
}
