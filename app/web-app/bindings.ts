import type { LiveEngine } from '../live/engine';
import type { NoteEvent } from '../live/protocol';
import { watchValues } from '../ui/controls/bindings';
import type { Instrument } from '../ui/controls/keys/note-tracker';
import type { ControlSurface } from '../ui/controls/panel/surface';
import { perform } from '../ui/kit/actions';

/** Nothing is stored or undone here, so a move goes straight to the engine and stays. */
export function createSurface(engine: LiveEngine): ControlSurface {
  return {
    value: watchValues(engine),
    move: (params) => engine.values.move(params),
    endGesture: () => undefined,
    press: (path, down) =>
      perform({
        run() {
          if (down) engine.transport.start();
          engine.values.move({ [path]: down ? 1 : 0 });
        },
      }),
  };
}

/** Sends notes straight to the engine. */
export function createInstrument(engine: LiveEngine): Instrument {
  const play = (event: NoteEvent) => perform({ run: () => engine.play(event) });
  return {
    noteOn: (note, velocity) => play({ type: 'noteOn', note, velocity }),
    noteOff: (note) => play({ type: 'noteOff', note }),
    allNotesOff: () => engine.allNotesOff(),
  };
}
