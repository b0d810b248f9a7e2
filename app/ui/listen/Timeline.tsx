import Maximize from 'lucide-solid/icons/maximize-2';
import ZoomIn from 'lucide-solid/icons/zoom-in';
import ZoomOut from 'lucide-solid/icons/zoom-out';
import { createMemo, createSignal, For, Show, type Accessor, type JSX } from 'solid-js';
import type { Issue } from '../../../shared/contract/tools/report';
import { round, type Audio } from '../../../shared/engine/analysis/audio';
import type { Marker } from '../../../shared/engine/analysis/playback';
import { issueNames } from '../../../shared/engine/analysis/summary';
import { IconButton } from '../kit/Button';
import { evenTicks, pitchText } from '../scope/axes';
import { useStudio, watch } from '../studio';
import { PreviewButton } from './PreviewButton';
import { excerpt, lengthOf, percent, placeSpan, shareOf, wholeSpan, type Span } from './span';
import { hzAt, Spectrogram } from './Spectrogram';
import { Waveform } from './Waveform';

const previewId = 'take';
const mostFlags = 24;

interface TimelineProps {
  audio: Audio;
  marks: Marker[];
  issues: Issue[];
  /** Null shows all of it. */
  span: Span | null;
  onSpan: (span: Span | null) => void;
  /** Plots to show in the spectrogram's place. */
  children?: (span: Accessor<Span>) => JSX.Element;
}

const timeText = (ms: number, decimals: number) => `${round(ms / 1000, decimals)} s`;

/** The waveform over the spectrogram, on one axis of time that zooms and pans. */
export function Timeline(props: TimelineProps) {
  const previewing = watch(useStudio().live.previewing);
  const [cursor, setCursor] = createSignal('');
  const whole = createMemo(() => wholeSpan(props.audio));
  const span = createMemo(() =>
    props.span ? placeSpan(whole(), lengthOf(props.span), props.span.fromMs, 0) : whole(),
  );
  const timeAt = (share: number) => span().fromMs + share * lengthOf(span());
  const show = (next: Span) => props.onSpan(lengthOf(next) < whole().toMs ? next : null);
  const zoom = (factor: number, share = 0.5) =>
    show(placeSpan(whole(), lengthOf(span()) / factor, timeAt(share), share));
  const pan = (share: number) => show(placeSpan(whole(), lengthOf(span()), timeAt(share), 0));

  const keys: Record<string, () => void> = {
    '+': () => zoom(2),
    '=': () => zoom(2),
    '-': () => zoom(0.5),
    '0': () => props.onSpan(null),
    ArrowLeft: () => pan(-0.2),
    ArrowRight: () => pan(0.2),
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const act = keys[event.key];
    if (!act || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    act();
  };
  const across = ({ clientX, currentTarget }: MouseEvent) => {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    return (clientX - left) / width;
  };
  // A plain wheel is left to scroll the page. A pinch arrives as a wheel with Ctrl.
  const onWheel = (event: WheelEvent) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(2 ** (-event.deltaY / 150), across(event));
  };
  let grabbedMs = 0;
  const onPointerMove = (event: PointerEvent & { currentTarget: HTMLElement }) => {
    const plot = event.currentTarget;
    if (plot.hasPointerCapture(event.pointerId)) {
      show(placeSpan(whole(), lengthOf(span()), grabbedMs, across(event)));
    }
    const { bottom = 0, height = 0 } =
      plot.querySelector('.spectrogram')?.getBoundingClientRect() ?? {};
    const up = (bottom - event.clientY) / height;
    const pitch = up >= 0 && up <= 1 ? ` · ${pitchText(hzAt(props.audio, up))}` : '';
    setCursor(timeText(timeAt(across(event)), 3) + pitch);
  };

  const flags = () => {
    const faults = props.issues.flatMap(({ kind, atMs }) =>
      atMs === undefined ? [] : { atMs, label: issueNames[kind], class: 'flag fault' },
    );
    const events = props.marks.map((mark) => ({ ...mark, class: 'flag' }));
    const shown = [...faults, ...events]
      .map((flag) => ({ ...flag, share: shareOf(span(), flag.atMs) }))
      .filter(({ share }) => share >= 0 && share <= 1)
      .slice(0, mostFlags);
    // A flag keeps its line but loses its label where the one before it is in the way.
    return shown.map((flag, i) => {
      const before = shown[i - 1];
      const isCrowded = before?.class === flag.class && Math.abs(flag.share - before.share) < 0.14;
      return { ...flag, label: isCrowded ? '' : flag.label };
    });
  };

  return (
    <section
      class="timeline"
      aria-label={props.children ? 'Waveform and probes' : 'Waveform and spectrogram'}
    >
      <div class="listen-row">
        <PreviewButton
          id={previewId}
          label="Hear the take"
          audio={() => excerpt(props.audio, span()).audio}
        >
          {props.span ? 'This part' : 'The take'}
        </PreviewButton>
        <span class="muted clipped timeline-readout">
          {cursor() || `${timeText(span().fromMs, 3)} to ${timeText(span().toMs, 3)}`}
        </span>
        <IconButton
          quiet
          label="Zoom out"
          icon={ZoomOut}
          disabled={!props.span}
          onClick={() => zoom(0.5)}
        />
        <IconButton quiet label="Zoom in" icon={ZoomIn} onClick={() => zoom(2)} />
        <IconButton
          quiet
          label="Show all"
          icon={Maximize}
          disabled={!props.span}
          onClick={() => props.onSpan(null)}
        />
      </div>
      <div
        class="timeline-plot"
        classList={{ zoomed: props.span !== null }}
        role="group"
        tabindex="0"
        aria-label="Timeline: plus and minus zoom, the arrows pan"
        onKeyDown={onKeyDown}
        on:wheel={onWheel}
        onDblClick={(event) => zoom(4, across(event))}
        onPointerDown={(event) => {
          grabbedMs = timeAt(across(event));
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={onPointerMove}
        onPointerLeave={() => setCursor('')}
      >
        <Waveform audio={props.audio} span={span()} />
        {props.children?.(span) ?? (
          <Spectrogram audio={props.audio} span={span()} label="Spectrogram" />
        )}
        <For each={flags()}>
          {(flag) => (
            <div
              class={flag.class}
              classList={{ late: flag.share > 0.8 }}
              style={{ left: percent(flag.share) }}
            >
              <Show when={flag.label}>
                <span>{flag.label}</span>
              </Show>
            </div>
          )}
        </For>
        <Show when={previewing() === previewId}>
          <div class="playhead" style={{ 'animation-duration': `${lengthOf(span())}ms` }} />
        </Show>
      </div>
      <div class="axis" aria-hidden="true">
        <For each={evenTicks(span().fromMs, timeAt(0.96), 6)}>
          {(ms) => <span style={{ left: percent(shareOf(span(), ms)) }}>{timeText(ms, 4)}</span>}
        </For>
      </div>
    </section>
  );
}
