import { createMemo, createSignal, onCleanup, Show } from 'solid-js';
import type { Control } from '../../../shared/engine/player/controls';
import { entryOf } from '../../../shared/engine/song/song';
import { Slider } from '../controls/panel/Slider';
import type { ControlSurface } from '../controls/panel/surface';
import { useSong } from './editing';
import '../controls/panel/widgets.css';

/** A click may be the first of two, which reset the fader. */
const doubleClickMs = 350;
const meterFloorDb = -54;
/** How far a meter may fall from one reading to the next. */
const fallDb = 1.2;

/** The ranges of the mixer's faders. A send at its lowest is off. */
export const faderRanges = {
  level: { min: -48, max: 12, step: 0.5, init: 0, unit: 'dB' },
  pan: { min: -1, max: 1, step: 0.05, init: 0, unit: '' },
  duck: { min: 0, max: 1, step: 0.05, init: 0, unit: '' },
  send: { min: -40, max: 6, step: 1, init: -40, unit: 'dB' },
  loudness: { min: -30, max: -6, step: 0.5, init: -14, unit: 'LUFS' },
};

interface FaderProps {
  kind: keyof typeof faderRanges;
  /** Its name for screen readers, and the word beside it. */
  label: string;
  caption?: string;
  value: number;
  /** The track, bus or master whose meter lies under it. */
  meter?: string;
  /** Is given each value of a gesture, and null after it. */
  onMove: (value: number | null) => void;
  /** Is given the last value of a gesture. */
  onChange: (value: number) => void;
}

function Meter(props: { strip: string }) {
  const { position } = useSong();
  const peakDb = createMemo((before: number) => {
    const peaks = position()?.peaks;
    const peak = entryOf(peaks, props.strip) ?? 0;
    return peaks ? Math.max(20 * Math.log10(peak), before - fallDb, meterFloorDb) : meterFloorDb;
  }, meterFloorDb);
  return (
    <div class="song-meter" aria-hidden="true">
      <div
        classList={{ over: peakDb() > 0 }}
        style={{ scale: `${Math.min(1, 1 - peakDb() / meterFloorDb)} 1` }}
      />
    </div>
  );
}

/** One value of the mix, on the slider that a patch's controls have. A gesture is one edit. */
export function Fader(props: FaderProps) {
  const [moved, setMoved] = createSignal<number | null>(null);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const control = createMemo((): Control => ({
    ...faderRanges[props.kind],
    ...{ path: 'value', part: 'process', kind: 'hslider', label: props.label, scale: 'linear' },
    ...{ style: { type: 'default' }, tooltip: '', hidden: false, midi: [], sensor: false },
    ...{ role: null, offset: 0 },
  }));
  const surface: ControlSurface = {
    value: () => moved() ?? props.value,
    move({ value = 0 }) {
      clearTimeout(timer);
      props.onMove(setMoved(Number(value.toFixed(2))));
    },
    endGesture() {
      clearTimeout(timer);
      const value = moved();
      if (value === null) return;
      if (value !== props.value) props.onChange(value);
      props.onMove(setMoved(null));
    },
    endGestureSoon: () => void (timer = setTimeout(surface.endGesture, doubleClickMs)),
    press: () => undefined,
  };
  onCleanup(surface.endGesture);
  const isOff = () => props.kind === 'send' && surface.value(control()) <= faderRanges.send.min;
  return (
    <div class="song-fader" classList={{ off: isOff() }} data-kind={props.kind}>
      <Show when={props.caption}>
        <span class="muted clipped" aria-hidden="true">
          {props.caption}
        </span>
      </Show>
      <Slider control={control()} surface={surface} />
      <Show when={props.meter}>{(strip) => <Meter strip={strip()} />}</Show>
    </div>
  );
}
