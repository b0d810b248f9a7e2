import { createMemo, Show } from 'solid-js';
import type { Judgement } from '../../services/context';
import { activePatch } from '../../workspace/sessions';
import { FoldButton } from '../kit/FoldButton';
import { createFold, isSideways, showPane } from '../shell/layout';
import { useView } from '../shell/shown-view';
import { useWorkspace } from '../shell/workspace';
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
  const workspace = useWorkspace();
  // An earlier version's verdict stays, dimmed, until the next has come; another patch's does not.
  const latest = createMemo(() => {
    const { latest, due } = state();
    return due && latest?.verdict.filename !== activePatch(workspace())?.filename ? null : latest;
  });
  const verdict = () => latest()?.verdict;
  const outcome = () => latest()?.listening;
  const worst = () => verdict()?.issues[0];
  const others = () => (verdict()?.issues.length ?? 0) - 1;
  const fold = createFold('verdict', { whenNarrow: false });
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
        classList={{ stale: state().due, folded: !fold[0]() && !isSideways() }}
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
          <p class="clipped verdict-score">
            <strong>{verdict()?.error ? 'No verdict' : `Verdict ${verdict()?.score ?? ''}`}</strong>{' '}
            <span class="muted">{state().due ? 'Listening…' : verdict()?.changes}</span>
          </p>
          <Show when={outcome()?.report}>
            {(report) => (
              <p class="clipped muted verdict-figures">
                {formatPitch(report())} · {formatLevel(report().loudnessLufs, 'LUFS')} · peak{' '}
                {formatLevel(report().truePeakDb, 'dBTP')}
              </p>
            )}
          </Show>
          <div class="verdict-faults">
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
            <Show when={others() > 0}>
              <button type="button" title="Open the full report" onClick={openReport}>
                and {others()} more
              </button>
            </Show>
          </div>
          <p class="clipped muted verdict-hint" title={forPerson(worst()?.hint)}>
            {forPerson(worst()?.hint)}
          </p>
          <div class="verdict-buttons">
            <PreviewButton label="Hear this" audio={previewSource(latest())}>
              This
            </PreviewButton>
            <PreviewButton label="Hear previous" audio={previewSource(previous())}>
              Previous
            </PreviewButton>
          </div>
        </div>
        <FoldButton what="the verdict's details" fold={fold} />
      </section>
    </Show>
  );
}
