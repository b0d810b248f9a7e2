import { createMemo, createSignal, Match, Show, Switch } from 'solid-js';
import type { Take } from '../../../shared/contract/tools/take';
import { isInstrument, listControls } from '../../../shared/engine/player/controls';
import type { Program } from '../../../shared/engine/player/program';
import { settingsOf } from '../../workspace/state';
import { Tabs } from '../kit/Tabs';
import { attempt } from '../kit/toasts';
import { ProbePanel } from '../probes/ProbePanel';
import { addSound, takeFiles } from '../shell/file-actions';
import { useWorkspace } from '../shell/workspace';
import { useStudio, watch } from '../studio';
import { ComparePanel } from './ComparePanel';
import { DynamicsPanel } from './DynamicsPanel';
import { NotesPanel } from './NotesPanel';
import { NullTestPanel } from './NullTestPanel';
import { ResponsePanel } from './ResponsePanel';
import { ScanPanel } from './ScanPanel';
import { SoundPanel } from './SoundPanel';
import { TakePicker } from './TakePicker';
import { choosePanel, chosenPanel, recording, setRecording } from './choices';
import { useReadyPatch } from './latest-result';
import './listen.css';
import './plots.css';
import './verdict.css';

const panels = [
  { id: 'sound', title: 'Sound' },
  { id: 'probes', title: 'Probes' },
  { id: 'response', title: 'Response' },
  { id: 'dynamics', title: 'Dynamics' },
  { id: 'notes', title: 'Keys' },
  { id: 'scan', title: 'Scan' },
  { id: 'compare', title: 'Compare' },
  { id: 'null', title: 'A/B' },
] as const;

/** These measure an effect, with signals of their own. */
const bringsSignals = (id: string) => id === 'response' || id === 'dynamics';

function suits(id: string, program: Program | undefined): boolean {
  if (id === 'notes') return !!program && isInstrument(listControls(program));
  return !bringsSignals(id) || !!program?.process.description.inputs;
}

const notReady = {
  none: 'Open a patch, and its report appears here.',
  held: 'This patch is held back. Compile it to hear it.',
  compiling: 'Compiling…',
  ready: '',
  rejected: 'The patch does not compile. Mend it, and its report appears here.',
  failed: 'The patch could not be compiled.',
};

const isSound = (file: File) =>
  file.type.startsWith('audio/') || /\.(wav|flac|mp3|ogg|opus)$/i.test(file.name);

/** All that Famulus can measure of the active patch, as the assistant is told it. */
export function ListenView() {
  const studio = useStudio();
  const workspace = useWorkspace();
  const current = watch(studio.patch);
  const sound = useReadyPatch();
  // The last patch stays while the next compiles, so that an edit does not blank the view.
  const patch = createMemo<ReturnType<typeof sound>>(
    (last) => sound() ?? (current().status === 'compiling' ? last : null),
    null,
  );
  const [take, setTake] = createSignal<Take>(
    {},
    { equals: (a, b) => JSON.stringify(a) === JSON.stringify(b) },
  );
  const sounds = () => [...workspace().sounds.keys()];
  const offered = () => panels.filter(({ id }) => suits(id, patch()?.program));
  const panel = createMemo(() => offered().find(({ id }) => id === chosenPanel()) ?? panels[0]);

  const compare = (file: File) =>
    void attempt(
      addSound(studio, file).then((name) => {
        setRecording(name);
        choosePanel('compare');
      }),
    );
  const onDrop = (event: DragEvent) => {
    event.preventDefault();
    const files = Array.from(event.dataTransfer?.files ?? []);
    const first = files.find(isSound);
    if (first) compare(first);
    void takeFiles(
      studio,
      files.filter((file) => file !== first),
    );
  };

  return (
    <Show when={patch()} fallback={<p class="empty">{notReady[current().status]}</p>}>
      {(shown) => (
        <div
          class="listen"
          data-takes-drops
          onDragOver={(event) => event.preventDefault()}
          onDrop={onDrop}
        >
          <div class="listen-bar">
            <Tabs
              label="Measurements"
              items={offered()}
              value={panel().id}
              onChange={choosePanel}
            />
            <TakePicker
              program={shown().program}
              presets={settingsOf(workspace(), shown().filename).presets.map(({ name }) => name)}
              sounds={sounds()}
              valuesOnly={bringsSignals(panel().id)}
              onChange={setTake}
            />
          </div>
          <div class="listen-body" role="tabpanel" tabindex="0" aria-label={panel().title}>
            <Switch fallback={<SoundPanel take={take()} />}>
              <Match when={panel().id === 'probes'}>
                <ProbePanel take={take()} />
              </Match>
              <Match when={panel().id === 'response'}>
                <ResponsePanel take={take()} />
              </Match>
              <Match when={panel().id === 'dynamics'}>
                <DynamicsPanel take={take()} />
              </Match>
              <Match when={panel().id === 'notes'}>
                <NotesPanel take={take()} />
              </Match>
              <Match when={panel().id === 'scan'}>
                <ScanPanel take={take()} />
              </Match>
              <Match when={panel().id === 'compare'}>
                <ComparePanel
                  take={take()}
                  sounds={sounds()}
                  name={sounds().find((name) => name === recording())}
                  onName={setRecording}
                  onFile={compare}
                />
              </Match>
              <Match when={panel().id === 'null'}>
                <NullTestPanel take={take()} filename={shown().filename} />
              </Match>
            </Switch>
          </div>
        </div>
      )}
    </Show>
  );
}
