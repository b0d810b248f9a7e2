import { Show, type Accessor, type JSX } from 'solid-js';
import type { LatestResult } from './latest-result';

interface OutcomeProps<Value> {
  of: LatestResult<Value>;
  /** What to say until there is a first value. */
  waiting: string;
  children: (value: Accessor<NonNullable<Value>>) => JSX.Element;
}

/** What some slow work gave, dimmed while it is stale, or why it failed. */
export function Outcome<Value>(props: OutcomeProps<Value>) {
  return (
    <div class="outcome" classList={{ stale: props.of.pending() }} aria-busy={props.of.pending()}>
      <Show
        when={props.of.value()}
        fallback={
          <Show when={props.of.failure()} fallback={<p class="muted">{props.waiting}</p>}>
            {(failure) => (
              <div role="alert">
                <p class="marked tone-severe">{failure().message}</p>
                <p class="muted">{failure().hint}</p>
              </div>
            )}
          </Show>
        }
      >
        {(value) => props.children(value)}
      </Show>
    </div>
  );
}
