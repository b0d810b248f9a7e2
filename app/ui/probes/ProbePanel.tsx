import X from 'lucide-solid/icons/x';
import { createMemo, createSignal, createUniqueId, For, Show } from 'solid-js';
import type { ProbeReading } from '../../../shared/contract/tools/report';
import type { Take } from '../../../shared/contract/tools/take';
import { toColumns, type Lane } from '../../../shared/engine/analysis/picture/lanes';
import { Button, IconButton } from '../kit/Button';
import { attempt } from '../kit/toasts';
import { forPerson } from '../kit/for-person';
import { createLatestResult, Outcome, useReadyPatch } from '../listen/latest-result';
import type { Span } from '../listen/span';
import { Timeline } from '../listen/Timeline';
import { useStudio, watch } from '../studio';
import { TracePlot } from './TracePlot';

const mostColumns = 720;
const mostLanes = 16;
/** How much is shown on each side of a first NaN. */
const aroundMs = 2;

const figure = (value: number | null) =>
  value === null ? '' : String(Number(value.toPrecision(5)));

function LanePlot(props: { lane: Lane; span: Span; sampleRate: number }) {
  const frameAt = (ms: number) => Math.round((ms * props.sampleRate) / 1000);
  const width = () =>
    Math.max(1, Math.min(mostColumns, frameAt(props.span.toMs) - frameAt(props.span.fromMs)));
  const traces = () =>
    props.lane.signals.map((samples) =>
      toColumns(samples.subarray(frameAt(props.span.fromMs), frameAt(props.span.toMs)), width()),
    );
  return <TracePlot name={props.lane.title} traces={traces()} width={width()} />;
}

function Figures(props: { reading: ProbeReading; onShow: (atMs: number) => void }) {
  return (
    <li>
      <b>{props.reading.name}</b>{' '}
      <span class="muted">
        {props.reading.kind === 'bargraph' ? 'bargraph' : props.reading.source}
      </span>{' '}
      <Show when={props.reading.min !== null}>
        <span>{[...new Set([props.reading.min, props.reading.max].map(figure))].join(' to ')}</span>
      </Show>
      <Show when={props.reading.firstNonFinite}>
        <button
          type="button"
          class="probe-problem"
          onClick={() => props.onShow(props.reading.firstNonFiniteMs ?? 0)}
        >
          First {props.reading.firstNonFinite} at {props.reading.firstNonFiniteMs} ms: zoom in
        </button>
      </Show>
      <Show when={props.reading.note}>
        <p class="muted">{props.reading.note}</p>
      </Show>
    </li>
  );
}

/** The probed names and the bargraphs during a take, under its waveform and on its axis of time. */
export function ProbePanel(props: { take: Take }) {
  const { live, run } = useStudio();
  const [state, patch] = [watch(live.probeState), useReadyPatch()];
  const names = createMemo(() => state().names);
  const offered = createLatestResult(patch, (_, signal) => run('list_probe_names', {}, { signal }));
  const traced = createLatestResult(
    () => patch() && { take: props.take, names: names() },
    (args, signal) => run('listen_with_probes', args, { signal }),
  );
  const [typed, setTyped] = createSignal('');
  const [span, setSpan] = createSignal<Span | null>(null);
  const listId = createUniqueId();
  const add = async () => {
    if (await attempt(run('add_probe', { name: typed().trim() }))) setTyped('');
  };

  return (
    <>
      <form class="probe-form" onSubmit={(event) => (event.preventDefault(), void add())}>
        <input
          aria-label="Name to probe"
          placeholder="A name in the code"
          list={listId}
          autocapitalize="off"
          spellcheck={false}
          value={typed()}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <datalist id={listId}>
          <For each={offered.value()?.names}>{(name) => <option value={name} />}</For>
        </datalist>
        <Button type="submit" disabled={!typed().trim()}>
          Probe
        </Button>
        <For each={names()}>
          {(name) => (
            <span class="probe-chip">
              <span class="clipped">{name}</span>
              <IconButton
                quiet
                label={`Stop probing ${name}`}
                icon={X}
                onClick={() => void attempt(run('remove_probe', { name }))}
              />
            </span>
          )}
        </For>
      </form>
      <Outcome of={traced} waiting="Tracing…">
        {(outcome) => (
          <Show
            when={outcome().lanes.length > 0 && outcome().audio}
            fallback={
              <p class="muted">
                Name a signal to see what it does, sample by sample. Bargraphs appear here by
                themselves.
              </p>
            }
          >
            {(audio) => (
              <>
                <Timeline
                  audio={audio()}
                  marks={outcome().marks}
                  issues={outcome().report.issues}
                  span={span()}
                  onSpan={setSpan}
                >
                  {(shown) => (
                    <For
                      each={outcome()
                        .lanes.filter(({ signals }) => signals.length > 0)
                        .slice(0, mostLanes)}
                    >
                      {(lane) => (
                        <LanePlot lane={lane} span={shown()} sampleRate={audio().sampleRate} />
                      )}
                    </For>
                  )}
                </Timeline>
                <ul class="probe-figures">
                  <For each={outcome().report.probes}>
                    {(reading) => (
                      <Figures
                        reading={reading}
                        onShow={(ms) => setSpan({ fromMs: ms - aroundMs, toMs: ms + aroundMs })}
                      />
                    )}
                  </For>
                </ul>
                <For each={outcome().report.warnings}>
                  {(warning) => <p class="muted">{forPerson(warning)}</p>}
                </For>
              </>
            )}
          </Show>
        )}
      </Outcome>
    </>
  );
}
