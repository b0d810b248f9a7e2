import Download from 'lucide-solid/icons/download';
import { createEffect, createMemo, createSignal, on, onCleanup, Show, untrack } from 'solid-js';
import { Button } from '../kit/Button';
import { download } from '../kit/download';
import { Menu } from '../kit/Menu';
import { preference } from '../kit/preference';
import { useStudio } from '../studio';
import { parsePicture } from './picture';
import { followDrawing, downloadStem, DrawingArea, sayProblem, type Drawing } from './DrawingArea';
import { chosenEntry, Crumbs, EntryTabs } from './navigation';
import { Viewport } from './Viewport';

/** Lays out a DOT text whenever it changes. The last layout stays until the next is there. */
function createLayout(wanted: () => { dot: string; subject: string }) {
  const { run } = useStudio();
  const [layout, setLayout] = createSignal<{
    dot?: string;
    subject?: string;
    svg?: string;
    problem?: string;
  }>({});
  createEffect(() => {
    const asked = wanted();
    if (!asked.dot) return void setLayout({});
    const attempt = new AbortController();
    onCleanup(() => attempt.abort());
    void run('lay_out_graph', { dot: asked.dot }, { signal: attempt.signal })
      .catch((thrown: unknown) => ({ problem: sayProblem(thrown) }))
      .then((result) => attempt.signal.aborted || setLayout({ ...asked, ...result }));
  });
  return layout;
}

/** A Graphviz drawing of the patch, and its DOT text. Signals opens on the names, each of which opens. */
function GraphView(props: { kind: 'signals' | 'tasks' }) {
  const kind = untrack(() => props.kind);
  const { run } = useStudio();
  const [showsDot, setShowsDot] = preference('dotText', false);
  const [showsAll, setShowsAll] = preference('allSignals', false);
  const drawn = followDrawing((session, signal) => run('draw_graphs', session, { signal }));
  const entry = createMemo(() => (drawn().value?.effect ? chosenEntry() : 'process'));
  const graphs = () => drawn().value?.[entry()];

  /** The part that is open. After an edit, its id may have gone to another. */
  const [opened, setOpened] = createSignal<{ id: string; name: string }>();
  const filename = createMemo(() => drawn().filename);
  createEffect(on([filename, entry, showsAll], () => setOpened()));
  const part = createMemo(() => {
    const { parts = {} } = graphs() ?? {};
    return [parts[opened()?.id ?? ''], ...Object.values(parts)].find(
      (it) => it && it.name === opened()?.name,
    );
  });
  const dot = createMemo(() => {
    if (kind === 'tasks' || showsAll()) return graphs()?.[kind];
    return part()?.dot ?? graphs()?.overview;
  });
  const titles = () => [entry(), ...(part() ? [part()?.name ?? ''] : [])];
  const subject = createMemo(() => [filename(), showsAll(), ...titles()].join());

  const layout = createLayout(() => ({ dot: dot() ?? '', subject: subject() }));
  const drawing = (): Drawing<unknown> => {
    const isLaidOut = layout().dot === dot();
    const problem = drawn().problem ?? (isLaidOut ? layout().problem : undefined);
    return { ...drawn(), busy: drawn().busy || !isLaidOut, problem };
  };
  const svg = createMemo(() => layout().svg);
  const picture = createMemo(() => {
    const [text, parts] = [svg(), untrack(graphs)?.parts ?? {}];
    return text === undefined ? undefined : parsePicture(text, Object.keys(parts));
  });

  const offer = (title: string, text: string | undefined, extension: string, type: string) => {
    const path = titles().filter((it) => it !== 'process');
    const name = `${[downloadStem(drawn()), ...path, kind].join('-')}.${extension}`;
    return { title, disabled: !text, run: () => download(name, text ?? '', type) };
  };

  return (
    <div class="drawing graph">
      <div class="drawing-bar">
        <Show
          when={kind === 'signals'}
          fallback={<span class="muted">The loops of a vectorised build.</span>}
        >
          <Crumbs titles={titles()} onChoose={(depth) => depth === 0 && setOpened()} />
        </Show>
        <Show when={drawn().value?.effect}>
          <EntryTabs />
        </Show>
        <Show when={kind === 'signals'}>
          <Button
            quiet
            aria-pressed={showsAll()}
            title="Every operation in one graph"
            onClick={() => setShowsAll(!showsAll())}
          >
            All
          </Button>
        </Show>
        <Button quiet aria-pressed={showsDot()} onClick={() => setShowsDot(!showsDot())}>
          DOT
        </Button>
        <Menu
          quiet
          label="Download"
          icon={Download}
          disabled={drawn().busy || !dot()}
          items={[
            offer('Drawing (SVG)', drawing().busy ? undefined : svg(), 'svg', 'image/svg+xml'),
            offer('Text (DOT)', dot(), 'dot', 'text/vnd.graphviz'),
          ]}
        />
      </div>
      <div class="graph-panes">
        <DrawingArea drawing={drawing()}>
          <Show when={picture()}>
            {(shown) => (
              <Viewport
                picture={shown()}
                label={`Graph of ${kind}`}
                largest={1.4}
                subject={layout().subject ?? ''}
                onOpen={(id) => setOpened({ id, name: graphs()?.parts[id]?.name ?? '' })}
                onBack={() => setOpened()}
              />
            )}
          </Show>
        </DrawingArea>
        <Show when={showsDot() && dot()}>
          <pre role="group" aria-label="DOT text" aria-busy={drawn().busy} tabindex="0">
            {dot()}
          </pre>
        </Show>
      </div>
    </div>
  );
}

export const SignalsView = () => <GraphView kind="signals" />;
export const TasksView = () => <GraphView kind="tasks" />;
