import { createMemo, For, Show } from 'solid-js';
import type { ActivityEntry } from '../../services/activity';
import { doneSteps, nextStep } from '../../workspace/history';
import type { Step } from '../../workspace/state';
import { Button } from '../kit/Button';
import { attempt } from '../kit/toasts';
import { useStudio, watch } from '../studio';
import { formatDate, useAge } from './time';
import { useWorkspace } from './workspace';

/** The job that runs, above the activity: whose it is, how far it has come, and a way to stop it. */
function RunningJob() {
  const { jobs, run } = useStudio();
  const latest = watch(jobs);
  return (
    <Show when={latest()?.reply.status === 'running' && latest()}>
      {(job) => (
        <div class="entry job" role="group" aria-label="Running job">
          <span class={`entry-author clipped ${job().actor.kind}`}>{job().actor.name}</span>{' '}
          <span class="entry-text">
            {job().reply.tool.replace(/e$/, 'ing')} {job().filename}.{' '}
            <span class="muted">{job().message}</span>
          </span>
          <progress aria-label="Progress" value={job().done} max={job().total} />
          <Button onClick={() => void attempt(run('cancel_job', {}))}>Cancel</Button>
        </div>
      )}
    </Show>
  );
}

/** Who did what. Undo is shared and linear, so an earlier step takes the later ones with it. */
export function Feed() {
  const { activity, store, run } = useStudio();
  const entries = watch(activity);
  const workspace = useWorkspace();
  const done = createMemo(() => doneSteps(workspace()));
  const age = useAge();

  const undoThrough = async (step: Step) => {
    while (doneSteps(store.workspace).includes(step)) await run('undo', {});
  };

  const row = (entry: ActivityEntry) => {
    const { actor, at, text, failed, step, times } = entry;
    const depth = createMemo(() => (step ? done().indexOf(step) + 1 : 0));
    const isUndone = () => step !== undefined && depth() === 0;
    const word = () => (depth() === 1 ? 'Undo' : `Undo ${depth()} steps`);
    return (
      <li class="entry" classList={{ failed, undone: isUndone() }}>
        <span class={`entry-author clipped ${actor.kind}`}>{actor.name}</span>{' '}
        <span class="entry-text" title={text}>
          {text}
          <Show when={times > 1}>
            <span class="muted"> ×{times}</span>
          </Show>
          <Show when={isUndone()}>
            <span class="sr-only"> (undone)</span>
          </Show>
        </span>
        <Show when={depth() > 0 && step}>
          {(step) => (
            <Button
              class={depth() > 1 ? 'on-hover' : ''}
              onClick={() => void attempt(undoThrough(step()))}
            >
              {word()}
            </Button>
          )}
        </Show>
        <Show when={step && nextStep(workspace(), 'redo') === step}>
          <Button onClick={() => void attempt(run('redo', {}))}>Redo</Button>
        </Show>
        <time class="muted" dateTime={new Date(at).toISOString()} title={formatDate(at)}>
          {age(at)}
        </time>
      </li>
    );
  };

  const announced = () => {
    const [last] = entries();
    return last?.actor.kind === 'assistant' ? `${last.actor.name} ${last.text}` : '';
  };

  return (
    <section class="feed" aria-label="Activity">
      <h2 class="heading">Activity</h2>
      <RunningJob />
      <Show
        when={entries().length > 0}
        fallback={<p class="muted">What you and your assistants do shows here, ready to undo.</p>}
      >
        <ol tabindex="0" aria-label="Newest first">
          <For each={entries()}>{row}</For>
        </ol>
      </Show>
      <div class="sr-only" aria-live="polite">
        {announced()}
      </div>
    </section>
  );
}
