import { createSignal, type Accessor } from 'solid-js';

/** A media query as a signal, for the life of the page. */
export function createMediaQuery(query: string): Accessor<boolean> {
  const list = matchMedia(query);
  const [matches, setMatches] = createSignal(list.matches);
  list.addEventListener('change', () => setMatches(list.matches));
  return matches;
}

/** Whether the main pointer is a finger. It changes when a tablet gets a mouse. */
export const isTouch = createMediaQuery('(pointer: coarse)');
