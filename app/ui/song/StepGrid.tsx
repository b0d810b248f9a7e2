import { createMemo, createSignal, For, Index, Show } from 'solid-js';
import { stepsPerBeat } from '../../../shared/engine/song/steps';
import { createDragging, type PointerOn } from '../controls/panel/gestures';
import { Tabs } from '../kit/Tabs';
import { navigateGrid } from './grid-keys';
import { strengths } from './music';
import { afterClick, fitPattern, paintStep } from './patterns';

interface StepRow {
  id: number;
  title: string;
  pattern: string;
}

interface StepGridProps {
  rows: StepRow[];
  bars: number;
  barBeats: number;
  /** The step that a click draws. */
  brush: string;
  /** The beat that is being played, from the start of its section. */
  beat: number | null;
  onChange: (id: number, pattern: string) => void;
  /** Asks for a row's sound. */
  onStrike: (id: number) => void;
}

const barsOnPage = 2;
const listPages = (bars: number) =>
  Array.from({ length: Math.ceil(bars / barsOnPage) }, (_, id) => ({
    id,
    title: `${id * barsOnPage + 1}–${Math.min(bars, (id + 1) * barsOnPage)}`,
  }));
const looks: Record<string, string> = { X: 'accent', x: 'hit', o: 'soft', '-': 'hold' };
const byKey = new Map([
  ...strengths.map(({ key, id }) => [key, id] as const),
  ...Object.entries({ '-': '-', '4': '-', '0': '.', Delete: '.', Backspace: '.' }),
]);

/** A row of sixteenths for each drum. A click sets or clears a step, and a drag does so along the row. */
export function StepGrid(props: StepGridProps) {
  const drag = createDragging();
  /** The row that is being dragged over, which becomes one edit when the drag ends. */
  const [painted, setPainted] = createSignal<{ id: number; pattern: string }>();
  const [chosenPage, setPage] = createSignal(0);
  const barSteps = createMemo(() => props.barBeats * stepsPerBeat);
  const steps = createMemo(() => props.bars * barSteps());
  const pages = createMemo(() => listPages(props.bars));
  const page = createMemo(() => Math.min(chosenPage(), pages().length - 1));
  const shown = createMemo(() => {
    const first = page() * barsOnPage * barSteps();
    return Array.from(
      { length: Math.min(steps() - first, barsOnPage * barSteps()) },
      (_, i) => first + i,
    );
  });
  const now = createMemo(() =>
    props.beat === null ? -1 : Math.floor(props.beat * stepsPerBeat) % steps(),
  );
  const ids = createMemo(() => props.rows.map(({ id }) => id));
  const shape = createMemo(() => [ids(), shown()]);

  function Row(own: { id: number }) {
    const row = () => props.rows.find(({ id }) => id === own.id);
    const pattern = () => (painted()?.id === own.id ? painted() : row())?.pattern ?? '';
    const chars = createMemo(() => fitPattern(pattern(), steps()));
    const strike = (char: string) => /[Xxo]/.test(char) && props.onStrike(own.id);
    function set(step: number, char: string) {
      strike(char);
      props.onChange(own.id, paintStep(pattern(), steps(), step, char));
    }

    function paint(event: PointerOn<HTMLElement>, first: number) {
      // A finger may be starting to scroll, so it only taps.
      if (event.button !== 0 || event.pointerType === 'touch') return;
      const char = afterClick(chars().charAt(first), props.brush);
      const cells = [
        ...(event.currentTarget.closest('[role=row]')?.querySelectorAll('.song-step') ?? []),
      ];
      const [before, length] = [pattern(), steps()];
      const reach = (last: number) => {
        const crossed = shown().filter(
          (step) => step >= Math.min(first, last) && step <= Math.max(first, last),
        );
        setPainted({
          id: own.id,
          pattern: crossed.reduce((it, step) => paintStep(it, length, step, char), before),
        });
      };
      strike(char);
      reach(first);
      drag(event, {
        move(_dx, _dy, { clientX }) {
          const under = cells.findLastIndex((cell) => cell.getBoundingClientRect().x <= clientX);
          reach(shown()[Math.max(0, under)] ?? first);
        },
        end() {
          props.onChange(own.id, pattern());
          setPainted(undefined);
        },
      });
    }

    return (
      <div role="row">
        <div role="rowheader" class="song-side">
          <button
            type="button"
            class="clipped"
            title="Hear it"
            onClick={() => props.onStrike(own.id)}
          >
            {row()?.title}
          </button>
        </div>
        <Index each={shown()}>
          {(step) => {
            const look = () => looks[chars().charAt(step())];
            return (
              <div
                role="gridcell"
                classList={{
                  beat: step() % stepsPerBeat === 0,
                  bar: step() % barSteps() === 0,
                  now: step() === now(),
                }}
              >
                <button
                  type="button"
                  class="song-step"
                  data-step={look()}
                  aria-label={`${row()?.title ?? ''}, step ${step() + 1}`}
                  aria-description={look()}
                  aria-pressed={look() !== undefined}
                  onPointerDown={(event) => paint(event, step())}
                  onClick={(event) => {
                    const wasPainted =
                      event.detail > 0 && 'pointerType' in event && event.pointerType !== 'touch';
                    if (!wasPainted) set(step(), afterClick(chars().charAt(step()), props.brush));
                  }}
                  onKeyDown={({ key, ctrlKey, metaKey }) =>
                    !ctrlKey && !metaKey && byKey.has(key) && set(step(), byKey.get(key) ?? '.')
                  }
                />
              </div>
            );
          }}
        </Index>
      </div>
    );
  }

  return (
    <>
      <Show when={pages().length > 1}>
        <Tabs label="Bars" class="song-pages" items={pages()} value={page()} onChange={setPage} />
      </Show>
      <div class="song-scroll">
        <div
          ref={(grid) => navigateGrid(grid, shape)}
          class="song-steps"
          role="grid"
          aria-label="Steps"
          style={{ '--steps': shown().length }}
        >
          <For each={ids()}>{(id) => <Row id={id} />}</For>
        </div>
      </div>
    </>
  );
}
