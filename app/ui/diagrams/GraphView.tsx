import Download from 'lucide-solid/icons/download';
import { createMemo, Show, untrack } from 'solid-js';
import type { Session } from '../../workspace/state';
import { Button } from '../kit/Button';
import { download } from '../kit/download';
import { Menu } from '../kit/Menu';
import { preference } from '../kit/preference';
import { useStudio } from '../studio';
import { parsePicture } from './picture';
import { followDrawing, downloadStem, DrawingArea } from './DrawingArea';
import { Viewport } from './Viewport';

const about = {
  signals: 'What is computed for each sample. Dashed lines feed back.',
  tasks: 'The loops of a vectorised build, and which waits for which.',
};

/** A Graphviz drawing of the patch, beside its DOT text. */
function GraphView(props: { kind: keyof typeof about }) {
  const kind = untrack(() => props.kind);
  const { run } = useStudio();
  const [showsDot, setShowsDot] = preference('dotText', true);
  async function* draw(session: Session, signal: AbortSignal) {
    const { dot } = await run('draw_graph', { ...session, kind }, { signal });
    yield { dot };
    yield { dot, ...(await run('lay_out_graph', { dot }, { signal })) };
  }
  const drawing = followDrawing<{ dot: string; svg?: string }>(draw);
  const dot = createMemo(() => drawing().value?.dot);
  const svg = createMemo(() => drawing().value?.svg);
  const picture = createMemo(() => {
    const text = svg();
    return text === undefined ? undefined : parsePicture(text);
  });

  const offer = (title: string, text: string | undefined, extension: string, type: string) => {
    const name = `${downloadStem(drawing())}-${kind}.${extension}`;
    return { title, disabled: !text, run: () => download(name, text ?? '', type) };
  };

  return (
    <div class="drawing graph">
      <div class="drawing-bar">
        <span class="muted">{about[kind]}</span>
        <Button quiet aria-pressed={showsDot()} onClick={() => setShowsDot(!showsDot())}>
          DOT
        </Button>
        <Menu
          quiet
          label="Download"
          icon={Download}
          disabled={drawing().busy || !dot()}
          items={[
            offer('Drawing (SVG)', svg(), 'svg', 'image/svg+xml'),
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
                subject={drawing().filename}
              />
            )}
          </Show>
        </DrawingArea>
        <Show when={showsDot() && dot()}>
          <pre role="group" aria-label="DOT text" aria-busy={drawing().busy} tabindex="0">
            {dot()}
          </pre>
        </Show>
      </div>
    </div>
  );
}

export const SignalsView = () => <GraphView kind="signals" />;
export const TasksView = () => <GraphView kind="tasks" />;
