import { createMemo, createSignal, createUniqueId, For, Show } from 'solid-js';
import type { Goals } from '../../../shared/contract/tools/search';
import { Button } from '../kit/Button';
import { chooseFiles } from '../kit/choose-files';
import { attempt, notify } from '../kit/toasts';
import { addSound, soundTypes } from '../shell/file-actions';
import { useWorkspace } from '../shell/workspace';
import { useStudio } from '../studio';
import { EvolveResult } from './EvolveResult';
import { GoalsForm } from './GoalsForm';
import { Panel, useJob, useSearchInput, type PanelProps } from './Panel';

/** A person can stop it when they like, so it has no limit of time. */
const maxEvaluations = 10_000;

/** The aims that are no sound, under the names that their jobs have. */
const [goalsAim, cleanAim] = ['the goals', 'a clean verdict'];
const aimTitles: Record<string, string> = { [goalsAim]: 'Goals', [cleanAim]: 'A clean verdict' };

/** Chooses what to evolve toward, starts and stops the search, and shows its result. */
export function EvolvePanel(props: PanelProps) {
  const studio = useStudio();
  const { run } = studio;
  const workspace = useWorkspace();
  const sounds = () => [...workspace().sounds.keys()].sort();
  const { job, isBusy } = useJob(props, 'evolve');
  const input = useSearchInput(props);
  const formId = createUniqueId();
  const isRunning = () => job()?.reply.status === 'running';
  const [chosen, setChosen] = createSignal<string>();
  const aims = () => [...sounds(), cleanAim, goalsAim];
  const aim = () =>
    aims().find((name) => name === (chosen() ?? job()?.name)) ?? sounds()[0] ?? cleanAim;
  const lastGoals = createMemo(() => {
    const objective = job()?.objective;
    return objective?.kind === 'goals' ? objective.goals : undefined;
  });

  const start = (goals?: Goals) =>
    run('evolve', {
      ...(sounds().includes(aim()) ? { targetSound: aim(), maxEvaluations } : { goals }),
      input: input(),
      waitMs: 0,
    });
  const startWithGoals = (goals: Goals) => {
    if (Object.keys(goals).length > 0) void attempt(start(goals));
    else notify('Fill in at least one goal.');
  };
  const take = async ([file]: File[]) => {
    if (!file) return;
    setChosen(await addSound(studio, file));
    if (isRunning()) await run('cancel_job', {});
    await start();
  };

  const [isStopping, setStopping] = createSignal(false);
  const stop = async (keep: boolean) => {
    setStopping(true);
    await attempt(run('cancel_job', { keep }));
    setStopping(false);
  };

  const pick = () => void attempt(chooseFiles({ accept: soundTypes }).then(take));
  const tools = (
    <Show
      when={!isRunning()}
      fallback={
        <>
          <Button disabled={isStopping()} onClick={() => void stop(false)}>
            Cancel
          </Button>
          <Button primary disabled={isStopping()} onClick={() => void stop(true)}>
            Stop and keep
          </Button>
        </>
      }
    >
      <select aria-label="Evolve toward" onChange={(event) => setChosen(event.currentTarget.value)}>
        <For each={aims()}>
          {(name) => (
            <option value={name} selected={name === aim()}>
              {sounds().includes(name) ? name : aimTitles[name]}
            </option>
          )}
        </For>
      </select>
      <Show when={job()}>
        <Button onClick={pick}>File…</Button>
      </Show>
      <Button
        primary
        type={aim() === goalsAim ? 'submit' : 'button'}
        form={formId}
        disabled={isBusy()}
        onClick={() => aim() !== goalsAim && void attempt(start())}
      >
        Start
      </Button>
    </Show>
  );

  return (
    <Panel title="Evolve" tools={tools} onClose={props.onClose} onDrop={take}>
      <Show when={aim() === goalsAim}>
        <GoalsForm
          id={formId}
          goals={lastGoals() ?? {}}
          isEffect={props.patch.inputs > 0}
          disabled={isRunning()}
          onSubmit={startWithGoals}
        />
      </Show>
      <Show
        when={job()}
        fallback={
          <div class="search-invitation" hidden={aim() === goalsAim}>
            <p>Drop a recording here, and the patch tunes itself to it.</p>
            <p class="muted">
              {props.patch.inputs > 0
                ? 'Choose the dry sound as the input, and drop the same sound with the effect on it.'
                : 'One short note or hit works best.'}
            </p>
            <Button onClick={pick}>Choose a recording…</Button>
          </div>
        }
      >
        {(shown) => <EvolveResult job={shown()} patch={props.patch} />}
      </Show>
    </Panel>
  );
}
