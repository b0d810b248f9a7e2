import { Failure } from '../../contract/errors';
import { formatBytes, limits } from '../../contract/limits';
import { buildUiTree, listControls, listMeters, listSoundfiles, type Part } from './controls';
import { Dsp } from './dsp';
import type { Heap } from './heap';
import type { DspCode, Program } from './program';
import { gatherParts, writeSoundfile, type Sounds } from './soundfiles';

/** What it takes to play a `Program`. */
export type Playable = Pick<Program, 'precision' | 'process' | 'effect'>;

/** How a `Player` is to run its program. */
export interface PlayerSetup {
  sampleRate: number;
  /** 0 is mono, where `effect` is left out. */
  voices: number;
  /** Every sound that the program's soundfiles name. */
  sounds?: Sounds;
  /** Off the audio thread, set-up may take longer so that playing takes less. */
  offline?: boolean;
  /** For long renders: a voice that has fallen silent stops sooner, unless it has room for an echo. */
  sleepsEarly?: boolean;
  /** From `preparePlayer`. A player that is given one must be filled before it is used. */
  image?: Uint8Array<ArrayBuffer>;
}

/** The program as it runs: `effect` only with voices, as in Faust's own hosts. */
export function asPlayed<P extends Pick<Program, 'effect'>>(program: P, voices: number): P {
  return voices > 0 ? program : { ...program, effect: null };
}

/** The number of channels that a program gives. */
export function countOutputs(program: Playable, voices: number): number {
  return (asPlayed(program, voices).effect ?? program.process).description.outputs;
}

function checkMemory({ process, effect }: Playable, voices: number, soundBytes: number): void {
  const voiceBytes = process.description.size;
  const effectBytes = effect?.description.size ?? 0;
  const bytes = voiceBytes * Math.max(1, voices) + effectBytes + soundBytes;
  // The compiler's count overflows for the longest delays and tables.
  const overflowed = voiceBytes < 0 || effectBytes < 0;
  if (!overflowed && bytes <= limits.dspMemoryBytes) return;
  const needed = overflowed ? 'over 2 GiB' : formatBytes(bytes);
  throw new Failure(
    'too_large',
    `The patch needs ${needed} of memory${voices > 1 ? ` for ${voices} voices` : ''}; the limit is ${formatBytes(limits.dspMemoryBytes)}.`,
    'Use shorter delays, tables or sounds, or fewer voices; a reverb or an echo in effect runs only once.',
  );
}

/** Lays a program and its sounds out in a heap. */
export function layOutProgram(heap: Heap, whole: Playable, setup: PlayerSetup) {
  const { sampleRate, voices, sounds = {}, offline = false } = setup;
  if (!Number.isInteger(voices) || voices < 0 || voices > limits.voices) {
    throw new Failure(
      'invalid_args',
      `A patch cannot have ${voices} voices.`,
      `Use 0 for mono, or from 1 to ${limits.voices}.`,
    );
  }
  const program = asPlayed(whole, voices);
  const slots = listSoundfiles(program).map((slot) => ({ ...slot, list: slot.names.join('\n') }));
  const lists = new Map(slots.map(({ list, names }) => [list, gatherParts(names, sounds)]));
  const samples = [...lists.values()].reduce((sum, list) => sum + list.channels * list.frames, 0);
  checkMemory(program, voices, samples * heap.realBytes);

  // Instantiating a module writes its description at address 0.
  heap.allocate(Math.max(program.process.wasm.length, program.effect?.wasm.length ?? 0));
  const addresses = new Map([...lists].map(([list, parts]) => [list, writeSoundfile(heap, parts)]));
  const create = (part: Part, code: DspCode, instances: number) => {
    const soundfiles = slots
      .filter((slot) => slot.part === part)
      .map(({ offset, list }) => ({ offset, address: addresses.get(list)! }));
    return new Dsp(heap, code, { sampleRate, instances, offline, soundfiles });
  };
  return {
    process: create('process', program.process, Math.max(1, voices)),
    effect: program.effect && create('effect', program.effect, 1),
  };
}

/** A program's controls, meters, widgets and channels, when it runs on this many voices. */
export const describeProgram = (program: Program, voices: number) => ({
  program,
  voices,
  controls: listControls(program),
  meters: listMeters(program),
  ui: buildUiTree(program),
  inputs: program.process.description.inputs,
  outputs: countOutputs(program, voices),
});
