import type { LucideIcon } from 'lucide-solid';
import { splitProps, type ComponentProps } from 'solid-js';
import { Dynamic } from 'solid-js/web';

export interface ButtonProps extends ComponentProps<'button'> {
  /** The one thing to do here. */
  primary?: boolean;
  /** Without a frame, for toolbars and rows. */
  quiet?: boolean;
}

export function Button(props: ButtonProps) {
  const [own, rest] = splitProps(props, ['primary', 'quiet', 'class']);
  const classes = () => ['button', own.primary && 'primary', own.quiet && 'quiet', own.class];
  return <button type="button" class={classes().filter(Boolean).join(' ')} {...rest} />;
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
