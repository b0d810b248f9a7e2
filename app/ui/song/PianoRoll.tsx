import { createEffect, createMemo, createSignal, For, Index, on, onMount, Show } from 'solid-js';
import type { Key } from '../../../shared/engine/song/harmony';
import { isSameData, type SongNote } from '../../../shared/engine/song/song';
import { stepsPerBeat } from '../../../shared/engine/song/steps';
import { arrowOf, createDragging, type PointerOn } from '../controls/panel/gestures';
import { preference } from '../kit/preference';
import { isInKey, strengths } from './music';
import { clamp, clickNote, findNote, listPitches, moveNote, replaceNote } from './roll-edits';
import { resizeNote, stepBeats, velocityOf, type Cell } from './roll-edits';

interface PianoRollProps {
  notes: SongNote[];
  /** The length of the loop. */
  beats: number;
  barBeats: number;
  /** Null for drums. */
  scale: Key | null;
  nameOf: (note: number) => string;
  brush: string;
  /** The beat that is being played, from the start of its section. */
  beat: number | null;
  onChange: (notes: SongNote[]) => void;
  /** Asks for a pitch to be heard. */
  onStrike: (note: number) => void;
}

/** Notes are drawn this many beats either way from the scroll position, so a long part costs no more. */
const drawnBeats = 48;
const keysHelp =
  'The arrows move the cursor, and Enter adds or removes a note. With Shift the arrows move that note. Plus and minus change its length, and 1, 2 and 3 its strength.';

/** Written notes. A click adds or removes one, a drag moves it, and a drag of its end makes it longer. */
export function PianoRoll(props: PianoRollProps) {
  let scroller!: HTMLDivElement;
  let sheet!: HTMLDivElement;
  let cursorMark!: HTMLDivElement;
  const drag = createDragging();
  const [isFolded, setFolded] = preference('rollInKey', true);
  const pitches = createMemo(() => listPitches(props.notes, isFolded() ? props.scale : null), [], {
    equals: isSameData,
  });
  const steps = () => props.beats * stepsPerBeat;
  const [dragged, setDragged] = createSignal<SongNote[]>();
  const [chosen, setCursor] = createSignal<Cell>({ step: 0, note: 60 });
  const cursorRow = createMemo(() => {
    const wanted = chosen().note;
    return Math.max(
      0,
      pitches().findLastIndex((note) => note >= wanted),
    );
  });
  const cursor = (): Cell => ({
    step: Math.min(chosen().step, steps() - 1),
    note: pitches()[cursorRow()] ?? 60,
  });
  const [scrolledBeat, setScrolledBeat] = createSignal(0);
  const drawn = createMemo(() =>
    (dragged() ?? props.notes).filter(
      ({ beat, beats }) =>
        beat < Math.min(props.beats, scrolledBeat() + drawnBeats) &&
        beat + beats > scrolledBeat() - drawnBeats,
    ),
  );
  /** A new note is as long as the last one that was drawn. */
  let lastBeats = 2 * stepBeats;

  const showNotes = () => {
    const sorted = props.notes.map(({ note }) => note).sort((a, b) => a - b);
    setCursor({ step: 0, note: sorted[sorted.length >> 1] ?? 67 });
    const middle = ((cursorRow() + 0.5) / pitches().length) * scroller.scrollHeight;
    scroller.scrollTop = middle - scroller.clientHeight / 2;
  };
  onMount(showNotes);
  createEffect(on(isFolded, showNotes, { defer: true }));

  const newNote = ({ step, note }: Cell): SongNote => {
    const beat = step * stepBeats;
    return {
      beat,
      note,
      beats: Math.min(lastBeats, props.beats - beat),
      velocity: velocityOf(props.brush),
    };
  };
  function replace(old: SongNote | undefined, fresh: SongNote | undefined) {
    if (isSameData(old, fresh)) return;
    if (fresh && fresh.note !== old?.note) props.onStrike(fresh.note);
    if (fresh && fresh.beats !== old?.beats) lastBeats = fresh.beats;
    props.onChange(replaceNote(props.notes, old, fresh));
  }
  function toggle(cell: Cell) {
    const old = findNote(props.notes, cell);
    replace(old, old ? clickNote(old, props.brush) : newNote(cell));
  }

  /** In steps and rows, with their fractions. */
  function locate({ clientX, clientY }: MouseEvent): [number, number] {
    const { x, y, width, height } = sheet.getBoundingClientRect();
    return [((clientX - x) / width) * steps(), ((clientY - y) / height) * pitches().length];
  }
  const cellAt = ([x, y]: [number, number]): Cell => ({
    step: clamp(Math.floor(x), 0, steps() - 1),
    note: pitches()[clamp(Math.floor(y), 0, pitches().length - 1)] ?? 60,
  });

  let wasDragged = false;
  function grab(event: PointerOn & { target: Element }) {
    const start = locate(event);
    const cell = setCursor(cellAt(start));
    const old = findNote(props.notes, cell);
    // Beside the notes a finger scrolls, so there it only taps.
    wasDragged = event.button === 0 && (event.pointerType !== 'touch' || old !== undefined);
    if (!wasDragged) return;
    const [held, resizes] = [old ?? newNote(cell), !old || event.target.matches('.song-roll-end')];
    let [fresh, hasMoved] = [held, false];
    setDragged(replaceNote(props.notes, old, fresh));
    drag(event, {
      move(_dx, _dy, moved) {
        const [dx = 0, dy = 0] = locate(moved).map((it, axis) =>
          Math.round(it - (start[axis] ?? 0)),
        );
        if (!(hasMoved ||= dx !== 0 || (dy !== 0 && !resizes))) return;
        const sized = old ?? { ...held, beats: stepBeats };
        fresh = resizes
          ? resizeNote(sized, dx, props.beats)
          : moveNote(held, [dx, dy], pitches(), props.beats);
        setDragged(replaceNote(props.notes, old, fresh));
      },
      end() {
        replace(old, old && !hasMoved ? clickNote(old, props.brush) : fresh);
        setDragged(undefined);
      },
    });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [{ key }, arrow, { step }] = [event, arrowOf(event), cursor()];
    const old = findNote(props.notes, cursor());
    const strength = strengths.find((it) => it.key === key);
    const longer = { '+': 1, '=': 1, '-': -1 }[key];
    const jump = {
      Home: -step,
      End: steps(),
      PageUp: -props.barBeats * stepsPerBeat,
      PageDown: props.barBeats * stepsPerBeat,
    }[key];
    if (arrow ?? jump !== undefined) {
      const [dx, dy] = arrow ?? [jump ?? 0, 0];
      const next = cellAt([step + dx, cursorRow() + dy]);
      if (event.shiftKey && old) replace(old, moveNote(old, [dx, dy], pitches(), props.beats));
      setCursor(next);
      cursorMark.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    } else if (key === 'Enter') toggle(cursor());
    else if (key === 'Delete' || key === 'Backspace') replace(old, undefined);
    else if (longer) replace(old, old && resizeNote(old, longer, props.beats));
    else if (strength) replace(old, { ...(old ?? newNote(cursor())), velocity: strength.velocity });
    else return;
    event.preventDefault();
  }

  const sayCursor = () => {
    const [{ step, note }, barSteps] = [cursor(), props.barBeats * stepsPerBeat];
    const found = findNote(props.notes, cursor());
    const what = found
      ? `a note of ${Number((found.beats * stepsPerBeat).toFixed(1))} steps`
      : 'empty';
    return `${props.nameOf(note)}, bar ${Math.floor(step / barSteps) + 1}, step ${(step % barSteps) + 1}: ${what}`;
  };
  const place = (beat: number, beats: number, note: number) => ({
    left: `${(100 * beat) / props.beats}%`,
    width: `${(100 * Math.min(beats, props.beats - beat)) / props.beats}%`,
    '--row': pitches().indexOf(note),
  });
  const shade = (note: number) => ({
    tonic: props.scale?.tonic === note % 12,
    foreign: props.scale !== null && !isInKey(note, props.scale),
  });

  return (
    <>
      <div
        ref={scroller}
        class="song-roll"
        role="application"
        aria-label="Piano roll"
        aria-description={keysHelp}
        tabindex="0"
        style={{ '--steps': steps(), '--bar-steps': props.barBeats * stepsPerBeat }}
        onKeyDown={onKeyDown}
        onScroll={() =>
          setScrolledBeat(
            8 * Math.round(((scroller.scrollLeft / sheet.offsetWidth) * props.beats) / 8),
          )
        }
      >
        <div class="song-roll-keys song-side" aria-hidden="true">
          <For each={pitches()}>
            {(note) => (
              <div classList={shade(note)} onClick={() => props.onStrike(note)}>
                {props.nameOf(note)}
              </div>
            )}
          </For>
        </div>
        <div
          ref={sheet}
          class="song-roll-sheet"
          onPointerDown={grab}
          onClick={(event) => wasDragged || toggle(cellAt(locate(event)))}
        >
          <For each={pitches()}>
            {(note) => <div class="song-roll-lane" classList={shade(note)} />}
          </For>
          <Index each={drawn()}>
            {(note) => (
              <div
                class="song-roll-note"
                style={{
                  ...place(note().beat, note().beats, note().note),
                  '--velocity': note().velocity,
                }}
              >
                <div class="song-roll-end" />
              </div>
            )}
          </Index>
          <div
            ref={cursorMark}
            class="song-roll-cursor"
            style={place(cursor().step * stepBeats, stepBeats, cursor().note)}
          />
          <Show when={props.beat !== null}>
            <div
              class="song-playhead"
              style={{ left: `${(100 * ((props.beat ?? 0) % props.beats)) / props.beats}%` }}
            />
          </Show>
        </div>
      </div>
      <p class="sr-only" aria-live="polite">
        {sayCursor()}
      </p>
      <div class="song-tools song-note">
        <Show when={props.scale}>
          <label>
            <input
              type="checkbox"
              checked={isFolded()}
              onChange={(event) => setFolded(event.currentTarget.checked)}
            />
            Only notes of the key
          </label>
        </Show>
        <span class="muted">
          Click to add or remove a note. Drag it to move it, or its end to stretch it.
        </span>
      </div>
    </>
  );
}
