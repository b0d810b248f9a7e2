// What the rail's rows share: which folders are open, and which row is dragged.
import { createSignal } from 'solid-js';
import { preference } from '../../kit/preference';
import { parentOf } from './tree';

const [unfolded, setUnfolded] = preference<readonly string[]>('unfolded', []);

/** Whether a folder shows what it holds. */
export const isUnfolded = (folder: string): boolean => unfolded().includes(folder);

/** Opens or closes one folder. */
export function setFolded(folder: string, folded: boolean): void {
  const others = unfolded().filter((it) => it !== folder);
  if (folded === isUnfolded(folder)) setUnfolded(folded ? others : [...others, folder]);
}

/** Opens every folder on the way to a path. */
export function unfoldTo(path: string): void {
  for (let folder = parentOf(path); folder; folder = parentOf(folder)) setFolded(folder, false);
}

/** Puts the focus on the row of a path, if it is shown. */
export function focusRow(path: string): void {
  document.querySelector<HTMLElement>(`.rail [data-path="${CSS.escape(path)}"]`)?.focus();
}

/** Shows the row of a path, and gives it the focus once an open dialog has let go of that. */
export function reveal(path: string): void {
  unfoldTo(path);
  requestAnimationFrame(() => focusRow(path));
}

/** The path of the row that is being dragged. */
export const [dragged, setDragged] = createSignal<string>();

/** The attributes that make a row's button draggable, and let the keys find it. */
export const rowAttributes = (path: string) => ({
  type: 'button' as const,
  class: 'rail-item',
  'aria-label': path,
  'data-path': path,
  draggable: true,
  onDragStart({ dataTransfer }: DragEvent) {
    // Firefox starts no drag without data. This type is one that the editor does not paste.
    dataTransfer?.setData('application/x-famulus-path', path);
    setDragged(path);
  },
  onDragEnd: () => setDragged(undefined),
});
