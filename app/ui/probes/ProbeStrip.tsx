import X from 'lucide-solid/icons/x';
import { createEffect, createMemo, createSignal, For, on, onCleanup, Show } from 'solid-js';
import { toColumns, type Column } from '../../../shared/engine/analysis/picture/lanes';
import { IconButton } from '../kit/Button';
import { attempt } from '../kit/toasts';
import { forPerson } from '../kit/for-person';
import { createLatestResult, useReadyPatch } from '../listen/latest-result';
import { useStudio, watch } from '../studio';
import { TracePlot } from './TracePlot';

/** At one column for each report of the worklet, this is a little over five seconds. */
const width = 240;

/** The probes' traces under the code: live while the patch plays, and otherwise of its usual take. */
export function ProbeStrip() {
  const { live, run } = useStudio();
  const [state, audio, patch] = [watch(live.probeState), watch(live.audio), useReadyPatch()];
  const names = createMemo(() => state().names);
  const isLive = createMemo(() => audio() === 'on');

  const [history, setHistory] = createSignal(new Map<string, Column[][]>());
  createEffect(on(isLive, () => setHistory(new Map())));
  onCleanup(
    live.probeColumns.subscribe((latest) =>
      setHistory((before) => {
        const extend = (name: string) => (column: Column, signal: number) => [
          ...(before.get(name)?.[signal] ?? []).slice(1 - width),
          column,
        ];
        return new Map(
          Object.entries(latest).map(([name, columns]) => [name, columns.map(extend(name))]),
        );
      }),
    ),
  );

  const offline = createLatestResult(
    () => (names().length > 0 && patch() && !isLive() ? { take: {}, names: names() } : null),
    (args, signal) => run('listen_with_probes', args, { signal }),
  );
  const ofTake = (name: string) =>
    offline
      .value()
      ?.lanes.find(({ title }) => title === name)
      ?.signals.map((samples) => toColumns(samples, width));
  const failure = () => state().failure ?? (isLive() ? undefined : offline.failure());

  return (
    <Show when={names().length > 0}>
      <section class="probe-strip" aria-label="Probes">
        <For each={names()}>
          {(name) => (
            <div class="probe-row">
              <TracePlot
                name={name}
                traces={(isLive() ? history().get(name) : ofTake(name)) ?? []}
                width={width}
              />
              <IconButton
                quiet
                label={`Remove the probe on ${name}`}
                icon={X}
                onClick={() => void attempt(run('remove_probe', { name }))}
              />
              <Show when={state().notes[name]}>{(note) => <p class="muted">{note()}</p>}</Show>
            </div>
          )}
        </For>
        <Show
          when={failure()}
          fallback={
            <p class="muted">
              {isLive()
                ? 'Live: the last five seconds.'
                : 'The usual take. Play the patch to see it live.'}
            </p>
          }
        >
          {(problem) => (
            <p role="alert" class="probe-problem">
              {problem().message} {forPerson(problem().hint)}
            </p>
          )}
        </Show>
      </section>
    </Show>
  );
}
