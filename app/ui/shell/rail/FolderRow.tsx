import ChevronRight from 'lucide-solid/icons/chevron-right';
import Ellipsis from 'lucide-solid/icons/ellipsis';
import { createSignal, Show, type ParentProps } from 'solid-js';
import { Menu } from '../../kit/Menu';
import { attempt } from '../../kit/toasts';
import { useStudio } from '../../studio';
import { Marks, type Marked } from './Marks';
import { folderActions, mayMove, move } from './path-actions';
import { dragged, rowAttributes, setDragged, setFolded } from './rows';
import { ownName } from './tree';

/** The attributes of an element that moves a dropped row into a folder; the empty one is the top. */
export function createDropTarget(folder: () => string) {
  const studio = useStudio();
  const [isOver, setOver] = createSignal(false);
  const accept = (event: DragEvent) => {
    const path = dragged();
    if (path === undefined) return undefined;
    // The innermost folder decides, even where it refuses.
    event.stopPropagation();
    if (!mayMove(studio, path, folder())) return undefined;
    event.preventDefault();
    return path;
  };
  return {
    get 'data-drop-target'() {
      return isOver() && dragged() !== undefined ? '' : undefined;
    },
    onDragOver: (event: DragEvent) => setOver(accept(event) !== undefined),
    onDragLeave: () => setOver(false),
    onDrop(event: DragEvent) {
      const path = accept(event);
      setOver(false);
      setDragged(undefined);
      if (path !== undefined) void attempt(move(studio, path, folder()));
    },
  };
}

interface FolderRowProps {
  path: string;
  isOpen: boolean;
  isProject: boolean;
  marked: Marked;
}

/** A folder with its menu. Its children are shown while it is open. */
export function FolderRow(props: ParentProps<FolderRowProps>) {
  const studio = useStudio();
  const dropTarget = createDropTarget(() => props.path);
  return (
    <li class="rail-folder" {...dropTarget}>
      <div class="rail-row">
        <button
          {...rowAttributes(props.path)}
          aria-expanded={props.isOpen}
          title={props.isProject ? `The project ${props.path}` : props.path}
          onClick={() => setFolded(props.path, props.isOpen)}
        >
          <ChevronRight />
          <span class="clipped" classList={{ project: props.isProject }}>
            {ownName(props.path).slice(0, -1)}
          </span>
        </button>
        <Show when={!props.isOpen}>
          <Marks path={props.path} marked={props.marked} />
        </Show>
        <Menu
          quiet
          icon={Ellipsis}
          label={`Actions for ${props.path}`}
          items={folderActions(studio, props.path)}
        />
      </div>
      <Show when={props.isOpen}>{props.children}</Show>
    </li>
  );
}
