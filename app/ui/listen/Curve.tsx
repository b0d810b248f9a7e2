import { For, Show } from 'solid-js';
import {
  type Chart,
  type Line,
  previousPoint,
  shareAcross,
  shareDown,
} from '../../../shared/engine/analysis/picture/chart';
import { signed } from '../scope/axes';
import { percent } from './span';

const colours: Record<Line['colour'], string> = {
  amber: 'var(--accent)',
  blue: 'var(--assistant)',
  red: 'var(--bad)',
  muted: 'var(--muted)',
  text: 'var(--text)',
};

/** One of the engine's charts, which an assistant gets as a PNG. */
export function Curve(props: { chart: Chart }) {
  const grid = () =>
    [
      ...props.chart.x.ticks.map(([x]) => `M${shareAcross(props.chart.x, x)} 0V1`),
      ...props.chart.ticks.map((y) => `M0 ${shareDown(props.chart, y)}H1`),
    ].join('');
  const path = (line: Line) =>
    line.points
      .map((point, index) => {
        const place = `${shareAcross(props.chart.x, point[0])} ${shareDown(props.chart, point[1])}`;
        return previousPoint(line, index) === point ? `M${place}h0` : `L${place}`;
      })
      .join('');
  return (
    <section class="curve">
      <header>
        <h2 class="heading">{props.chart.title}</h2>
        <For each={props.chart.lines}>
          {({ label, colour }) => (
            <Show when={label}>
              <span style={{ color: colours[colour] }}>{label}</span>
            </Show>
          )}
        </For>
      </header>
      <div
        role="img"
        aria-label={`${props.chart.title}, over ${props.chart.x.unit}`}
        style={{ height: `${190 * (props.chart.height ?? 1)}px` }}
      >
        <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
          <path class="grid" d={grid()} />
          <For each={props.chart.lines}>
            {(line) => (
              <path
                classList={{ dots: line.dots, wide: line.wide }}
                style={{ color: colours[line.colour] }}
                d={path(line)}
              />
            )}
          </For>
        </svg>
        <For each={props.chart.ticks}>
          {(y) => <span style={{ top: percent(shareDown(props.chart, y)) }}>{signed(y)}</span>}
        </For>
      </div>
      <div class="axis" aria-hidden="true">
        <b>{props.chart.x.unit}</b>
        <For each={props.chart.x.ticks}>
          {([x, label]) => (
            <span style={{ left: percent(shareAcross(props.chart.x, x)) }}>{label}</span>
          )}
        </For>
      </div>
    </section>
  );
}
