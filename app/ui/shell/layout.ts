import type { Fold } from '../kit/FoldButton';
import { createMediaQuery } from '../kit/media';
import { preference } from '../kit/preference';

export type Pane = 'files' | 'code' | 'view' | 'activity';

/** Where the panes no longer fit side by side, they are tabs. */
export const isNarrow = createMediaQuery('(width < 820px) or (height < 500px)');
/** A phone on its side, where bars go beside the panes and not above them. */
export const isSideways = createMediaQuery('(width >= 640px) and (height < 500px)');

/** The pane that was last in use, which is the one that a narrow window shows. */
export const [pane, setPane] = preference<Pane>('pane', 'view');
export const [railShown, setRailShown] = preference('rail', true);
/** Whether the view has the whole of a wide window. */
export const [viewAlone, setViewAlone] = preference('viewAlone', false);

/** Brings a pane into sight, in either layout. */
export function showPane(next: Pane): void {
  setPane(next);
  if (next !== 'view') setViewAlone(false);
  if (next === 'files') setRailShown(true);
}

/** Puts the cursor in the code, once an open dialog has let go of the focus. */
export function focusCode(): void {
  showPane('code');
  requestAnimationFrame(() =>
    document.querySelector<HTMLElement>('.editor-text:not([hidden]) .cm-content')?.focus(),
  );
}

/** Whether a secondary part is shown. A narrow window has its own choice, so that turning a tablet undoes none. */
export function createFold(name: string, { whenNarrow }: { whenNarrow: boolean }): Fold {
  const [wide, narrow] = [preference(name, true), preference(`${name}-narrow`, whenNarrow)];
  const current = () => (isNarrow() ? narrow : wide);
  return [() => current()[0](), (shown) => current()[1](shown)];
}
