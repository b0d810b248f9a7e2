import { createSignal, type Accessor } from 'solid-js';

/** A media query as a signal, for the life of the page. */
export function createMediaQuery(query: string): Accessor<boolean> {
  const list = matchMedia(query);
  const [matches, setMatches] = createSignal(list.matches);
  list.addEventListener('change', () => setMatches(list.matches));
  return matches;
}
