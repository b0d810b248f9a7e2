import { createMemo, createSignal, For, Show } from 'solid-js';
import type { Take } from '../../../shared/contract/tools/take';
import { Button } from '../kit/Button';
import { attempt } from '../kit/toasts';
import { forPerson } from '../kit/for-person';
import { useStudio } from '../studio';
import { Outcome, createLatestResult, useReadyPatch } from './latest-result';

/** What each control does. A scan is many renders, so it is made again only when asked for. */
export function ScanPanel(props: { take: Take }) {
  const { run } = useStudio();
  const sound = useReadyPatch();
  const subject = createMemo(() => ({ sound: sound(), take: props.take }));
  // eslint-disable-next-line solid/reactivity -- The first scan is of the patch as the panel finds it.
  const [asked, setAsked] = createSignal(subject());
  const [progress, setProgress] = createSignal({ done: 0, total: 1 });
  const scanned = createLatestResult(asked, ({ take }, signal) =>
    run('scan_params', take, { signal, reportProgress: setProgress }),
  );

  return (
    <>
      <Show when={scanned.pending()}>
        <progress
          aria-label="Progress of the scan"
          value={progress().done}
          max={progress().total}
        />
      </Show>
      <Show when={!scanned.pending() && asked() !== subject()}>
        <div class="listen-row">
          <Button primary onClick={() => setAsked(subject())}>
            Scan again
          </Button>
          <span class="muted">The sound has changed since this scan.</span>
        </div>
      </Show>
      <Outcome of={scanned} waiting="Playing each control across its range…">
        {(scan) => (
          <>
            <p>{forPerson(scan().summary)}</p>
            <ul class="cards">
              <For each={scan().failures}>
                {({ kind, message, hint, params }) => (
                  <li>
                    <div>
                      <p class={`marked tone-${kind === 'clipping' ? 'warning' : 'severe'}`}>
                        {message}
                      </p>
                      <p class="muted">{forPerson(hint)}</p>
                    </div>
                    <Show when={Object.keys(params).length > 0}>
                      <Button onClick={() => void attempt(run('set_run_params', { params }))}>
                        Set these
                      </Button>
                    </Show>
                  </li>
                )}
              </For>
            </ul>
            <dl class="scanned">
              <For
                each={scan().controls.toSorted(
                  (a, b) => Number(!a.changes[0]) - Number(!b.changes[0]),
                )}
              >
                {({ path, effect, changes }) => (
                  <div>
                    <dt class="mono" title={path}>
                      {path.split('/').slice(2).join('/') || path}
                    </dt>
                    <dd classList={{ muted: changes.length === 0 }}>{effect}</dd>
                  </div>
                )}
              </For>
            </dl>
          </>
        )}
      </Outcome>
    </>
  );
}
