import { createMemo, Index, Show } from 'solid-js';
import { findScale, shortNumber, type Column } from '../../../shared/engine/analysis/picture/lanes';
import './probes.css';

interface TracePlotProps {
  name: string;
  /** The columns of each signal. They end at the right edge. */
  traces: Column[][];
  /** How many columns fill the width. */
  width: number;
}

const mostSignals = 4;

/** One probe's signals on one scale, with red wherever one is NaN or infinite. */
export function TracePlot(props: TracePlotProps) {
  const traces = createMemo(() => props.traces.slice(0, mostSignals));
  const scale = createMemo(() => findScale(traces().flat()));
  const yOf = (value: number) =>
    (4 + (92 * (scale().high - value)) / (scale().high - scale().low)).toFixed(2);
  const hasValues = () => traces().some((columns) => columns.some(({ low, high }) => low <= high));

  /** A band between the lows and the highs, for each run of columns that have finite values. */
  const outline = (columns: Column[]) => {
    const runs = [{ highs: [] as string[], lows: [] as string[] }];
    columns.forEach(({ low, high }, at) => {
      const x = props.width - columns.length + at + 0.5;
      if (low > high) runs.push({ highs: [], lows: [] });
      else {
        runs.at(-1)?.highs.push(`${x} ${yOf(high)}`);
        runs.at(-1)?.lows.push(`${x} ${yOf(low)}`);
      }
    });
    const drawn = runs.filter(({ highs }) => highs.length > 0);
    return drawn.map(({ highs, lows }) => `M${[...highs, ...lows.reverse()].join('L')}Z`).join('');
  };
  const faults = createMemo(() =>
    traces()
      .flatMap((columns) =>
        columns.map(({ nonFinite }, at) =>
          nonFinite ? `M${props.width - columns.length + at} 0h1V100h-1Z` : '',
        ),
      )
      .join(''),
  );

  return (
    <div class="trace" role="img" aria-label={`Trace of ${props.name}`}>
      <svg viewBox={`0 0 ${props.width} 100`} preserveAspectRatio="none">
        <path class="trace-fault" d={faults()} />
        <Show when={scale().low < 0 && scale().high > 0 && hasValues()}>
          <path class="trace-zero" d={`M0 ${yOf(0)}H${props.width}`} />
        </Show>
        <g>
          <Index each={traces().toReversed()}>{(columns) => <path d={outline(columns())} />}</Index>
        </g>
      </svg>
      <b>
        {props.name}
        <Show when={faults()}>
          <i> NaN or infinity</i>
        </Show>
      </b>
      <Show when={hasValues()}>
        <span class="trace-high">{shortNumber(scale().high)}</span>
        <span class="trace-low">{shortNumber(scale().low)}</span>
      </Show>
    </div>
  );
}
