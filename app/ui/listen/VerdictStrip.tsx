import { Show } from 'solid-js';
import type { Judgement } from '../../services/context';
import { showPane } from '../shell/layout';
import { useView } from '../shell/shown-view';
import { useStudio, watch } from '../studio';
import { PreviewButton } from './PreviewButton';
import { Spectrogram } from './Spectrogram';
import { formatLevel, formatPitch, severityClass } from './words';
import { forPerson } from '../kit/for-person';
import './verdict.css';

function previewSource(judgement: Judgement | null) {
  const audio = judgement?.listening?.audio;
  return audio ? () => audio : undefined;
}

/** The latest verdict in brief, under the editor. */
export function VerdictStrip() {
  const { verdicts } = useStudio();
  const view = useView();
  const state = watch(verdicts);
  const verdict = () => state().latest?.verdict;
  const outcome = () => state().latest?.listening;
  const worst = () => verdict()?.issues[0];
  const previous = () =>
    state().previous?.verdict.filename === verdict()?.filename ? state().previous : null;
  const openReport = () => {
    showPane('view');
    view.show('dsp');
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
          <Show when={outcome()?.audio}>
            {(audio) => <Spectrogram small audio={audio()} label="Spectrogram of the verdict" />}
          </Show>
        </button>
        <div class="verdict-words">
          <p class="clipped">
            <strong>{verdict()?.error ? 'No verdict' : `Verdict ${verdict()?.score ?? ''}`}</strong>{' '}
            <span class="muted">{state().due ? 'Listening…' : verdict()?.changes}</span>
          </p>
          <Show when={outcome()?.report}>
            {(report) => (
              <p class="clipped muted">
                {formatPitch(report())} · {formatLevel(report().loudnessLufs, 'LUFS')} · peak{' '}
                {formatLevel(report().truePeakDb, 'dBTP')}
              </p>
            )}
          </Show>
          <Show when={verdict()}>
            {(shown) => (
              <p
                class={`clipped marked ${severityClass(shown().error ? { severity: 'severe' } : worst())}`}
                title={worst()?.message}
              >
                {shown().error?.message ?? worst()?.message ?? 'No faults'}
              </p>
            )}
          </Show>
          <p class="clipped muted verdict-hint" title={forPerson(worst()?.hint)}>
            {forPerson(worst()?.hint)}
          </p>
          <div class="verdict-buttons">
            <PreviewButton label="Hear this" audio={previewSource(state().latest)}>
              This
            </PreviewButton>
            <PreviewButton label="Hear previous" audio={previewSource(previous())}>
              Previous
            </PreviewButton>
          </div>
        </div>
      </section>
    </Show>
  );
}
