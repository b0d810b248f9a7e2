import { createMemo, createSignal, Show } from 'solid-js';
import type { Take } from '../../../shared/contract/tools/take';
import type { ListenOutcome } from '../../../shared/engine/measure/listen';
import { useStudio, watch } from '../studio';
import { Findings, Measurements } from './Findings';
import { Timeline } from './Timeline';
import { type LatestResult, createLatestResult, Outcome, useReadyPatch } from './latest-result';
import type { Span } from './span';

/** How much is shown on each side of an issue. */
const aroundIssueMs = 25;

/** The full report on a take. For the usual take that is the verdict, which is not made twice. */
export function SoundPanel(props: { take: Take }) {
  const studio = useStudio();
  const sound = useReadyPatch();
  const verdicts = watch(studio.verdicts);
  const isVerdict = createMemo(() => {
    const { due, latest } = verdicts();
    return Object.keys(props.take).length === 0 && (due || Boolean(latest?.listening));
  });
  const own = createLatestResult(
    () => (isVerdict() || !sound() ? null : { ...props.take }),
    (take, signal) => studio.run('listen_with_audio', take, { signal }),
  );
  const ofVerdict = () => verdicts().latest?.listening ?? undefined;
  const heard: LatestResult<ListenOutcome> = {
    value: () =>
      isVerdict() ? ofVerdict() : (own.value() ?? (own.pending() ? ofVerdict() : undefined)),
    failure: () => (isVerdict() ? undefined : own.failure()),
    pending: () => (isVerdict() ? verdicts().due : own.pending()),
  };
  const [span, setSpan] = createSignal<Span | null>(null);
  const show = (atMs: number) =>
    setSpan({ fromMs: atMs - aroundIssueMs, toMs: atMs + aroundIssueMs });

  return (
    <Outcome of={heard} waiting="Listening…">
      {(outcome) => (
        <>
          <Findings report={outcome().report} onShow={show} />
          <Show when={outcome().audio}>
            {(audio) => (
              <Timeline
                audio={audio()}
                marks={outcome().marks}
                issues={outcome().report.issues}
                span={span()}
                onSpan={setSpan}
              />
            )}
          </Show>
          <Measurements report={outcome().report} />
        </>
      )}
    </Outcome>
  );
}
