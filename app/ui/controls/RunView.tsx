import { createMemo, Show } from 'solid-js';
import { takesNotes } from '../../../shared/engine/player/controls';
import type { LivePatch } from '../../live/live';
import { preference } from '../kit/preference';
import { Tabs } from '../kit/Tabs';
import { attempt } from '../kit/toasts';
import { forPerson } from '../kit/for-person';
import { Remake } from '../remake/Remake';
import { Scope } from '../scope/Scope';
import { SearchButtons, SearchPanel } from '../searches/Searches';
import { createFold } from '../shell/layout';
import { useStudio, watch } from '../studio';
import { useInstrument, useSurface } from './bindings';
import { InputChooser } from './InputChooser';
import { Keyboard } from './keys/Keyboard';
import { MidiChooser } from './MidiChooser';
import { defaultOrbit } from './orbit/geometry';
import { Orbit } from './orbit/Orbit';
import { ControlPanel } from './panel/ControlPanel';
import { isOffered } from './panel/layout';
import { Presets } from './Presets';
import { Random } from './Random';
import { Recorder } from './Recorder';
import './run.css';

const layouts = [
  { id: 'controls', title: 'Controls' },
  { id: 'orbit', title: 'Orbit' },
];

const scopeFold = createFold('scope-shown', { whenNarrow: false });
const keysFold = createFold('keys-shown', { whenNarrow: true });

function Controls(props: { patch: LivePatch }) {
  const { run, store } = useStudio();
  const state = watch(store);
  const surface = useSurface();
  const [layout, setLayout] = preference('run-face', 'controls');
  const offered = createMemo(() =>
    props.patch.controls.filter((control) => isOffered(control, props.patch.voices)),
  );

  return (
    <>
      <div class="run-toolbar">
        <Show when={props.patch.inputs > 0}>
          <InputChooser />
        </Show>
        <Show when={offered().length > 0}>
          <Presets patch={props.patch} />
          <Random />
          <SearchButtons patch={props.patch} />
          <Tabs
            label="Show the controls as"
            items={layouts}
            value={layout()}
            onChange={setLayout}
          />
        </Show>
      </div>
      <div class="run-controls" role="region" aria-label="Controls" tabindex="0">
        <Remake />
        <SearchPanel patch={props.patch} />
        <Show
          when={layout() === 'orbit' && offered().length > 0}
          fallback={
            <ControlPanel
              program={props.patch.program}
              voices={props.patch.voices}
              surface={surface}
            />
          }
        >
          <Orbit
            controls={offered()}
            surface={surface}
            stored={state().workspace.orbits.get(props.patch.filename) ?? defaultOrbit}
            onArranged={(orbit) =>
              void attempt(run('arrange_orbit', { filename: props.patch.filename, orbit }))
            }
          />
        </Show>
      </div>
    </>
  );
}

function Playing(props: { patch: LivePatch }) {
  const { live, patch } = useStudio();
  const [mute, notes, current] = [watch(live.mute), watch(live.notes), watch(patch)];
  /** The open patch, if another stays loaded because it does not compile. */
  const broken = () => {
    const open = current();
    const isBroken = open.status === 'rejected' || open.status === 'failed';
    return isBroken && open.filename !== props.patch.filename && open.filename;
  };
  const instrument = useInstrument();
  return (
    <div class="run">
      <Show when={!mute() && broken()}>
        {(filename) => (
          <p class="run-notice">
            <strong>This is still {props.patch.filename}</strong>, since {filename()} does not
            compile.
          </p>
        )}
      </Show>
      <Show when={mute()}>
        {(failure) => (
          <p class="run-notice" role="alert">
            <strong>Muted.</strong> {failure().message} {forPerson(failure().hint)}
          </p>
        )}
      </Show>
      {/* Another patch starts with its own tabs and scroll; another version keeps them. */}
      <Show when={props.patch.filename} keyed>
        <div class="run-main">
          <Controls patch={props.patch} />
        </div>
      </Show>
      <Scope live={live} outputs={props.patch.outputs} fold={scopeFold}>
        <Recorder filename={props.patch.filename} />
      </Scope>
      <Show
        when={takesNotes(props.patch.controls)}
        fallback={
          <Show when={props.patch.controls.some(({ midi }) => midi.length > 0)}>
            <div class="keys-bar">
              <MidiChooser />
            </div>
          </Show>
        }
      >
        <Keyboard instrument={instrument} isHeld={(note) => notes().has(note)} fold={keysFold}>
          <MidiChooser />
        </Keyboard>
      </Show>
    </div>
  );
}

/** The live patch's controls, presets, input, scope and keys. */
export function RunView() {
  const studio = useStudio();
  const [patch, current] = [watch(studio.live.patch), watch(studio.patch)];
  const absence = () => {
    const { status } = current();
    if (status === 'none') return 'Open a patch to play it.';
    if (status === 'compiling' || status === 'ready') return 'Compiling…';
    return 'The controls appear once the patch compiles.';
  };
  return (
    <Show
      when={patch()}
      fallback={
        <>
          <Remake />
          <p class="empty">{absence()}</p>
        </>
      }
    >
      {(playing) => <Playing patch={playing()} />}
    </Show>
  );
}
