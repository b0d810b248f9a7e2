import { Index } from 'solid-js';
import { stepByKey } from './keys';

interface TabsProps<Id> {
  label: string;
  items: readonly { id: Id; title: string }[];
  value: Id;
  onChange: (id: Id) => void;
  /** Segmented, unless this is `underlined`. */
  class?: string;
}

/** A row of tabs that the arrow keys step through. */
export function Tabs<Id>(props: TabsProps<Id>) {
  const onKeyDown = (event: KeyboardEvent & { currentTarget: HTMLElement }) => {
    const tabs = [...event.currentTarget.querySelectorAll('button')];
    const from = tabs.indexOf(event.target as HTMLButtonElement);
    const tab = tabs[stepByKey(event.key, from, tabs.length, ['ArrowLeft', 'ArrowRight']) ?? -1];
    if (!tab) return;
    event.preventDefault();
    tab.focus();
    tab.click();
  };
  const stop = () => props.items.find(({ id }) => id === props.value) ?? props.items[0];
  return (
    <div
      class={`tabs ${props.class ?? ''}`}
      role="tablist"
      aria-label={props.label}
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
