import Check from 'lucide-solid/icons/check';
import ChevronDown from 'lucide-solid/icons/chevron-down';
import type { LucideIcon } from 'lucide-solid';
import { createSignal, createUniqueId, Index, Show, splitProps } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import { perform, type Action } from './actions';
import { Button, type ButtonProps } from './Button';
import { formatKeys, stepByKey } from './keys';

const margin = 8;

/** Below its button where there is room, else above, and always inside the window. */
function place(menu: HTMLElement, button: HTMLElement): void {
  const { left, top, bottom } = button.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = menu;
  const y = bottom + height + margin < innerHeight ? bottom + 4 : top - height - 4;
  menu.style.left = `${Math.max(margin, Math.min(left, innerWidth - width - margin))}px`;
  menu.style.top = `${Math.max(margin, y)}px`;
}

interface MenuProps extends ButtonProps {
  /** The name of the menu, and of a button that shows only an icon. */
  label: string;
  items: Action[];
  icon?: LucideIcon;
}

/** A button, which shows its children or an icon, and the actions that it opens. */
export function Menu(props: MenuProps) {
  const [own, rest] = splitProps(props, ['label', 'items', 'icon', 'children', 'class']);
  const id = createUniqueId();
  const [open, setOpen] = createSignal(false);
  let button!: HTMLButtonElement;
  let menu!: HTMLDivElement;
  const enabled = () => [...menu.querySelectorAll<HTMLElement>('button:enabled')];

  const onBeforeToggle = ({ newState }: ToggleEvent) => {
    if (!setOpen(newState === 'open')) return;
    requestAnimationFrame(() => {
      place(menu, button);
      (enabled().find(({ ariaChecked }) => ariaChecked === 'true') ?? enabled()[0])?.focus();
    });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const items = enabled();
    const to = stepByKey(event.key, items.indexOf(event.target as HTMLElement), items.length);
    // The keys that steer a menu must not also play notes or stop them.
    event.stopPropagation();
    if (event.key === 'Tab') menu.hidePopover();
    if (to === undefined) return;
    event.preventDefault();
    items[to]?.focus();
  };

  return (
    <>
      <Button
        ref={button}
        class={`${own.icon ? 'icon' : ''} ${own.class ?? ''}`}
        popovertarget={id}
        aria-haspopup="menu"
        aria-expanded={open()}
        aria-label={own.icon ? own.label : undefined}
        title={own.label}
        {...rest}
      >
        {own.children}
        <Dynamic component={own.icon ?? ChevronDown} />
      </Button>
      <div
        ref={menu}
        id={id}
        class="menu"
        popover="auto"
        role="menu"
        aria-label={own.label}
        on:beforetoggle={onBeforeToggle}
        on:keydown={onKeyDown}
      >
        <Index each={open() && own.items}>
          {(action) => (
            <button
              type="button"
              class="menu-item"
              role={action().checked === undefined ? 'menuitem' : 'menuitemradio'}
              aria-checked={action().checked}
              tabindex="-1"
              disabled={action().disabled}
              onPointerMove={(event) => event.currentTarget.focus()}
              onClick={() => {
                const chosen = action();
                button.focus();
                menu.hidePopover();
                perform(chosen);
              }}
            >
              <span class="clipped">{action().title}</span>
              <Show when={action().keys}>
                {(keys) => <kbd aria-hidden="true">{formatKeys(keys())}</kbd>}
              </Show>
              <Show when={action().checked}>
                <Check />
              </Show>
            </button>
          )}
        </Index>
      </div>
    </>
  );
}
