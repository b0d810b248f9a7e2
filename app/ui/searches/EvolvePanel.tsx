import { createSignal, For, Show } from 'solid-js';
import { isEvolveJob } from '../../services/evolve';
import { Button } from '../kit/Button';
import { attempt } from '../kit/toasts';
import { addSound, soundTypes } from '../shell/file-actions';
import { useWorkspace } from '../shell/workspace';
import { useStudio } from '../studio';
import { EvolveResult } from './EvolveResult';
import { Panel, useJob, type PanelProps } from './Panel';

/** A person can stop it when they like, so it has no limit of time. */
const maxEvaluations = 10_000;

/** Chooses what to evolve toward, starts and stops the search, and shows its result. */
export function EvolvePanel(props: PanelProps) {
  const studio = useStudio();
  const { run, store } = studio;
  const workspace = useWorkspace();
  const sounds = () => [...workspace().sounds.keys()].sort();
  const { job, isBusy } = useJob(props, isEvolveJob);
  const isRunning = () => job()?.reply.status === 'running';
  const [chosen, setChosen] = createSignal<string>();
  /** The name of a sound, or none for a clean verdict. */
  const target = () => {
    const wanted = chosen() ?? job()?.name;
    return wanted === '' ? '' : (sounds().find((name) => name === wanted) ?? sounds()[0] ?? '');
  };
  const [isOver, setOver] = createSignal(false);

  const start = () => {
    const { type, ...rest } = store.get().tab.input;
    const isFed = props.patch.inputs > 0 && type !== 'silence' && type !== 'microphone';
    return run('evolve', {
      ...(target() && { targetSound: target(), maxEvaluations }),
      ...(isFed && { input: { type, ...rest } }),
      waitMs: 0,
    });
  };
  const take = async (file: File | undefined) => {
    if (!file) return;
    await addSound(studio, file);
    setChosen(file.name);
    if (isRunning()) await run('cancel_job', {});
    await start();
  };

  const [isStopping, setStopping] = createSignal(false);
  const stop = async (keep: boolean) => {
    setStopping(true);
    await attempt(run('cancel_job', { keep }));
    setStopping(false);
  };

  let picker!: HTMLInputElement;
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
        <For each={[...sounds(), '']}>
          {(name) => (
            <option value={name} selected={name === target()}>
              {name || 'A clean verdict'}
            </option>
          )}
        </For>
      </select>
      <Show when={job()}>
        <Button onClick={() => picker.click()}>File…</Button>
      </Show>
      <Button primary disabled={isBusy()} onClick={() => void attempt(start())}>
        Start
      </Button>
    </Show>
  );

  const dropTarget = {
    'data-takes-drops': true,
    onDragOver(event: DragEvent) {
      if (setOver(event.dataTransfer?.types.includes('Files') ?? false)) event.preventDefault();
    },
    onDragLeave: () => setOver(false),
    onDrop(event: DragEvent) {
      event.preventDefault();
      setOver(false);
      void attempt(take(event.dataTransfer?.files[0]));
    },
  };

  return (
    <div classList={{ 'search-over': isOver() }} {...dropTarget}>
      <Panel title="Evolve" tools={tools} onClose={props.onClose}>
        <input
          ref={picker}
          type="file"
          accept={soundTypes}
          hidden
          onChange={({ currentTarget: input }) => {
            void attempt(take(input.files?.[0]));
            input.value = '';
          }}
        />
        <Show
          when={job()}
          fallback={
            <div class="search-invitation">
              <p>Drop a recording here, and the patch tunes itself to it.</p>
              <p class="muted">
                {props.patch.inputs > 0
                  ? 'Choose the dry sound as the input, and drop the same sound with the effect on it.'
                  : 'One short note or hit works best.'}
              </p>
              <Button onClick={() => picker.click()}>Choose a recording…</Button>
            </div>
          }
        >
          {(shown) => <EvolveResult job={shown()} patch={props.patch} />}
        </Show>
      </Panel>
    </div>
  );
}
