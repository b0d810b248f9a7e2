import type { LucideIcon } from 'lucide-solid';
import { perform, type Action } from '../kit/actions';
import { IconButton } from '../kit/Button';
import { formatKeys } from '../kit/keys';

/** An action's title, with its keys. */
export const formatTooltip = ({ title, keys }: Action): string =>
  keys ? `${title} (${formatKeys(keys)})` : title;

/** An icon that performs an action. */
export function ActionButton(props: { action: Action; icon: LucideIcon; quiet?: boolean }) {
  return (
    <IconButton
      quiet={props.quiet}
      icon={props.icon}
      label={props.action.title.replace(/…$/, '')}
      title={formatTooltip(props.action)}
      disabled={props.action.disabled}
      onClick={() => perform(props.action)}
    />
  );
}
