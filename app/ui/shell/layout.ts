import { createSignal } from 'solid-js';
import { createMediaQuery } from '../kit/media';
import { preference } from '../kit/preference';

export type Pane = 'files' | 'code' | 'view' | 'activity';

/** Where the panes no longer fit side by side, they are tabs. */
export const isNarrow = createMediaQuery('(width < 820px)');
export const [pane, showPane] = createSignal<Pane>('view');
export const [railShown, setRailShown] = preference('rail', true);

/** Brings the rail into sight, in either layout. */
export function showRail(): void {
  showPane('files');
  setRailShown(true);
}
