import { For, Show } from 'solid-js';
import type { Report } from '../../../shared/contract/tools/report';
import { clamp, round } from '../../../shared/engine/analysis/audio';
import { type Chart, frequencyAxis } from '../../../shared/engine/analysis/picture/chart';
import { sayHz, sayTime } from '../../../shared/engine/analysis/words';
import { Button } from '../kit/Button';
import { forPerson } from '../kit/for-person';
import { signed } from '../scope/axes';
import { Curve } from './Curve';
import { percent } from './span';
import { formatLevel, formatPitch, severityClass } from './words';

const harmonicsRangeDb = 60;

function chartWidths(octaves: { hz: number; width: number }[]): Chart {
  const points = octaves.map(({ hz, width }): [number, number] => [hz, width]);
  return {
    title: 'Width by octave: 0 is mono, 1 cancels',
    x: frequencyAxis,
    ticks: [1, 0.5, 0],
    lines: [
      { colour: 'blue', points },
      { colour: 'blue', points, dots: true },
    ],
    height: 0.5,
  };
}

/** The score, the summary and each issue with its hint. */
export function Findings(props: { report: Report; onShow: (atMs: number) => void }) {
  const worst = () => props.report.issues.find(({ severity }) => severity !== 'info');
  return (
    <section aria-label="Report">
      <div class="findings-head">
        <div class={`score ${severityClass(worst())}`}>
          <strong>{props.report.score}</strong> <span class="heading">Verdict</span>
        </div>
        <p>{forPerson(props.report.summary)}</p>
      </div>
      <ul class="cards">
        <For each={props.report.issues}>
          {({ message, hint, atMs, severity }) => (
            <li>
              <div>
                <p class={`marked ${severityClass({ severity })}`}>{message}</p>
                <p class="muted">{forPerson(hint)}</p>
              </div>
              {atMs !== undefined && <Button onClick={() => props.onShow(atMs)}>Show</Button>}
            </li>
          )}
        </For>
        <For each={props.report.warnings}>
          {(warning) => <li class="muted">{forPerson(warning)}</li>}
        </For>
      </ul>
    </section>
  );
}

/** Named figures in a grid. One with no value is left out. */
export function Figures(props: { items: [name: string, value: string | null | undefined][] }) {
  return (
    <dl class="figures">
      <For each={props.items.filter(([, value]) => value)}>
        {([name, value]) => (
          <div>
            <dt class="muted">{name}</dt>
            <dd>{value}</dd>
          </div>
        )}
      </For>
    </dl>
  );
}

/** A report's figures, and its harmonics as bars. */
export function Measurements(props: { report: Report }) {
  const time = (ms: number | null) => (ms === null ? null : sayTime(ms));
  const widths = () => props.report.stereo?.widthByOctave ?? [];
  const items = (): Parameters<typeof Figures>[0]['items'] => {
    const { loudnessLufs, truePeakDb, centroidHz, envelope, stereo } = props.report;
    return [
      ['Pitch', formatPitch(props.report)],
      ['Loudness', formatLevel(loudnessLufs, 'LUFS')],
      ['True peak', formatLevel(truePeakDb, 'dBTP')],
      ['Centroid', centroidHz > 0 ? sayHz(centroidHz) : null],
      ['Attack', time(envelope.attackMs)],
      ['Decay', time(envelope.decayMs)],
      ['Sustain', envelope.sustainDb === null ? null : formatLevel(envelope.sustainDb, 'dB')],
      ['Release', time(envelope.releaseMs)],
      ['Correlation', stereo && signed(stereo.correlation.toFixed(2))],
      ['Loss in mono', stereo && formatLevel(stereo.monoLossDb, 'dB')],
    ];
  };
  return (
    <>
      <Figures items={items()} />
      <Show when={props.report.harmonicsDb}>
        {(levels) => (
          <section aria-label="Harmonics">
            <h2 class="heading">Harmonics, in decibels</h2>
            <ol class="harmonics">
              <For each={levels()}>
                {(db, index) => (
                  <li>
                    <span class="muted">H{index() + 1}</span>
                    <div>
                      <i style={{ height: percent(clamp(1 + db / harmonicsRangeDb, 0.02, 1)) }} />
                    </div>
                    <span>{signed(round(db))}</span>
                  </li>
                )}
              </For>
            </ol>
          </section>
        )}
      </Show>
      <Show when={widths().some(({ width }) => width > 0)}>
        <Curve chart={chartWidths(widths())} />
      </Show>
    </>
  );
}
