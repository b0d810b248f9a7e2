import { Show } from 'solid-js';
import type { Watched } from '../../../shared/contract/cell';
import type { MidiState } from '../../live/live';
import type { Action } from '../kit/actions';
import { Menu } from '../kit/Menu';
import { useStudio, watch } from '../studio';

interface MidiMenuProps {
  midi: Watched<MidiState>;
  select: (device: string | null) => Promise<unknown>;
}

/** The browser is asked for MIDI only when a device is chosen. */
export function MidiMenu(props: MidiMenuProps) {
  // eslint-disable-next-line solid/reactivity -- A page has one engine for as long as it lives.
  const midi = watch(props.midi);
  const choice = (title: string, device: string | null): Action => ({
    title,
    checked: midi().selected === device,
    run: () => props.select(device),
  });
  const items = () => [
    choice('No MIDI', null),
    choice('All devices', 'all'),
    ...midi().devices.map(({ id, name }) => choice(name, id)),
  ];
  const status = () => {
    const { access, devices, selected } = midi();
    if (access === 'denied') return 'not allowed';
    if (selected === null) return 'off';
    if (selected === 'all' && devices.length > 1) return `${devices.length} devices`;
    return devices.find(({ id }) => selected === 'all' || id === selected)?.name ?? 'no device';
  };
  return (
    <Show when={midi().access !== 'unsupported'}>
      <Menu quiet label="MIDI input" items={items()} class="run-midi">
        <span class="clipped">
          MIDI<span class="run-midi-status">: {status()}</span>
        </span>
      </Menu>
    </Show>
  );
}

/** The MIDI menu, bound to the studio's engine. */
export function MidiChooser() {
  const { live, run } = useStudio();
  return <MidiMenu midi={live.midi} select={(device) => run('set_midi_input', { device })} />;
}
