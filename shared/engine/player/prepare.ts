import type { Playable, PlayerSetup } from './assemble';
import { Player } from './player';

/** Enough calls for the browser to compile the code, which it does lazily and for all threads. */
const warmUpFrames = 2048;

/**
 * Does the slow part of making a player: filling tables, laying out sounds, compiling. A player
 * that is given the result, on another thread, has only to copy it. Transfer its `image`.
 */
export function preparePlayer(
  program: Playable,
  setup: PlayerSetup,
): PlayerSetup & { image: Uint8Array<ArrayBuffer> } {
  const player = new Player(program, setup);
  const image = player.image();
  try {
    player.noteOn(60, 1);
    player.process([], [], warmUpFrames);
  } catch {
    // A trap is for the player that is heard to find and to report.
  } finally {
    player.dispose();
  }
  // The samples are in the image, and only their lengths are still needed. Views of it cost no copy.
  const sounds = Object.entries(setup.sounds ?? {}).map(([name, { sampleRate, channels }]) => {
    const outline = channels.map(({ length }) =>
      length * 4 <= image.length ? new Float32Array(image.buffer, 0, length) : new Float32Array(),
    );
    return [name, { sampleRate, channels: outline }] as const;
  });
  return { ...setup, sounds: Object.fromEntries(sounds), image };
}
