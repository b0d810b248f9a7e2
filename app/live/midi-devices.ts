import { Cell, type Watched } from '../../shared/contract/cell';
import { Failure } from '../../shared/contract/errors';
import { realTime } from '../../shared/engine/player/midi';
import type { MidiState } from './live';

/** Of the system messages, only a sequencer's mean anything to a patch. */
const isPlayable = (status: number) => status < 0xf0 || Object.values(realTime).includes(status);

interface Listener {
  message(bytes: number[]): void;
  /** A device that is no longer heard cannot end its notes. */
  lost(): void;
}

/** Web MIDI. The browser is asked for it only when a device is chosen. */
export class MidiDevices implements Watched<MidiState> {
  readonly #state = new Cell<MidiState>({ access: 'unasked', devices: [], selected: null });
  readonly #listener: Listener;
  #access: MIDIAccess | null = null;
  #heard: MIDIInput[] = [];

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  get(): MidiState {
    return this.#state.get();
  }

  subscribe(listener: (state: MidiState) => void): () => void {
    return this.#state.subscribe(listener);
  }

  /** Takes a device's id, `all`, or null for none. */
  async select(selected: string | null): Promise<void> {
    if (selected !== null) {
      const { inputs } = (this.#access ??= await this.#ask());
      if (selected !== 'all' && !inputs.has(selected)) {
        throw new Failure(
          'not_found',
          `There is no MIDI device ${JSON.stringify(selected.slice(0, 80))}.`,
          'Plug it in, or choose "all", which lists the devices.',
        );
      }
    }
    this.#listen(selected);
  }

  async #ask(): Promise<MIDIAccess> {
    const supported = 'requestMIDIAccess' in navigator;
    try {
      const access = await navigator.requestMIDIAccess();
      access.onstatechange = () => this.#listen(this.get().selected);
      return access;
    } catch {
      this.#state.set({ ...this.get(), access: supported ? 'denied' : 'unsupported' });
      throw new Failure(
        'forbidden',
        supported ? 'The browser did not allow MIDI devices.' : 'This browser has no Web MIDI.',
        supported
          ? "Allow MIDI in the site's settings, left of the address, and choose the device again."
          : 'Use Chrome or Edge, or play on the keys of the computer.',
      );
    }
  }

  #listen(selected: string | null): void {
    if (!this.#access) return;
    const inputs = [...this.#access.inputs.values()].filter(({ state }) => state === 'connected');
    const heard = inputs.filter(({ id }) => selected === 'all' || selected === id);
    const lost = this.#heard.filter((input) => !heard.includes(input));
    this.#heard = heard;
    for (const input of lost) input.onmidimessage = null;
    for (const input of heard) {
      input.onmidimessage ??= ({ data }) => {
        if (data && isPlayable(data[0]!)) this.#listener.message([...data]);
      };
    }
    if (lost.length > 0) this.#listener.lost();
    const devices = inputs.map(({ id, name }) => ({ id, name: name ?? id }));
    this.#state.set({ access: 'granted', devices, selected });
  }
}
