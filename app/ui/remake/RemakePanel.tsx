import Mic from 'lucide-solid/icons/mic';
import { createMemo, createSignal, For, Match, onCleanup, Show, Switch } from 'solid-js';
import { measureLevels } from '../../../shared/engine/analysis/audio';
import { recentJobs, type Job } from '../../services/jobs';
import type { RemakeJob } from '../../services/remake';
import { Button } from '../kit/Button';
import { chooseFiles } from '../kit/choose-files';
import { forPerson } from '../kit/for-person';
import { Menu } from '../kit/Menu';
import { Problem } from '../kit/Problem';
import { attempt } from '../kit/toasts';
import { Panel } from '../searches/Panel';
import { SoundFigure } from '../searches/SoundFigure';
import { addSound, soundTypes } from '../shell/file-actions';
import { useWorkspace } from '../shell/workspace';
import { useStudio, watch } from '../studio';
import { opened, openRemake, setOpened } from './open';
import { longestRecordingS, recordMicrophone } from './record';

/** The ways to give a recording: a file, a sound of the workspace, or the microphone. */
function Invitation(props: { onFiles: (files: File[]) => Promise<void> }) {
  const studio = useStudio();
  const workspace = useWorkspace();
  const sounds = () =>
    [...workspace().sounds.keys()]
      .sort()
      .map((name) => ({ title: name, run: () => openRemake(studio, [name]) }));

  const [recording, setRecording] = createSignal<AbortController>();
  let stop: AbortController | undefined;
  let isClosed = false;
  const record = async () => {
    stop?.abort();
    stop = new AbortController();
    const recorded = recordMicrophone(stop.signal, () => setRecording(stop));
    const file = await recorded.finally(() => setRecording());
    // What was recorded is kept, even if the panel was closed meanwhile.
    await (isClosed ? addSound(studio, file) : props.onFiles([file]));
  };
  onCleanup(() => {
    isClosed = true;
    stop?.abort();
  });

  return (
    <div class="search-invitation">
      <Show
        when={!recording()}
        fallback={
          <>
            <p role="status">Recording. Play one note, and let it ring out.</p>
            <p class="muted">It stops by itself after {longestRecordingS} s.</p>
            <Button primary onClick={() => recording()?.abort()}>
              Stop and remake
            </Button>
          </>
        }
      >
        <p>Drop a recording of one note or hit, and get an instrument that sounds like it.</p>
        <p class="muted">Several notes of one instrument become one patch.</p>
        <div class="search-choices">
          <Button
            onClick={() =>
              void attempt(chooseFiles({ accept: soundTypes, multiple: true }).then(props.onFiles))
            }
          >
            Choose recordings…
          </Button>
          <Show when={sounds().length > 0}>
            <Menu label="One of your sounds" items={sounds()}>
              Your sounds
            </Menu>
          </Show>
          <Button onClick={() => void attempt(record())}>
            <Mic /> Record one
          </Button>
        </div>
      </Show>
    </div>
  );
}

function Result(props: { job: RemakeJob }) {
  const topDb = createMemo(() => {
    const { sounds } = props.job;
    return sounds ? measureLevels(sounds.recording).peakDbFS : 0;
  });
  return (
    <>
      <div class="fit-pair">
        <SoundFigure
          title="Recording"
          name="the recording"
          audio={props.job.sounds?.recording}
          topDb={topDb()}
        />
        <SoundFigure
          title="Remake"
          name="the remake"
          audio={props.job.sounds?.remake}
          topDb={topDb()}
        />
      </div>
      <p role="status">{forPerson(props.job.reply.summary)}</p>
      <For each={props.job.reply.warnings}>
        {(warning) => <p class="muted">{forPerson(warning)}</p>}
      </For>
    </>
  );
}

/** Takes recordings, follows their remake, and shows it beside the first of them. */
export function RemakePanel() {
  const studio = useStudio();
  const [latest, patch] = [watch(studio.jobs), watch(studio.live.patch)];
  const job = createMemo(() =>
    recentJobs(latest()).find(
      (it): it is Job & RemakeJob =>
        it.reply.tool === 'remake' && it.id > (opened()?.afterJob ?? 0),
    ),
  );
  const status = () => job()?.reply.status;
  const remakeFiles = async (files: File[]) => {
    const names = [];
    for (const file of files) names.push(await addSound(studio, file));
    if (names.length > 0) await openRemake(studio, names);
  };
  const tools = (
    <Switch>
      <Match when={status() === 'running'}>
        <Button onClick={() => void attempt(studio.run('cancel_job', {}))}>Cancel</Button>
      </Match>
      <Match when={status() === 'done'}>
        <Button onClick={() => void attempt(openRemake(studio))}>Another…</Button>
      </Match>
    </Switch>
  );

  return (
    // A result belongs to its patch.
    <Show when={status() !== 'done' || job()?.reply.filename === patch()?.filename}>
      <Panel title="Remake" tools={tools} onClose={() => setOpened()} onDrop={remakeFiles}>
        <Problem failure={job()?.reply.error} />
        <Switch fallback={<Invitation onFiles={remakeFiles} />}>
          <Match when={status() === 'running' && job()}>
            {(running) => (
              <div class="search-invitation">
                <p>Remaking {running().name}</p>
                <progress aria-label="Progress" value={running().done} max={running().total} />
                <p class="muted" role="status">
                  {running().message}
                </p>
              </div>
            )}
          </Match>
          <Match when={job()?.sounds && job()}>{(done) => <Result job={done()} />}</Match>
        </Switch>
      </Panel>
    </Show>
  );
}
