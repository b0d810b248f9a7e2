import { Failure } from '../../contract/errors';
import type { Heap } from './heap';

/** Decoded audio. */
export interface Sound {
  sampleRate: number;
  channels: Float32Array[];
}

/** Sounds by the names that a program's soundfiles give them. */
export type Sounds = Record<string, Sound>;

/** A DSP may ask for any of this many parts and channels, whatever the list holds. */
const partSlots = 256;
const channelSlots = 256;

/** What Faust's own hosts put in a part that the list does not fill. */
const emptyPart = { frames: 1024, sampleRate: 44_100, offset: 0 };

const framesOf = (sound: Sound) => sound.channels[0]?.length ?? 0;

/** The parts of one soundfile. They lie end to end in each channel, after a stretch of silence. */
export function gatherParts(names: string[], sounds: Sounds) {
  const parts = names.slice(0, partSlots).map((name) => {
    const sound = Object.hasOwn(sounds, name) ? sounds[name] : undefined;
    if (sound) return sound;
    throw new Failure(
      'not_found',
      `The patch's soundfile needs the sound ${JSON.stringify(name)}, which is not in the workspace.`,
      'Add it with load, or drop it on the studio; list_sounds gives the names that are there.',
    );
  });
  return {
    parts,
    channels: Math.max(1, ...parts.map(({ channels }) => channels.length)),
    frames: parts.reduce((sum, part) => sum + framesOf(part), emptyPart.frames),
  };
}

/**
 * Copies sounds into the heap as Faust's `Soundfile` struct, and gives its address. A part with
 * fewer channels than are read repeats them, so that a mono sound plays on both sides.
 */
export function writeSoundfile(heap: Heap, gathered: ReturnType<typeof gatherParts>): number {
  const { parts, channels, frames } = gathered;
  const { starts } = heap.allocateBuffers(channels, frames);
  const filled: (typeof emptyPart)[] = [];
  let offset = emptyPart.frames;
  for (const part of parts) {
    if (framesOf(part) === 0) {
      filled.push(emptyPart);
      continue;
    }
    starts.forEach((start, channel) => {
      if (!heap.blank)
        heap.reals.set(part.channels[channel % part.channels.length]!, start + offset);
    });
    filled.push({ frames: framesOf(part), sampleRate: part.sampleRate, offset });
    offset += framesOf(part);
  }

  const column = (field: 'frames' | 'sampleRate' | 'offset') =>
    writeArray(heap, partSlots, (slot) => (filled[slot] ?? emptyPart)[field]);
  const buffers = writeArray(
    heap,
    channelSlots,
    (slot) => starts[slot % channels]! * heap.realBytes,
  );
  return heap.allocatePointers([buffers, column('frames'), column('sampleRate'), column('offset')]);
}

/** In these arrays the compiler spaces integers and pointers as widely as reals. */
function writeArray(heap: Heap, length: number, valueAt: (slot: number) => number): number {
  const address = heap.allocate(length * heap.realBytes);
  for (let slot = 0; slot < length; slot++) {
    heap.ints[(address + slot * heap.realBytes) / 4] = valueAt(slot);
  }
  return address;
}
