import type { LucideIcon } from 'lucide-solid';
import { createSignal, splitProps, type ComponentProps } from 'solid-js';
import { Dynamic } from 'solid-js/web';

export interface ButtonProps extends ComponentProps<'button'> {
  /** The one thing to do here. */
  primary?: boolean;
  /** Without a frame, for toolbars and rows. */
  quiet?: boolean;
}

/** A button that is disabled while it has the focus keeps that, and ignores presses. */
export function Button(props: ButtonProps) {
  const [own, rest] = splitProps(props, ['primary', 'quiet', 'class', 'disabled']);
  const [hasFocus, setHasFocus] = createSignal(false);
  const classes = () => ['button', own.primary && 'primary', own.quiet && 'quiet', own.class];
  return (
    <button
      type="button"
      class={classes().filter(Boolean).join(' ')}
      disabled={own.disabled && !hasFocus()}
      aria-disabled={own.disabled || undefined}
      on:focus={() => setHasFocus(true)}
      on:blur={() => setHasFocus(false)}
      on:click={(event) => {
        if (!own.disabled) return;
        event.preventDefault();
        event.stopImmediatePropagation();
      }}
      {...rest}
    />
  );
}

/** `label` is its name for screen readers and, unless it has a `title`, its tooltip. */
export function IconButton(props: ButtonProps & { label: string; icon: LucideIcon }) {
  const [own, rest] = splitProps(props, ['label', 'icon', 'class', 'title']);
  return (
    <Button
      class={`icon ${own.class ?? ''}`}
      aria-label={own.label}
      title={own.title ?? own.label}
      {...rest}
    >
      <Dynamic component={own.icon} />
    </Button>
  );
}
