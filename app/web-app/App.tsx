import Play from 'lucide-solid/icons/play';
import Square from 'lucide-solid/icons/square';
import { Show } from 'solid-js';
import type { Watched } from '../../shared/contract/cell';
import { takesNotes } from '../../shared/engine/player/controls';
import { playComputerKeys } from '../ui/controls/keys/computer-keys';
import { Keyboard } from '../ui/controls/keys/Keyboard';
import { MidiMenu } from '../ui/controls/MidiChooser';
import { ControlPanel } from '../ui/controls/panel/ControlPanel';
import { isOffered } from '../ui/controls/panel/layout';
import { perform } from '../ui/kit/actions';
import { Button } from '../ui/kit/Button';
import { Toaster } from '../ui/kit/Toaster';
import { Scope } from '../ui/scope/Scope';
import { watch } from '../ui/studio';
import { createInstrument, createSurface } from './bindings';
import { Input } from './Input';
import type { OpenedPatch } from './open';
import { Presets } from './Presets';
import '../ui/controls/run.css';
import './app.css';

/** An exported patch's page: its controls, presets, input, scope and keys. */
export function App(props: { opened: OpenedPatch; isKept: Watched<boolean> }) {
  // eslint-disable-next-line solid/reactivity -- An app opens one patch, once.
  const { opened, isKept } = props;
  const { engine, patch, exported } = opened;
  const [audio, mute, notes] = [watch(engine.audio), watch(engine.mute), watch(engine.notes)];
  const worksOffline = watch(isKept);
  const [surface, instrument] = [createSurface(engine), createInstrument(engine)];
  const hasKeys = takesNotes(patch.controls);
  if (hasKeys) playComputerKeys(instrument);
  const isOn = () => audio() === 'on';
  const toggle = () => (isOn() ? engine.stop() : engine.transport.start());
  const midiMenu = () => <MidiMenu midi={engine.midi} select={(id) => engine.midi.select(id)} />;

  return (
    <div class="app">
      <main class="run">
        <header>
          <img src="icon-192.png" alt="" />
          <h1 class="clipped" title={exported.title}>
            {exported.title}
          </h1>
          <Show when={patch.controls.some((control) => isOffered(control, patch.voices))}>
            <Presets opened={opened} />
          </Show>
          <Button primary onClick={() => perform({ run: toggle })}>
            <Show when={isOn()} fallback={<Play />}>
              <Square />
            </Show>
            {isOn() ? 'Stop' : 'Play'}
          </Button>
        </header>
        <Show when={mute()}>
          {(failure) => (
            <p class="run-notice" role="alert">
              <strong>Muted.</strong> {failure().message}
            </p>
          )}
        </Show>
        <div class="run-main">
          <Show when={patch.inputs > 0}>
            <Input opened={opened} />
          </Show>
          <div class="run-controls" role="region" aria-label="Controls" tabindex="0">
            <ControlPanel program={patch.program} voices={patch.voices} surface={surface} />
          </div>
        </div>
        <Scope live={engine} outputs={patch.outputs} />
        <Show when={hasKeys}>
          <Keyboard instrument={instrument} isHeld={(note) => notes().has(note)}>
            {midiMenu()}
          </Keyboard>
        </Show>
        <Show when={!hasKeys && patch.controls.some(({ midi }) => midi.length > 0)}>
          <div class="keys-bar">{midiMenu()}</div>
        </Show>
      </main>
      <footer class="muted">
        <span>Made with Faust and Famulus</span>
        <Show when={worksOffline()}>
          <span>Works offline</span>
        </Show>
        <a href="licenses.txt" target="_blank">
          Licences
        </a>
      </footer>
      <Toaster />
    </div>
  );
}
