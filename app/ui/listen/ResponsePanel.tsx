import { For, Show } from 'solid-js';
import type { Take } from '../../../shared/contract/tools/take';
import { chartResponse } from '../../../shared/engine/analysis/response/charts';
import { useStudio } from '../studio';
import { Curve } from './Curve';
import { Figures } from './Findings';
import { createLatestResult, Outcome, useReadyPatch } from './latest-result';
import { forPerson } from '../kit/for-person';

/** What an effect does to its input. It follows the patch and its controls. */
export function ResponsePanel(props: { take: Take }) {
  const { run } = useStudio();
  const sound = useReadyPatch();
  const measured = createLatestResult(
    () => sound() && { preset: props.take.preset, inputs: props.take.inputs },
    (take, signal) => run('measure_response_curve', take, { signal }),
  );
  return (
    <Outcome of={measured} waiting="Measuring…">
      {(result) => {
        const reply = () => result().reply;
        const figure = (value: number | null, unit: string) =>
          value === null ? null : `${value} ${unit}`;
        return (
          <>
            <p>{forPerson(reply().summary)}</p>
            <Show when={result().curve.length > 0}>
              <Figures
                items={[
                  ['Latency', figure(reply().latencySamples, 'samples')],
                  ['RT60', figure(reply().rt60S, 's')],
                  ['THD at 1 kHz', figure(reply().thdPercent, '%')],
                  ['Worst aliasing', figure(reply().worstAliasDb, 'dB')],
                ]}
              />
              <For each={chartResponse({ ...reply(), curve: result().curve })}>
                {(chart) => <Curve chart={chart} />}
              </For>
            </Show>
          </>
        );
      }}
    </Outcome>
  );
}
