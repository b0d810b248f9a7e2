import { onCleanup } from 'solid-js';
import { createNoteTracker, keyboardSettings, type Instrument } from './note-tracker';

/** By physical position, a semitone apart: the home row is white, the row above it black. */
export const noteCodes = [
  ...'A W S E D F T G Y H U J K O L P'.split(' ').map((letter) => `Key${letter}`),
  'Semicolon',
];

const shifts = new Map([
  ['KeyZ', () => keyboardSettings.shiftOctave(-1)],
  ['KeyX', () => keyboardSettings.shiftOctave(1)],
  ['KeyC', () => keyboardSettings.shiftVelocity(-1)],
  ['KeyV', () => keyboardSettings.shiftVelocity(1)],
]);

const takesLetters = `textarea, input:not([type=radio], [type=checkbox], [type=range], [type=button]),
  dialog, [role=dialog], [role=alertdialog], [role=menu], [role=listbox]`;

const isTyping = ({ target }: Event) =>
  target instanceof HTMLElement &&
  (target.isContentEditable || target.closest(takesLetters) !== null);

/** Plays notes from the computer's keys, wherever the focus is, for as long as its owner lives. */
export function playComputerKeys(instrument: Instrument): void {
  const keys = createNoteTracker(() => instrument);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === 'Escape') {
      keys.liftAll();
      instrument.allNotesOff();
    }
    // macOS sends no key-up for a letter while Command is down.
    if (event.metaKey) keys.liftAll();
    if (event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) return;
    const shift = shifts.get(event.code);
    const offset = noteCodes.indexOf(event.code);
    if (!shift && offset < 0) return;
    // A focused menu would otherwise jump to the option with that initial.
    event.preventDefault();
    if (event.repeat) return;
    if (shift) shift();
    else keys.place(event.code, keyboardSettings.firstNote() + offset);
  }

  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  window.addEventListener('keydown', onKeyDown, options);
  window.addEventListener('keyup', ({ code }) => keys.place(code, null), options);
  window.addEventListener('blur', keys.liftAll, { signal: listening.signal });
  onCleanup(() => {
    listening.abort();
    keys.liftAll();
  });
}
