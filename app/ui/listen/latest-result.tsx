import {
  createEffect,
  createMemo,
  createSignal,
  on,
  onCleanup,
  Show,
  type Accessor,
  type JSX,
} from 'solid-js';
import { Failure } from '../../../shared/contract/errors';
import { settingsOf } from '../../workspace/state';
import { useStudio, watch } from '../studio';
import { forPerson } from '../kit/for-person';

/** Slow work that follows a source. The last value stays until the next has come. */
export interface LatestResult<Value> {
  value: Accessor<Value | undefined>;
  failure: Accessor<Failure | undefined>;
  /** The source has changed since `value`. */
  pending: Accessor<boolean>;
}

/**
 * Does `work` for each value of the source but null. One runs at a time, and then only the latest
 * that waits, so that a drag costs no more than the workers can keep up with.
 */
export function createLatestResult<Source, Value>(
  source: Accessor<Source | null>,
  work: (source: Source, signal: AbortSignal) => Promise<Value>,
): LatestResult<Value> {
  const [value, setValue] = createSignal<Value>();
  const [failure, setFailure] = createSignal<Failure>();
  const [pending, setPending] = createSignal(false);
  const lifetime = new AbortController();
  onCleanup(() => lifetime.abort());
  let wanted: Source | null = null;
  let isWorking = false;

  async function catchUp(): Promise<void> {
    isWorking = true;
    for (let done: Source | null = null; wanted !== null && wanted !== done;) {
      done = wanted;
      const outcome = await work(done, lifetime.signal).catch((thrown: unknown) =>
        Failure.from(thrown),
      );
      if (lifetime.signal.aborted) return;
      setFailure(outcome instanceof Failure ? outcome : undefined);
      setValue(() => (outcome instanceof Failure ? undefined : outcome));
    }
    isWorking = false;
    setPending(false);
  }

  const latest = createMemo(source);
  createEffect(
    on(latest, (next) => {
      wanted = next;
      if (next === null) return;
      setPending(true);
      if (!isWorking) void catchUp();
    }),
  );
  return { value, failure, pending };
}

/** The active patch while it compiles cleanly. It changes whenever its sound could. */
export function useReadyPatch() {
  const studio = useStudio();
  const [state, current] = [watch(studio.store), watch(studio.patch)];
  const sounds = createMemo(() => state().workspace.sounds);
  const settings = createMemo(() => {
    const patch = current();
    return patch.status === 'ready'
      ? JSON.stringify(settingsOf(state().workspace, patch.filename))
      : '';
  });
  const sound = createMemo(() => {
    const patch = current();
    return patch.status === 'ready' ? { ...patch, settings: settings(), sounds: sounds() } : null;
  });
  return sound;
}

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
                <p class="marked tone-severe">{forPerson(failure().message)}</p>
                <p class="muted">{forPerson(failure().hint)}</p>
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
