import { For } from 'solid-js';
import type { Take } from '../../../shared/contract/tools/take';
import { signed } from '../scope/axes';
import { useStudio } from '../studio';
import { Curve } from './Curve';
import { Figures } from './Findings';
import { createLatestResult, Outcome, useReadyPatch } from './latest-result';
import { forPerson } from '../kit/for-person';

const figure = (value: number | null, unit: string) =>
  value === null ? null : `${signed(value)}${unit}`;

/** How an effect's gain follows its input. It follows the patch and its controls. */
export function DynamicsPanel(props: { take: Take }) {
  const { run } = useStudio();
  const sound = useReadyPatch();
  const measured = createLatestResult(
    () => sound() && { preset: props.take.preset, inputs: props.take.inputs },
    (take, signal) => run('measure_dynamics_charts', take, { signal }),
  );
  return (
    <Outcome of={measured} waiting="Measuring…">
      {(result) => (
        <>
          <p>{forPerson(result().reply.summary)}</p>
          <Figures
            items={[
              ['Threshold', figure(result().reply.thresholdDb, ' dB')],
              ['Ratio', figure(result().reply.ratio, ':1')],
              ['Knee', figure(result().reply.kneeDb, ' dB')],
              ['Attack', figure(result().reply.attackMs, ' ms')],
              ['Release', figure(result().reply.releaseMs, ' ms')],
              ['Ceiling', figure(result().reply.ceilingDbTp, ' dBTP')],
            ]}
          />
          <For each={result().charts}>{(chart) => <Curve chart={chart} />}</For>
        </>
      )}
    </Outcome>
  );
}
