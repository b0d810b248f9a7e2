import Download from 'lucide-solid/icons/download';
import { createEffect, createMemo, createSignal, Index, on, Show } from 'solid-js';
import { download } from '../kit/download';
import { Menu } from '../kit/Menu';
import { Tabs } from '../kit/Tabs';
import { useStudio } from '../studio';
import { parsePicture, type Picture } from './picture';
import { followDrawing, downloadStem, DrawingArea } from './DrawingArea';
import { Viewport } from './Viewport';

/** A way into a box that holds across compiles: its title, and its place among its namesakes. */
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

/** The diagrams from the top down along the turns, as far as the patch still has them. */
function descend(svgs: Record<string, string>, top: string, turns: BoxPathStep[]) {
  const levels: { title: string; svg: string; picture: Picture }[] = [];
  let name: string | undefined = top;
  for (let svg; name && (svg = svgs[name]);) {
    const picture: Picture = parsePicture(svg);
    const turn: BoxPathStep | undefined = turns[levels.length];
    levels.push({ title: picture.title, svg, picture });
    name = turn && linksTitled(picture, turn.title)[turn.nth];
  }
  return levels;
}

async function zipDiagrams(svgs: Record<string, string>): Promise<Uint8Array> {
  const { strToU8, zipSync } = await import('fflate');
  const files = Object.entries(svgs).map(([name, svg]) => [name, strToU8(svg)] as const);
  return zipSync(Object.fromEntries(files), { level: 1 });
}

/** The patch's block diagram, in which a box opens onto what it is made of. */
export function DiagramView() {
  const { run } = useStudio();
  const drawn = followDrawing(async function* (session, signal) {
    yield await run('draw_diagrams', session, { signal });
  });
  const svgs = createMemo(() => drawn().value);
  const filename = createMemo(() => drawn().filename);
  const [turns, setTurns] = createSignal<BoxPathStep[]>([]);
  const [chosen, setChosen] = createSignal('process.svg');
  const hasEffect = () => svgs()?.['effect.svg'] !== undefined;
  const top = createMemo(() => (hasEffect() ? chosen() : 'process.svg'));
  createEffect(on([filename, top], () => setTurns([])));
  const levels = createMemo(() => descend(svgs() ?? {}, top(), turns()));
  const inside = () => levels().at(-1);

  const riseTo = (depth: number) => setTurns((all) => all.slice(0, Math.max(0, depth)));
  const open = (from: Picture, diagram: string) => {
    const title = from.links.get(diagram) ?? '';
    const turn = { title, nth: linksTitled(from, title).indexOf(diagram) };
    setTurns([...turns().slice(0, levels().length - 1), turn]);
  };
  const downloads = () => {
    const [stem, { title = '', svg = '' } = {}] = [downloadStem(drawn()), inside()];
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
          disabled={drawn().busy || !inside()}
        />
      </div>
      <DrawingArea drawn={drawn()}>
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
