import type { LucideIcon } from 'lucide-solid';
import { perform, type Action } from '../kit/actions';
import { IconButton } from '../kit/Button';
import { spellKeys } from '../kit/keys';

export const tooltipOf = ({ title, keys }: Action): string =>
  keys ? `${title} (${spellKeys(keys)})` : title;

export function ActionButton(props: { action: Action; icon: LucideIcon; quiet?: boolean }) {
  return (
    <IconButton
      quiet={props.quiet}
      icon={props.icon}
      label={props.action.title.replace(/…$/, '')}
      title={tooltipOf(props.action)}
      disabled={props.action.disabled}
      onClick={() => perform(props.action)}
    />
  );
}
