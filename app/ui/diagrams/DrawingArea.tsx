import { createEffect, createSignal, onCleanup, Show, type Accessor, type JSX } from 'solid-js';
import { Failure } from '../../../shared/contract/errors';
import { activePatch } from '../../workspace/sessions';
import { sessionKey, type Session } from '../../workspace/state';
import { useStudio, watch } from '../studio';
import { forPerson } from '../kit/for-person';
import './diagrams.css';

/** What was drawn of the active patch, and how that stands to the patch as it is now. */
export interface Drawing<T> {
  filename: string;
  value?: T | undefined;
  /** A new drawing is being made. Until it is there, `value` is not to be shown as current. */
  busy: boolean;
  /** Why there is no drawing. */
  problem?: string | undefined;
}

type Draw<T> = (session: Session, signal: AbortSignal) => Promise<T>;

export function sayProblem(thrown: unknown): string {
  const { message, hint } = Failure.from(thrown);
  return `${message} ${hint}`;
}

const reasons = {
  none: 'Select a patch to see it drawn.',
  held: 'This patch hung last time, so it is not drawn until you compile it.',
  rejected: 'Only code that compiles can be drawn.',
};

/** Draws the active patch for as long as the caller is mounted, and again whenever it changes. */
export function followDrawing<T>(draw: Draw<T>): Accessor<Drawing<T>> {
  const patch = watch(useStudio().patch);
  const [drawing, setDrawing] = createSignal<Drawing<T>>({ filename: '', busy: true });

  async function redraw(filename: string, sha1: string, signal: AbortSignal): Promise<void> {
    const outcome = await draw({ filename, sha1 }, signal).then(
      (value) => ({ value }),
      (thrown: unknown) => ({ problem: sayProblem(thrown) }),
    );
    if (!signal.aborted) setDrawing({ filename, busy: false, ...outcome });
  }

  createEffect(() => {
    const now = patch();
    if (now.status !== 'compiling' && now.status !== 'ready') {
      const problem = now.status === 'failed' ? now.failure.message : reasons[now.status];
      setDrawing({ filename: '', busy: false, problem });
      return;
    }
    const { filename, sha1 } = now;
    setDrawing((old) => ({
      filename,
      value: old.filename === filename ? old.value : undefined,
      busy: true,
    }));
    if (now.status === 'compiling') return;
    const attempt = new AbortController();
    onCleanup(() => attempt.abort());
    void redraw(filename, sha1, attempt.signal);
  });
  return drawing;
}

/** `horn` for `horn.dsp`, with which a download's name begins. */
export const downloadStem = ({ filename }: Drawing<unknown>): string =>
  filename.replace(/\.dsp$/i, '');

/** Holds a drawing, and says when it is out of date, or why there is none. */
export function DrawingArea(props: { drawing: Drawing<unknown>; children: JSX.Element }) {
  const studio = useStudio();
  const [state, drafts] = [watch(studio.store), watch(studio.drafts)];
  const hasDraft = () => {
    const patch = activePatch(state().workspace);
    return patch && drafts().has(sessionKey(patch));
  };
  const note = () => {
    if (props.drawing.busy) return 'Drawing…';
    return hasDraft() && !props.drawing.problem ? 'Commit the draft to see it drawn.' : '';
  };
  return (
    <div class="drawing-area" aria-busy={props.drawing.busy}>
      <Show when={props.drawing.problem} fallback={props.children}>
        <p class="empty">{forPerson(props.drawing.problem)}</p>
      </Show>
      <p class="drawing-area-note" role="status">
        {note()}
      </p>
    </div>
  );
}
