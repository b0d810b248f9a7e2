import { For, Show } from 'solid-js';
import type { Take } from '../../../shared/contract/tools/take';
import { Button } from '../kit/Button';
import { attempt } from '../kit/toasts';
import { forPerson } from '../kit/for-person';
import { useStudio } from '../studio';
import { Outcome } from './latest-result';
import { createScan, ScanStatus } from './scan-status';

/** What each control does, and the values at which the patch fails. */
export function ScanPanel(props: { take: Take }) {
  const { run } = useStudio();
  const scanned = createScan(
    () => props.take,
    (take, call) => run('scan_params', take, call),
  );
  return (
    <>
      <ScanStatus of={scanned} />
      <Outcome of={scanned} waiting="Playing each control across its range…">
        {(scan) => (
          <>
            <p>{forPerson(scan().summary)}</p>
            <ul class="cards">
              <For each={scan().failures}>
                {({ kind, message, hint, params }) => (
                  <li>
                    <div>
                      <p
                        class={`marked tone-${kind === 'clipping' || kind === 'out_of_tune' ? 'warning' : 'severe'}`}
                      >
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
