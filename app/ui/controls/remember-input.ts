import { createEffect, createMemo, on } from 'solid-js';
import type { LiveInput } from '../../../shared/contract/tools/transport';
import { preference } from '../kit/preference';
import { useStudio, watch } from '../studio';

const silence: LiveInput = { type: 'silence' };

/** A microphone could feed back unasked, and a file on disk is out of the page's reach. */
const canResume = ({ type }: LiveInput) => type !== 'microphone' && type !== 'file';

const isMidiAllowed = async () =>
  (await navigator.permissions.query({ name: 'midi' })).state === 'granted';

/**
 * Keeps the input and the MIDI device in the preferences, and chooses them again in a page that has
 * just opened the workspace. What is gone by then, such as a deleted sound, stays unchosen.
 */
export function rememberInput(): void {
  const { bridge, live, run, store, writer } = useStudio();
  if (bridge.get().kind === 'headless') return;
  const [input, setInput] = preference('input', silence);
  const [device, setDevice] = preference('midi-device', '');
  const [state, midi] = [watch(store), watch(live.midi)];
  const fed = createMemo(() => state().tab.input);
  const heard = createMemo(() => midi().selected);

  const resumeMidi = async (device: string) =>
    (await isMidiAllowed()) && run('set_midi_input', { device });
  if (writer.get().isThisTab) {
    void Promise.allSettled([
      input().type !== 'silence' && run('set_input', { input: input() }),
      device() && resumeMidi(device()),
    ]);
  }
  createEffect(on(fed, (now) => setInput(canResume(now) ? now : silence), { defer: true }));
  createEffect(on(heard, (now) => setDevice(now ?? ''), { defer: true }));
}
