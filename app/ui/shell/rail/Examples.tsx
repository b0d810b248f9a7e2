import ChevronRight from 'lucide-solid/icons/chevron-right';
import { createResource, createSignal, For, Show } from 'solid-js';
import { attempt } from '../../kit/toasts';
import { useStudio } from '../../studio';
import { listExamples, type Example } from '../../../services/examples';
import { openExample } from '../examples';
import { showPane } from '../layout';

const kinds = [
  { kind: 'instrument', title: 'Instruments' },
  { kind: 'effect', title: 'Effects' },
  { kind: 'song', title: 'Songs' },
] as const;

/** The bundled examples that match the search. A click opens a copy. */
export function Examples(props: { matches: (text: string) => boolean; searching: boolean }) {
  const studio = useStudio();
  const [examples] = createResource(() => listExamples().catch(() => []));
  const [opening, setOpening] = createSignal<Example>();
  const found = () =>
    (examples() ?? []).filter(({ title, description }) => props.matches(`${title} ${description}`));
  const ofKind = (kind: Example['kind']) => found().filter((example) => example.kind === kind);

  const open = async (example: Example) => {
    setOpening(example);
    await attempt(openExample(studio, example));
    setOpening(undefined);
    showPane('view');
  };

  return (
    <>
      <Show when={examples() && found().length === 0}>
        <p class="rail-none">{props.searching ? 'No match' : 'They could not be loaded'}</p>
      </Show>
      <For each={kinds}>
        {({ kind, title }) => (
          <details open={props.searching} hidden={ofKind(kind).length === 0}>
            <summary class="rail-row rail-item">
              {title} <ChevronRight />
            </summary>
            <ul>
              <For each={ofKind(kind)}>
                {(example) => (
                  <li class="rail-row">
                    <button
                      type="button"
                      class="rail-item"
                      aria-busy={opening() === example}
                      title={example.description}
                      onClick={() => void open(example)}
                    >
                      <span class="clipped">{example.title}</span>
                    </button>
                  </li>
                )}
              </For>
            </ul>
          </details>
        )}
      </For>
    </>
  );
}
