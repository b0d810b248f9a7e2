import { createMemo, createSignal, For, Show, type JSX } from 'solid-js';

const page = 50;

interface PagedProps<T> {
  each: readonly T[];
  first: number;
  /** Shown wherever in the list it is. */
  keep?: T | null | undefined;
  /** What an empty list says. */
  none?: string;
  children: (item: T) => JSX.Element;
}

/** Draws the start of a list, and more on request, so that a long list stays fast. */
export function Paged<T>(props: PagedProps<T>) {
  const [more, setMore] = createSignal(0);
  const shown = createMemo(() => {
    const [each, keep] = [props.each, props.keep];
    const count = props.first + more();
    const start = each.slice(0, count);
    return keep && each.includes(keep, count) ? [...start, keep] : start;
  });
  const left = () => props.each.length - shown().length;
  return (
    <ul>
      <For each={shown()} fallback={<li class="rail-none">{props.none}</li>}>
        {(item) => props.children(item)}
      </For>
      <Show when={left() > 0}>
        <li class="rail-row">
          <button type="button" class="rail-item muted" onClick={() => setMore(more() + page)}>
            {left().toLocaleString('en')} more…
          </button>
        </li>
      </Show>
    </ul>
  );
}
