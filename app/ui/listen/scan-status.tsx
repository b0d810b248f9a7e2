import { type Accessor, createEffect, createSignal, on, Show } from 'solid-js';
import type { Call } from '../../services/call';
import { Button } from '../kit/Button';
import { createLatestResult, useReadyPatch } from './latest-result';

/**
 * A scan that follows its arguments. It is many renders, so after a change of the sound it is made
 * again only when asked for.
 */
export function createScan<Args, Value>(
  args: Accessor<Args>,
  scan: (args: Args, call: Partial<Call>) => Promise<Value>,
) {
  const sound = useReadyPatch();
  const [asked, setAsked] = createSignal<{ sound: unknown; args: Args } | null>(null);
  const [progress, setProgress] = createSignal({ done: 0, total: 1 });
  const again = () => void setAsked({ sound: sound(), args: args() });
  createEffect(on(args, again));
  const result = createLatestResult(asked, ({ args }, signal) =>
    scan(args, { signal, reportProgress: setProgress }),
  );
  return { ...result, progress, again, isStale: () => asked()?.sound !== sound() };
}

/** A scan's progress, or the offer to make it again. */
export function ScanStatus(props: { of: Omit<ReturnType<typeof createScan>, 'value'> }) {
  return (
    <>
      <Show when={props.of.pending()}>
        <progress
          aria-label="Progress of the scan"
          value={props.of.progress().done}
          max={props.of.progress().total}
        />
      </Show>
      <Show when={!props.of.pending() && props.of.isStale()}>
        <div class="listen-row">
          <Button primary onClick={() => props.of.again()}>
            Scan again
          </Button>
          <span class="muted">The sound has changed since this scan.</span>
        </div>
      </Show>
    </>
  );
}
