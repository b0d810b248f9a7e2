import type { BridgeState } from '../bridge-client/state';
import type { Run } from '../commands/run';
import { namePatch } from '../workspace/sessions';
import type { Writer } from './writer';

/** A writer that is silent for this long runs another build, or has hung. */
const answerMs = 5_000;

/** What a view does about the writers that it meets. */
export interface Following {
  build: string;
  onJoined: (writer: Writer) => void;
  onSilence: () => void;
}

/** Follows one writer after the other, until the signal aborts. */
export async function followWriters(
  { build, onJoined, onSilence }: Following,
  leave: AbortSignal,
): Promise<void> {
  while (!leave.aborted) {
    const timer = setTimeout(() => leave.aborted || onSilence(), answerMs);
    const writer = await (await import('./join-writer')).joinWriter(build, leave);
    clearTimeout(timer);
    if (!writer || writer.closed.aborted) continue;
    onJoined(writer);
    await new Promise((resolve) => writer.closed.addEventListener('abort', resolve));
  }
}

/** Whether a page that was just opened would reach assistants where the writer does not. */
export function needsOwnBridge(page: URL, own: BridgeState, writers: BridgeState): boolean {
  if (own.named && own.named.href !== writers.named?.href) return true;
  if (page.searchParams.has('token') && writers.status === 'locked') return true;
  return writers.status === 'displaced' || writers.status === 'mismatch';
}

/**
 * Gives a new writer the input and the MIDI device of the old one, and its sound too unless this
 * tab is hidden. What cannot be had here, such as an input from a file, is left as it starts.
 */
export async function resumeSound({ state }: Writer, run: Run): Promise<void> {
  const { selected: device } = state.midi.get();
  await Promise.allSettled([
    run('set_input', { input: state.store.get().tab.input }),
    device !== null && run('set_midi_input', { device }),
  ]);
  if (document.hidden) return;
  const song = state.songTransport.get();
  await Promise.allSettled([
    song.playing && run('move_song_transport', song),
    state.audio.get() === 'on' &&
      run('run_audio', { state: 'on', ...namePatch(state.store.get().workspace) }),
  ]);
}
