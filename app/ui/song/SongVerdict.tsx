import { For, Show } from 'solid-js';
import type { SongState } from '../../services/songs/songs';
import { forPerson } from '../kit/for-person';
import { formatLevel, severityClass } from '../listen/words';
import '../listen/verdict.css';

const formatTime = (ms: number) => {
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
};

/** The latest render's length and level, and what is wrong with it. */
export function SongVerdict(props: { state: SongState }) {
  const render = () => props.state.render;
  return (
    <section class="song-verdict" aria-label="Verdict on the song" aria-busy={props.state.due}>
      <p>
        <Show when={render()}>
          {(shown) => (
            <>
              <strong>Verdict {shown().report.score}</strong>{' '}
              <span class="muted">
                {formatTime(shown().songMs)} · {formatLevel(shown().report.loudnessLufs, 'LUFS')} ·
                peak {formatLevel(shown().report.truePeakDb, 'dBTP')}
              </span>
            </>
          )}
        </Show>
        <Show when={props.state.due}>
          <span class="muted"> Rendering… {Math.round(100 * props.state.progress)}%</span>
        </Show>
      </p>
      <For each={render()?.report.issues}>
        {(issue) => (
          <p class={`marked ${severityClass(issue)}`}>
            {issue.message} <span class="muted">{forPerson(issue.hint)}</span>
          </p>
        )}
      </For>
      <For each={render()?.warnings}>{(warning) => <p class="muted">{forPerson(warning)}</p>}</For>
    </section>
  );
}
