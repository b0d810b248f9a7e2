import Download from 'lucide-solid/icons/download';
import { createEffect, createMemo, createSignal, Index, on, Show } from 'solid-js';
import { download } from '../kit/download';
import { Menu } from '../kit/Menu';
import { Tabs } from '../kit/Tabs';
import { useStudio } from '../studio';
import { parsePicture, type Picture } from './picture';
import { followDrawing, downloadStem, DrawingArea } from './DrawingArea';
import { Viewport } from './Viewport';

/** Names a box so that it is found after a recompile: the nth box with this title. */
interface BoxPathStep {
  title: string;
  nth: number;
}

const topDiagrams = [
  { id: 'process.svg', title: 'Voice' },
  { id: 'effect.svg', title: 'Effect' },
];

const linksTitled = ({ links }: Picture, title: string) =>
  [...links.keys()].filter((link) => links.get(link) === title);

/** The diagrams from the top down along the path, as far as the patch still has them. */
function descend(svgs: Record<string, string>, top: string, path: BoxPathStep[]) {
  const levels: { title: string; svg: string; picture: Picture }[] = [];
  let name: string | undefined = top;
  for (let svg; name && (svg = svgs[name]);) {
    const picture: Picture = parsePicture(svg);
    const step: BoxPathStep | undefined = path[levels.length];
    levels.push({ title: picture.title, svg, picture });
    name = step && linksTitled(picture, step.title)[step.nth];
  }
  return levels;
}

async function zipDiagrams(svgs: Record<string, string>): Promise<Uint8Array> {
  const { packZip } = await import('../../exchange/formats/zip');
  return packZip(new Map(Object.entries(svgs)));
}

/** The patch's block diagram, in which a box opens onto what it is made of. */
export function DiagramView() {
  const { run } = useStudio();
  const drawing = followDrawing(async function* (session, signal) {
    yield await run('draw_diagrams', session, { signal });
  });
  const svgs = createMemo(() => drawing().value);
  const filename = createMemo(() => drawing().filename);
  const [path, setPath] = createSignal<BoxPathStep[]>([]);
  const [chosen, setChosen] = createSignal('process.svg');
  const hasEffect = () => svgs()?.['effect.svg'] !== undefined;
  const top = createMemo(() => (hasEffect() ? chosen() : 'process.svg'));
  createEffect(on([filename, top], () => setPath([])));
  const levels = createMemo(() => descend(svgs() ?? {}, top(), path()));
  const inside = () => levels().at(-1);

  const riseTo = (depth: number) => setPath((all) => all.slice(0, Math.max(0, depth)));
  const open = (from: Picture, diagram: string) => {
    const title = from.links.get(diagram) ?? '';
    const step = { title, nth: linksTitled(from, title).indexOf(diagram) };
    setPath([...path().slice(0, levels().length - 1), step]);
  };
  const downloads = () => {
    const [stem, { title = '', svg = '' } = {}] = [downloadStem(drawing()), inside()];
    const all = svgs() ?? {};
    return [
      {
        title: 'This diagram (SVG)',
        run: () => download(`${stem}-${title.replace(/\W/g, '')}.svg`, svg, 'image/svg+xml'),
      },
      {
        title: 'All diagrams, linked (ZIP)',
        run: async () =>
          download(`${stem}-diagrams.zip`, await zipDiagrams(all), 'application/zip'),
      },
    ];
  };

  return (
    <div class="drawing blocks">
      <div class="drawing-bar">
        <nav class="crumbs" aria-label="Breadcrumb">
          <Index each={levels()}>
            {(level, depth) => (
              <button
                type="button"
                aria-current={depth === levels().length - 1 ? 'location' : undefined}
                onClick={() => riseTo(depth)}
              >
                {level().title}
              </button>
            )}
          </Index>
        </nav>
        <Show when={hasEffect()}>
          <Tabs label="Part of the patch" items={topDiagrams} value={top()} onChange={setChosen} />
        </Show>
        <Menu
          quiet
          label="Download"
          icon={Download}
          items={downloads()}
          disabled={drawing().busy || !inside()}
        />
      </div>
      <DrawingArea drawing={drawing()}>
        <Show when={inside()}>
          {(level) => (
            <Viewport
              picture={level().picture}
              label={`Block diagram of ${level().title}`}
              largest={2.2}
              subject={`${top()} ${levels().length} ${level().title}`}
              onOpen={(diagram) => open(level().picture, diagram)}
              onBack={() => riseTo(levels().length - 2)}
            />
          )}
        </Show>
      </DrawingArea>
    </div>
  );
}
