import { createComputed } from 'solid-js';
import { createStore, reconcile } from 'solid-js/store';
import type { Watched } from '../../../shared/contract/cell';
import type { Params } from '../../../shared/contract/tools/fields';
import type { Live } from '../../live/live';
import { isMeter } from '../../../shared/engine/player/controls';
import { attempt } from '../kit/toasts';
import { useStudio, watch } from '../studio';
import type { Instrument } from './keys/note-tracker';
import type { ControlSurface } from './panel/surface';

/** Each path is a signal of its own, so that one moving control redraws only itself. */
function watchEach(watched: Watched<Params>): Params {
  const all = watch(watched);
  const [each, setEach] = createStore<Params>({});
  createComputed(() => setEach(reconcile({ ...all() })));
  return each;
}

/** Gives each control's value and each bargraph's reading, reactively. */
export function watchValues(live: Live): ControlSurface['value'] {
  const [values, meters] = [watchEach(live.values), watchEach(live.meters)];
  return (control) => (isMeter(control) ? meters : values)[control.path] ?? control.init;
}

/** The live patch's controls, as the widgets see them. */
export function useSurface(): ControlSurface {
  const { live, run } = useStudio();
  let moved: Params | null = null;
  const end = (phase: 'drop' | 'nudge') => {
    if (moved)
      void attempt(run('move_params', phase === 'drop' ? { phase } : { params: moved, phase }));
    moved = null;
  };
  return {
    value: watchValues(live),
    move(params) {
      moved = { ...moved, ...params };
      void attempt(run('move_params', { params, phase: 'drag' }));
    },
    endGesture: () => end('drop'),
    endGestureSoon: () => end('nudge'),
    press: (path, down) => void attempt(run('hold_button', { path, down })),
  };
}

/** The live patch, as the keys see it. With no patch they do nothing. */
export function useInstrument(): Instrument {
  const { live, run } = useStudio();
  const play = (send: () => Promise<unknown>) => {
    if (live.patch.get()) void attempt(send());
  };
  return {
    noteOn: (note, velocity) => play(() => run('midi_note_on', { note, velocity })),
    noteOff: (note) => play(() => run('midi_note_off', { note })),
    allNotesOff: () => play(() => run('all_notes_off', {})),
  };
}
