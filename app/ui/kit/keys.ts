import { offeredActions, perform } from './actions';

const onMac = /Mac|iPhone|iPad/.test(navigator.userAgent);
const spelling: Record<string, string> = {
  Mod: onMac ? '⌘' : 'Ctrl',
  Alt: onMac ? '⌥' : 'Alt',
  Shift: onMac ? '⇧' : 'Shift',
  PageUp: 'PgUp',
  PageDown: 'PgDn',
};

/** An action's keys as this keyboard has them. */
export const formatKeys = (keys: string): string =>
  keys
    .split('+')
    .map((key) => spelling[key] ?? key)
    .join(' ');

/** Whether a key was pressed in a text field or in the editor. */
export function isTyping({ target }: Event): boolean {
  if (!(target instanceof HTMLElement)) return false;
  const field = 'textarea, input:not([type=range], [type=checkbox], [type=radio])';
  return target.isContentEditable || target.matches(field);
}

function matches(keys: string, event: KeyboardEvent): boolean {
  const parts = keys.split('+');
  // Where the layout or Alt gives no Latin letter or digit, the key's position stands for it.
  const key = /^[a-z0-9]+$/i.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, '');
  return (
    [key, event.key].some((pressed) => pressed.toLowerCase() === parts.at(-1)?.toLowerCase()) &&
    parts.includes('Mod') === (onMac ? event.metaKey : event.ctrlKey) &&
    parts.includes('Alt') === event.altKey &&
    parts.includes('Shift') === event.shiftKey
  );
}

/** Runs the offered action that has these keys, unless something nearer has used them. */
export function handleShortcut(event: KeyboardEvent): void {
  if (event.defaultPrevented || document.querySelector('dialog[open]')) return;
  const action = offeredActions().find(({ keys }) => keys && matches(keys, event));
  if (!action || (action.notWhileTyping && isTyping(event))) return;
  event.preventDefault();
  if (!action.disabled) perform(action);
}

/** Where an arrow, Home or End leads in a list that wraps; undefined for any other key. */
export function stepByKey(
  key: string,
  at: number,
  count: number,
  [back, on]: [string, string] = ['ArrowUp', 'ArrowDown'],
): number | undefined {
  const steps = { [back]: Math.max(at, 0) - 1, [on]: at + 1, Home: 0, End: -1 };
  const to = steps[key];
  return to === undefined || count === 0 ? undefined : (to + count) % count;
}
