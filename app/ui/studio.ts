import { createContext, createSignal, onCleanup, useContext, type Accessor } from 'solid-js';
import type { Watched } from '../../shared/contract/cell';
import type { Context } from '../services/context';
import type { Run } from '../commands/run';
import type { Offline } from '../offline/offline';
import type { WriterParts } from '../tabs/current-writer';

/**
 * What the views are handed, alike in the tab that writes and in any other. They read all of it, but
 * change state only through `run`. The workers are this tab's own.
 */
export interface Studio extends WriterParts, Pick<Context, 'library' | 'render'> {
  run: Run;
  offline: Offline;
}

export const StudioContext = createContext<Studio>();

/** The studio in which the calling component is rendered. */
export function useStudio(): Studio {
  const studio = useContext(StudioContext);
  if (!studio) throw new Error('A view was rendered outside the studio.');
  return studio;
}

/** A watched value as a signal, for as long as its owner lives. */
export function watch<T>(watched: Watched<T>): Accessor<T> {
  const [value, setValue] = createSignal(watched.get());
  onCleanup(watched.subscribe((next) => setValue(() => next)));
  return value;
}
