import { createEffect, For, Show } from 'solid-js';
import type { Audio } from '../../../shared/engine/analysis/audio';
import { tickText } from '../scope/axes';
import { useStudio } from '../studio';
import { createLatestResult } from './latest-result';
import { excerpt, overlay, percent, wholeSpan, type Span } from './span';
import './spectrogram.css';

const lowHz = 20;
/** Half of the longest analysis window. */
const marginMs = 45;

const highHzOf = ({ sampleRate }: Audio) => Math.min(20_000, sampleRate / 2);

/** The frequency at a share of a spectrogram's height, from its foot. */
export const hzAt = (audio: Audio, share: number): number =>
  lowHz * (highHzOf(audio) / lowHz) ** share;

interface SpectrogramProps {
  audio: Audio;
  /** For screen readers. */
  label: string;
  /** By default, all of it. */
  span?: Span;
  /** The level that is white. By default, the loudest of the first drawing of this audio. */
  topDb?: number;
  /** Coarser, and with no axis. */
  small?: boolean;
}

/** A log-frequency spectrogram, made in a worker. It fills the box that its parent gives it. */
export function Spectrogram(props: SpectrogramProps) {
  const { render } = useStudio();
  const tops = new WeakMap<Audio, number>();
  const drawing = createLatestResult(
    () => ({ ...props, span: props.span ?? wholeSpan(props.audio) }),
    async ({ audio: whole, span, topDb, small }, signal) => {
      const { audio, from, to } = excerpt(whole, span, marginMs);
      const [columns, rows] = small ? [300, 130] : [720, 300];
      const grid = { columns, rows, lowHz, highHz: highHzOf(audio), from, to };
      const drawn = await render.run(
        (worker) => worker.drawSpectrogram(audio, grid, topDb ?? tops.get(whole)),
        { signal, background: small },
      );
      tops.set(whole, drawn.topDb);
      return { span, image: new ImageData(drawn.pixels, columns, rows) };
    },
  );
  const paint = (canvas: HTMLCanvasElement) =>
    createEffect(() => {
      const image = drawing.value()?.image;
      if (!image) return;
      Object.assign(canvas, { width: image.width, height: image.height });
      canvas.getContext('2d')?.putImageData(image, 0, 0);
    });
  const place = () => {
    const drawn = drawing.value()?.span;
    return drawn && props.span ? overlay(drawn, props.span) : {};
  };
  const heightOf = (hz: number) => Math.log(hz / lowHz) / Math.log(highHzOf(props.audio) / lowHz);

  return (
    <div class="spectrogram" role="img" aria-label={props.label} aria-busy={drawing.pending()}>
      <canvas ref={paint} style={place()} />
      <Show when={!props.small}>
        <For each={[100, 1000, 10_000].filter((hz) => heightOf(hz) < 0.97)}>
          {(hz) => <span style={{ bottom: percent(heightOf(hz)) }}>{tickText(hz)}</span>}
        </For>
      </Show>
    </div>
  );
}
