import { createEffect, Index, on } from 'solid-js';
import { stepByKey } from './keys';

interface TabsProps<Id> {
  label: string;
  items: readonly { id: Id; title: string }[];
  value: Id;
  onChange: (id: Id) => void;
  /** Segmented, unless this is `underlined`. */
  class?: string;
  /** They stand in a column. */
  upright?: boolean;
}

/** A row of tabs that the arrow keys step through. It scrolls where they do not fit. */
export function Tabs<Id>(props: TabsProps<Id>) {
  let list!: HTMLDivElement;
  const onKeyDown = (event: KeyboardEvent & { currentTarget: HTMLElement }) => {
    const tabs = [...event.currentTarget.querySelectorAll('button')];
    const from = tabs.indexOf(event.target as HTMLButtonElement);
    const to = props.upright
      ? stepByKey(event.key, from, tabs.length)
      : stepByKey(event.key, from, tabs.length, ['ArrowLeft', 'ArrowRight']);
    const tab = tabs[to ?? -1];
    if (!tab) return;
    event.preventDefault();
    tab.focus();
    tab.click();
  };
  const stop = () => props.items.find(({ id }) => id === props.value) ?? props.items[0];
  createEffect(
    on(stop, () => {
      const tab = list.querySelector<HTMLElement>('[tabindex="0"]');
      if (tab) list.scrollLeft = tab.offsetLeft - (list.clientWidth - tab.offsetWidth) / 2;
    }),
  );
  return (
    <div
      ref={list}
      class={`tabs ${props.class ?? ''}`}
      role="tablist"
      aria-label={props.label}
      aria-orientation={props.upright ? 'vertical' : undefined}
      onKeyDown={onKeyDown}
    >
      <Index each={props.items}>
        {(item) => (
          <button
            type="button"
            role="tab"
            aria-selected={item().id === props.value}
            tabindex={item().id === stop()?.id ? 0 : -1}
            onClick={() => props.onChange(item().id)}
          >
            {item().title}
          </button>
        )}
      </Index>
    </div>
  );
}
