import ChevronDown from 'lucide-solid/icons/chevron-down';
import { IconButton } from './Button';

/** Whether a secondary part of the screen is shown, and the way to change that. */
export type Fold = [isShown: () => boolean, show: (shown: boolean) => void];

/** Folds a part of the screen down to its bar, and opens it again. */
export function FoldButton(props: { what: string; fold: Fold }) {
  const isShown = () => props.fold[0]();
  return (
    <IconButton
      quiet
      class="fold"
      icon={ChevronDown}
      label={`${isShown() ? 'Hide' : 'Show'} ${props.what}`}
      aria-expanded={isShown()}
      onClick={() => props.fold[1](!isShown())}
    />
  );
}
