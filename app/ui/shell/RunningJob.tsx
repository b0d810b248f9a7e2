import { Show } from 'solid-js';
import { Button } from '../kit/Button';
import { attempt } from '../kit/toasts';
import { useStudio, watch } from '../studio';

/** The job that runs, above the activity: whose it is, how far it has come, and a way to stop it. */
export function RunningJob() {
  const { jobs, run } = useStudio();
  const latest = watch(jobs);
  return (
    <Show when={latest()?.reply.status === 'running' && latest()}>
      {(job) => (
        <div class="deed job" role="group" aria-label="Running job">
          <span class={`deed-author clipped ${job().actor.kind}`}>{job().actor.name}</span>{' '}
          <span class="deed-text">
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
