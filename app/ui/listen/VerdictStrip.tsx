import { Show } from 'solid-js';
import type { Judgement } from '../../commands/verdicts';
import { attempt } from '../kit/toasts';
import { showPane } from '../shell/layout';
import { useStudio, watch } from '../studio';
import { Audition } from './Audition';
import { Spectrogram } from './Spectrogram';
import { levelWords, pitchWords, toneOf } from './words';
import './verdict.css';

function soundOf(judgement: Judgement | null) {
  const audio = judgement?.hearing?.audio;
  return audio ? () => audio : undefined;
}

/** The latest verdict in brief, under the editor. */
export function VerdictStrip() {
  const { verdicts, run } = useStudio();
  const state = watch(verdicts);
  const verdict = () => state().latest?.verdict;
  const hearing = () => state().latest?.hearing;
  const worst = () => verdict()?.issues[0];
  const previous = () =>
    state().previous?.verdict.filename === verdict()?.filename ? state().previous : null;
  const openReport = () => {
    showPane('view');
    void attempt(run('set_view', { view: 'dsp' }));
  };

  return (
    <Show when={state().due || verdict()}>
      <section
        class="verdict"
        classList={{ stale: state().due }}
        aria-label="Verdict"
        aria-busy={state().due}
      >
        <button
          type="button"
          class="verdict-picture"
          aria-label="Open the full report"
          onClick={openReport}
        >
          <Show when={hearing()?.audio}>
            {(audio) => <Spectrogram small audio={audio()} label="Spectrogram of the verdict" />}
          </Show>
        </button>
        <div class="verdict-words">
          <p class="clipped">
            <strong>{verdict()?.error ? 'No verdict' : `Verdict ${verdict()?.score ?? ''}`}</strong>{' '}
            <span class="muted">{state().due ? 'Listening…' : verdict()?.changes}</span>
          </p>
          <Show when={hearing()?.report}>
            {(report) => (
              <p class="clipped muted">
                {pitchWords(report())} · {levelWords(report().loudnessLufs, 'LUFS')} · peak{' '}
                {levelWords(report().truePeakDb, 'dBTP')}
              </p>
            )}
          </Show>
          <Show when={verdict()}>
            {(shown) => (
              <p
                class={`clipped marked ${toneOf(shown().error ? { severity: 'severe' } : worst())}`}
                title={worst()?.message}
              >
                {shown().error?.message ?? worst()?.message ?? 'No faults'}
              </p>
            )}
          </Show>
          <p class="clipped muted verdict-hint" title={worst()?.hint}>
            {worst()?.hint}
          </p>
          <div class="verdict-buttons">
            <Audition label="Hear this" audio={soundOf(state().latest)}>
              This
            </Audition>
            <Audition label="Hear previous" audio={soundOf(previous())}>
              Previous
            </Audition>
          </div>
        </div>
      </section>
    </Show>
  );
}
