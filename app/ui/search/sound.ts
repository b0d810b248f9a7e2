import { createEffect, createSignal, on, onCleanup, type Accessor } from 'solid-js';
import type { Params } from '../../../shared/tools/fields';
import type { Audio } from '../../analysis/audio';
import type { Performance } from '../../player/render';
import { useStudio } from '../studio';

/** A search finds a new best many times a second, and each render takes time from it. */
const restMs = 600;

interface Wanted {
  performance: Performance;
  candidate: Params;
  /** That much from its onset, as it is held against a recording. */
  frames?: number | undefined;
}

/** The sound of the latest candidate, rendered one at a time. One that traps has none. */
export function createSound(wanted: Accessor<Wanted>): Accessor<Audio | undefined> {
  const { render } = useStudio();
  const [sound, setSound] = createSignal<Audio>();
  let next: Wanted | null = null;
  let isRendering = false;
  const renderAll = async () => {
    isRendering = true;
    while (next) {
      const { performance, candidate, frames } = next;
      next = null;
      const played = render.run((worker) => worker.playCandidate(performance, candidate, frames));
      setSound(await played.catch(() => undefined));
      await new Promise((resolve) => setTimeout(resolve, restMs));
    }
    isRendering = false;
  };
  createEffect(
    on(wanted, (latest) => {
      next = latest;
      if (!isRendering) void renderAll();
    }),
  );
  onCleanup(() => (next = null));
  return sound;
}
