import { createEffect, createMemo, createSignal, on, onCleanup, onMount } from 'solid-js';
import type { Live } from '../../live/live';
import { arrowOf } from '../controls/panel/gestures';
import { isDark } from '../kit/theme';
import { watch } from '../studio';
import type { Cursor, Painter, ScopeSettings, Screen } from './screen';
import { createSpectrogram } from './spectrogram';
import { paintSpectrum } from './spectrum';
import { selectTrace, type Capture } from './trace';
import { createWaveform } from './waveform';

/** A third of a second at 48 kHz: the longest sweep, with room to find its trigger. */
const frames = 16_384;
/** Figures that change with every picture cannot be read. */
const readoutEveryMs = 150;

const painters: Record<ScopeSettings['display'], () => Painter> = {
  waveform: createWaveform,
  spectrum: () => paintSpectrum,
  spectrogram: createSpectrogram,
};

interface ScreenProps {
  live: Live;
  outputs: number;
  channel: number | 'mix';
  settings: ScopeSettings;
  frozen: boolean;
}

function readColours(element: Element): Screen['colours'] {
  const style = getComputedStyle(element);
  const read = (name: string) => style.getPropertyValue(`--${name}`);
  return { line: read('line'), muted: read('muted'), text: read('text'), accent: read('accent') };
}

/** It draws when new sound has come or a setting has changed, and only while it can be seen. */
export function ScopeScreen(props: ScreenProps) {
  let canvas!: HTMLCanvasElement;
  // eslint-disable-next-line solid/reactivity -- The engine lives as long as the studio.
  const { live } = props;
  const [clock, audio] = [watch(live.clock), watch(live.audio)];
  const [cursor, setCursor] = createSignal<Cursor | null>(null);
  const [readout, setReadout] = createSignal('');
  const display = createMemo(() => props.settings.display);
  const painter = createMemo(() => painters[display()]());
  let capture: Capture = { sampleRate: live.sampleRate, channels: [], end: 0 };
  let colours: Screen['colours'] | null = null;
  let [width, height, request, readAt] = [0, 0, 0, 0];
  let visible = false;

  function captureLatest(): void {
    const channels = Array.from({ length: Math.max(1, props.outputs) }, (_, channel) => {
      const samples = capture.channels[channel] ?? new Float32Array(frames);
      live.latest(channel, samples);
      return samples;
    });
    capture = { sampleRate: live.sampleRate, channels, end: clock() };
  }

  function draw(now: number): void {
    request = 0;
    const context = canvas.getContext('2d');
    if (!context || width < 1 || height < 1) return;
    if (!props.frozen || capture.channels.length === 0) captureLatest();
    const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== across) canvas.width = across!;
    if (canvas.height !== down) canvas.height = down!;
    colours ??= readColours(canvas);
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width, height);
    Object.assign(context, {
      font: '10px Inter, system-ui, sans-serif',
      strokeStyle: colours.accent,
      lineWidth: 1.25,
      lineJoin: 'bevel',
    });
    const trace = selectTrace(capture, props.channel);
    const text = painter()({ context, width, height, colours }, trace, props.settings, cursor());
    if (now - readAt < readoutEveryMs) return;
    readAt = now;
    setReadout(text);
  }

  const drawSoon = () => {
    if (visible) request ||= requestAnimationFrame(draw);
  };
  const refresh = () => {
    readAt = -Infinity;
    drawSoon();
  };
  createEffect(on(clock, () => props.frozen || drawSoon()));
  createEffect(on(() => [props.settings, props.channel, props.frozen, cursor(), audio()], refresh));
  createEffect(
    on(isDark, () => {
      colours = null;
      refresh();
    }),
  );

  const observers = [
    new ResizeObserver(() => {
      [width, height] = [canvas.clientWidth, canvas.clientHeight];
      refresh();
    }),
    new IntersectionObserver((entries) => {
      visible = entries.at(-1)?.isIntersecting ?? false;
      refresh();
    }),
  ];
  onMount(() => observers.forEach((observer) => observer.observe(canvas)));
  onCleanup(() => {
    observers.forEach((observer) => observer.disconnect());
    cancelAnimationFrame(request);
  });

  const within = (share: number) => Math.max(0, Math.min(1, share));
  const point = ({ offsetX, offsetY }: PointerEvent) =>
    setCursor({ x: within(offsetX / width), y: within(offsetY / height) });
  function steer(event: KeyboardEvent): void {
    const [dx, dy] = arrowOf(event) ?? [0, 0];
    if (dx === dy) return;
    event.preventDefault();
    const { x, y } = cursor() ?? { x: 0.5, y: 0.5 };
    const pixels = event.shiftKey ? 1 : 8;
    setCursor({ x: within(x + (dx * pixels) / width), y: within(y + (dy * pixels) / height) });
  }

  return (
    <div class="scope-screen">
      <canvas
        ref={canvas}
        role="img"
        tabindex="0"
        aria-label={`The ${display()} of the sound. The arrow keys move a cursor.`}
        onPointerDown={point}
        onPointerMove={point}
        onPointerLeave={(event) => event.pointerType === 'touch' || setCursor(null)}
        onKeyDown={steer}
        onBlur={() => setCursor(null)}
      />
      <output aria-label="Scope reading" aria-live={cursor() && props.frozen ? 'polite' : 'off'}>
        {audio() === 'on' || props.frozen || cursor() ? readout() : 'Sound is off'}
      </output>
    </div>
  );
}
