import { createMemo, Index, Show } from 'solid-js';
import type { Audio } from '../../../shared/engine/analysis/audio';
import { dbText } from '../scope/axes';
import { useStudio } from '../studio';
import { createLatestResult } from './latest-result';
import { excerpt, overlay, type Span } from './span';

const columns = 720;
const mostChannels = 8;

/** The channels over each other, scaled to the peak of what is shown. */
export function Waveform(props: { audio: Audio; span: Span }) {
  const { render } = useStudio();
  const drawing = createLatestResult(
    () => ({ ...props }),
    async ({ audio: { sampleRate, channels }, span }, signal) => {
      const { audio } = excerpt({ sampleRate, channels: channels.slice(0, mostChannels) }, span);
      return {
        span,
        ...(await render.run((worker) => worker.drawWaves(audio, columns), { signal })),
      };
    },
  );
  // The room above and below is for the labels of events.
  const limit = createMemo(() => 1.5 * Math.max(1e-4, drawing.value()?.peak ?? 0));

  return (
    <div class="waveform" role="img" aria-label="Waveform" aria-busy={drawing.pending()}>
      <Show when={drawing.value()}>
        {(drawn) => (
          <>
            <svg
              viewBox={`0 ${-limit()} 1 ${2 * limit()}`}
              preserveAspectRatio="none"
              style={overlay(drawn().span, props.span)}
            >
              <Index each={drawn().paths.toReversed()}>{(path) => <path d={path()} />}</Index>
              <Show when={drawn().peak > 1.001}>
                <path class="full-scale" d="M0 -1H1M0 1H1" />
              </Show>
            </svg>
            <span>peak {dbText(20 * Math.log10(drawn().peak))}</span>
          </>
        )}
      </Show>
    </div>
  );
}
