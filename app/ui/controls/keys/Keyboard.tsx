import { createMemo, createSignal, For, onCleanup, onMount, Show, type JSX } from 'solid-js';
import { noteName } from '../../../../shared/engine/analysis/notes';
import { FoldButton, type Fold } from '../../kit/FoldButton';
import { isTouch } from '../../kit/media';
import { indexAfterKey } from '../panel/gestures';
import { noteCodes } from './computer-keys';
import { createNoteTracker, keyboardSettings, type Instrument } from './note-tracker';
import './keys.css';

const leastWhiteKeyPx = () => (isTouch() ? 44 : 29);
const isBlack = (note: number) => [1, 3, 6, 8, 10].includes(note % 12);

/** The notes that fill a width, from a C, with the chosen octave near their middle. */
function notesFor(whites: number): number[] {
  const below = Math.max(0, Math.floor((whites - 3) / 14));
  const notes: number[] = [];
  let note = Math.max(0, keyboardSettings.firstNote() - 12 * below);
  for (let left = whites; left > 0 && note < 128; note++) {
    notes.push(note);
    if (!isBlack(note)) left--;
  }
  return notes;
}

function letterOf(note: number): string {
  const code = noteCodes[note - keyboardSettings.firstNote()] ?? '';
  return code === 'Semicolon' ? ';' : code.replace('Key', '');
}

function noteAt({ clientX, clientY }: PointerEvent): number | null {
  const key = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>('[data-note]');
  return key ? Number(key.dataset.note) : null;
}

function Shifter(props: { name: string; keys: string; text: string; by: (by: number) => void }) {
  return (
    <span class="keys-shifter" title={`${props.name}: keys ${props.keys}`}>
      <span class="keys-caption">{props.name}</span>
      <button type="button" aria-label={`${props.name} down`} onClick={() => props.by(-1)}>
        −
      </button>
      <output aria-label={props.name}>{props.text}</output>
      <button type="button" aria-label={`${props.name} up`} onClick={() => props.by(1)}>
        +
      </button>
    </span>
  );
}

interface KeyboardProps {
  instrument: Instrument;
  /** Whether a note is down, whoever plays it. It is reactive. */
  isHeld: (note: number) => boolean;
  /** Without it, the keys are always shown. */
  fold?: Fold;
  /** Shown at the end of the bar above the keys. */
  children?: JSX.Element;
}

/** The on-screen keys, for a mouse, several fingers, or arrows and Space. */
export function Keyboard(props: KeyboardProps) {
  let board: HTMLDivElement | undefined;
  const [width, setWidth] = createSignal(0);
  const whites = () => Math.max(7, Math.floor(width() / leastWhiteKeyPx()));
  const [focused, setFocused] = createSignal<number | null>(null);
  const notes = createMemo(() => notesFor(whites()));
  const tabStop = () => notes().find((note) => note === focused()) ?? keyboardSettings.firstNote();
  const pointers = createNoteTracker(() => props.instrument);
  const lift = ({ pointerId }: PointerEvent) => pointers.place(pointerId, null);

  const sizing = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 0));
  onMount(() => board && sizing.observe(board));
  onCleanup(() => {
    sizing.disconnect();
    pointers.liftAll();
  });

  function onKeyDown(event: KeyboardEvent, note: number) {
    const next = indexAfterKey(event.key, notes().indexOf(note), notes().length);
    if (next !== null) board?.querySelectorAll('button')[next]?.focus();
    else if (event.key === ' ' || event.key === 'Enter') pointers.place('key', note);
    else return;
    event.preventDefault();
  }

  return (
    <div class="keys">
      <div class="keys-bar">
        <Show when={props.fold}>{(fold) => <FoldButton what="the keys" fold={fold()} />}</Show>
        <Shifter
          name="Octave"
          keys="Z and X"
          text={`C${keyboardSettings.octave()}`}
          by={keyboardSettings.shiftOctave}
        />
        <Shifter
          name="Velocity"
          keys="C and V"
          text={keyboardSettings.velocity().toFixed(1)}
          by={keyboardSettings.shiftVelocity}
        />
        {props.children}
      </div>
      <div
        ref={board}
        class="keys-board"
        role="group"
        aria-label="Keyboard"
        hidden={props.fold?.[0]() === false}
        onPointerDown={(event) => {
          if (event.button !== 0) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          pointers.place(event.pointerId, noteAt(event));
        }}
        onPointerMove={(event) => {
          if (board?.hasPointerCapture(event.pointerId)) {
            pointers.place(event.pointerId, noteAt(event));
          }
        }}
        onLostPointerCapture={lift}
        onContextMenu={(event) => event.preventDefault()}
      >
        <For each={notes()}>
          {(note) => (
            <button
              type="button"
              class={isBlack(note) ? 'keys-black' : 'keys-white'}
              data-note={note}
              data-letter={letterOf(note)}
              data-name={note % 12 === 0 ? noteName(note) : ''}
              aria-label={noteName(note)}
              aria-pressed={props.isHeld(note)}
              tabindex={note === tabStop() ? 0 : -1}
              onFocus={() => setFocused(note)}
              onKeyDown={(event) => onKeyDown(event, note)}
              onKeyUp={() => pointers.place('key', null)}
              onBlur={() => pointers.place('key', null)}
            />
          )}
        </For>
      </div>
    </div>
  );
}
