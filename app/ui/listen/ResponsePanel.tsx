import { For, Show } from 'solid-js';
import type { Take } from '../../../shared/contract/tools/take';
import { clamp } from '../../../shared/engine/analysis/audio';
import { gainTicks, hzTicks } from '../../../shared/engine/analysis/response/plot';
import { signed, tickText } from '../scope/axes';
import { useStudio } from '../studio';
import { Figures } from './Findings';
import { Outcome, createLatestResult, useReadyPatch } from './latest-result';
import { percent } from './span';

const across = (hz: number) => Math.log10(hz / 20) / 3;

interface CurveProps {
  title: string;
  /** From the top down. */
  ticks: number[];
  values: [hz: number, value: number][];
  /** No line joins values further apart than this. */
  gap?: number;
  class?: string;
}

function Curve(props: CurveProps) {
  const down = (value: number) =>
    clamp((props.ticks[0]! - value) / (props.ticks[0]! - props.ticks.at(-1)!), 0, 1);
  const grid = () =>
    [
      ...hzTicks.map((hz) => `M${across(hz)} 0V1`),
      ...props.ticks.map((tick) => `M0 ${down(tick)}H1`),
    ].join('');
  const line = () =>
    props.values
      .map(([hz, value], i) => {
        const joins = i > 0 && Math.abs(value - props.values[i - 1]![1]) <= (props.gap ?? Infinity);
        return `${joins ? 'L' : 'M'}${across(hz)} ${down(value)}`;
      })
      .join('');
  return (
    <section class={`curve ${props.class ?? ''}`}>
      <h2 class="heading">{props.title}</h2>
      <div role="img" aria-label={`${props.title}, by frequency`}>
        <svg viewBox="0 0 1 1" preserveAspectRatio="none">
          <path class="grid" d={grid()} />
          <path d={line()} />
        </svg>
        <For each={props.ticks}>
          {(tick) => <span style={{ top: percent(down(tick)) }}>{signed(tick)}</span>}
        </For>
      </div>
      <div class="axis" aria-hidden="true">
        <For each={hzTicks}>
          {(hz) => <span style={{ left: percent(across(hz)) }}>{tickText(hz)}</span>}
        </For>
      </div>
    </section>
  );
}

/** What an effect does to its input. It follows the patch and its controls. */
export function ResponsePanel(props: { take: Take }) {
  const { run } = useStudio();
  const sound = useReadyPatch();
  const measured = createLatestResult(
    () => sound() && { preset: props.take.preset },
    (take, signal) => run('measure_response_curve', take, { signal }),
  );
  return (
    <Outcome of={measured} waiting="Measuring…">
      {(result) => {
        const reply = () => result().reply;
        const longest = () =>
          Math.ceil(1.05 * Math.max(...reply().rt60ByOctave.map((it) => it.rt60S)));
        const figure = (value: number | null, unit: string) =>
          value === null ? null : `${value} ${unit}`;
        return (
          <>
            <p>{reply().summary}</p>
            <Show when={result().curve.length > 0}>
              <Figures
                items={[
                  ['Latency', figure(reply().latencySamples, 'samples')],
                  ['RT60', figure(reply().rt60S, 's')],
                  ['THD at 1 kHz', figure(reply().thdPercent, '%')],
                ]}
              />
              <Curve
                title="Gain, in decibels"
                ticks={gainTicks(result().curve)}
                values={result().curve.map(({ hz, gainDb }) => [hz, gainDb])}
              />
              <Show
                when={reply().rt60S}
                fallback={
                  <Curve
                    class="second"
                    title="Phase without the latency, in degrees"
                    ticks={[180, 90, 0, -90, -180]}
                    values={result().curve.map(({ hz, phaseDeg }) => [hz, phaseDeg])}
                    gap={180}
                  />
                }
              >
                <Curve
                  class="second"
                  title="RT60, in seconds"
                  ticks={[longest(), longest() / 2, 0]}
                  values={reply().rt60ByOctave.map(({ hz, rt60S }) => [hz, rt60S])}
                />
              </Show>
            </Show>
          </>
        );
      }}
    </Outcome>
  );
}
