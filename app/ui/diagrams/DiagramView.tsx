import Download from 'lucide-solid/icons/download';
import { createEffect, createMemo, createSignal, on, Show } from 'solid-js';
import { bundleDiagrams } from '../../../shared/engine/compiler/drawings/diagrams';
import { download } from '../kit/download';
import { Menu } from '../kit/Menu';
import { useStudio } from '../studio';
import { parsePicture, type Picture } from './picture';
import { followDrawing, downloadStem, DrawingArea } from './DrawingArea';
import { chosenEntry, Crumbs, EntryTabs } from './navigation';
import { Viewport } from './Viewport';

/** Names a box so that it is found after a recompile: the nth box with this title. */
interface BoxPathStep {
  title: string;
  nth: number;
}

const linksTitled = ({ links }: Picture, title: string) =>
  [...links.keys()].filter((link) => links.get(link) === title);

/** The diagrams from the top down along the path, as far as the patch still has them. */
function descend(svgs: Record<string, string>, top: string, path: BoxPathStep[]) {
  const levels: { title: string; name: string; picture: Picture }[] = [];
  let name: string | undefined = top;
  for (let svg; name && (svg = svgs[name]);) {
    const picture: Picture = parsePicture(svg);
    const step: BoxPathStep | undefined = path[levels.length];
    levels.push({ title: picture.title, name, picture });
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
  const drawing = followDrawing((session, signal) => run('draw_diagrams', session, { signal }));
  const svgs = createMemo(() => drawing().value);
  const filename = createMemo(() => drawing().filename);
  const [path, setPath] = createSignal<BoxPathStep[]>([]);
  const hasEffect = () => svgs()?.['effect.svg'] !== undefined;
  const top = createMemo(() => (hasEffect() ? `${chosenEntry()}.svg` : 'process.svg'));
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
    const [stem, { title = '', name = '' } = {}] = [downloadStem(drawing()), inside()];
    const all = svgs() ?? {};
    return [
      {
        title: 'One file whose boxes open (SVG)',
        run: () =>
          download(
            `${stem}-${title.replace(/\W/g, '')}.svg`,
            bundleDiagrams(all, name),
            'image/svg+xml',
          ),
      },
      {
        title: 'A file for each diagram (ZIP)',
        run: async () =>
          download(`${stem}-diagrams.zip`, await zipDiagrams(all), 'application/zip'),
      },
    ];
  };

  return (
    <div class="drawing blocks">
      <div class="drawing-bar">
        <Crumbs titles={levels().map(({ title }) => title)} onChoose={riseTo} />
        <Show when={hasEffect()}>
          <EntryTabs />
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
