import { Show, type JSX } from 'solid-js';
import { activePatch } from '../../workspace/sessions';
import { sessionKey } from '../../workspace/state';
import { useStudio, watch } from '../studio';
import type { Drawing } from './drawing';
import './diagrams.css';

/** Holds a drawing, and says when it is out of date, or why there is none. */
export function DrawingArea(props: { drawn: Drawing<unknown>; children: JSX.Element }) {
  const studio = useStudio();
  const [state, drafts] = [watch(studio.store), watch(studio.drafts)];
  const hasDraft = () => {
    const patch = activePatch(state().workspace);
    return patch && drafts().has(sessionKey(patch));
  };
  const note = () => {
    if (props.drawn.busy) return 'Drawing…';
    return hasDraft() && !props.drawn.problem ? 'Commit the draft to see it drawn.' : '';
  };
  return (
    <div class="stage" aria-busy={props.drawn.busy}>
      <Show when={props.drawn.problem} fallback={props.children}>
        <p class="empty">{props.drawn.problem}</p>
      </Show>
      <p class="stage-note" role="status">
        {note()}
      </p>
    </div>
  );
}
