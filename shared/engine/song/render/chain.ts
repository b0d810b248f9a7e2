// Plays patches one into the next, for the length of a song: an instrument and its effects, or effects alone.
import { Failure } from '../../../contract/errors';
import type { Params } from '../../../contract/tools/fields';
import { peakOf } from '../../analysis/audio';
import { blockFrames } from '../../player/dsp';
import type { PlanEvent } from '../../player/plan';
import { Player } from '../../player/player';
import type { Program } from '../../player/program';
import { applyEvent } from '../../player/render';
import { fromPosition, toPosition } from '../../player/scale';
import type { Sounds } from '../../player/soundfiles';
import { sayClock } from '../summary';
import { findLastSorted } from '../timing';
import {
  chunkFrames,
  createStereo,
  readAudio,
  silentAudio,
  songSampleRate,
  toChunk,
} from './audio';
import type { Chunk, SongAudio, Stereo } from './audio';

export type SongEvent = PlanEvent | { frame: number; type: 'pedal'; down: boolean };

/** A control that moves from point to point, evenly along its own scale. */
interface Ramp {
  path: string;
  points: { frame: number; value: number }[];
}

/** One patch of a chain, with all that is done to it. */
export interface Stage {
  /** For messages. */
  name: string;
  program: Program;
  voices: number;
  sounds: Sounds;
  /** Changes when any of the sounds' samples do. */
  soundsKey: string;
  values: Params;
  /** In the order in which they apply. */
  events: SongEvent[];
  ramps: Ramp[];
  /** For a patch that sounds without notes: the stretches of frames in which it is let through. */
  gate?: [from: number, to: number][];
}

export interface Chain {
  stages: Stage[];
  /** To the end of the last bar. */
  songFrames: number;
}

/** What rings on after the last bar is kept for this long at most, and fades in its last second. */
const longestTail = 5 * songSampleRate;
const tailFade = songSampleRate;
/** A tail ends under −80 dB, once no echo has followed for 1.3 s. */
const [tailLevel, quietFrames] = [1e-4, chunkFrames];
const gateFade = 0.005 * songSampleRate;
const runawayLevel = 1000;

/** Why a patch cannot be heard in the mix, in the words of a verdict. */
export interface ChainFault {
  kind: 'silence' | 'non_finite' | 'runaway';
  message: string;
  hint: string;
}

function applyGate(spans: NonNullable<Stage['gate']>, from: number, channels: Stereo): void {
  const gains = new Float32Array(channels[0].length);
  for (const [start, end] of spans) {
    const last = Math.min(end + gateFade, from + gains.length);
    for (let frame = Math.max(start, from); frame < last; frame++) {
      const gain = Math.min(1, (frame - start + 1) / gateFade, (end + gateFade - frame) / gateFade);
      gains[frame - from] = Math.max(gains[frame - from]!, gain);
    }
  }
  for (const samples of channels) for (let i = 0; i < gains.length; i++) samples[i]! *= gains[i]!;
}

class StagePlayer {
  /** An effect with one input and one output has a player for each side. */
  readonly #players: Player[] = [];
  readonly #output = createStereo(chunkFrames);
  #nextEvent = 0;

  constructor(readonly stage: Stage) {}

  start(isEffect: boolean): void {
    const { program, voices, sounds, values } = this.stage;
    const { inputs, outputs } = program.process.description;
    // A sound file may have a pause in it.
    const sleepsEarly = Object.keys(sounds).length === 0;
    for (let side = isEffect && inputs === 1 && outputs === 1 ? 2 : 1; side > 0; side--) {
      const setup = { sampleRate: songSampleRate, voices, sounds, offline: true, sleepsEarly };
      const player = new Player(program, setup);
      this.#players.push(player);
      for (const [path, value] of Object.entries(values)) player.set(path, value);
    }
  }

  /** The next chunk, which is valid until the next call. Null if it holds NaN or infinity. */
  process(input: Stereo | null, from: number): Stereo | null {
    const [first, second] = this.#players as [Player, Player?];
    const output = this.#output;
    const fed = input && first.inputs === 1 && !second ? [toMono(input)] : (input ?? []);
    const { events, ramps, gate } = this.stage;
    for (let at = 0; at < chunkFrames;) {
      if (at % blockFrames === 0) for (const ramp of ramps) this.#follow(ramp, from + at);
      while (events[this.#nextEvent]?.frame === from + at) this.#apply(events[this.#nextEvent++]!);
      const toEvent = (events[this.#nextEvent]?.frame ?? Infinity) - from - at;
      const toRamp = ramps.length > 0 ? blockFrames - (at % blockFrames) : Infinity;
      const count = Math.min(chunkFrames - at, toEvent, toRamp);
      const isFinite = second
        ? first.process([fed[0]!], [output[0]], count, at) &&
          second.process([fed[1]!], [output[1]], count, at)
        : first.process(fed, output, count, at);
      if (!isFinite) return null;
      at += count;
    }
    if (!second && first.outputs === 1) output[1].set(output[0]);
    if (gate) applyGate(gate, from, output);
    return output;
  }

  /** The place in the last chunk of the first sample that is not finite. */
  findNonFinite(): number {
    const places = this.#output.map((it) => it.findIndex((sample) => !Number.isFinite(sample)));
    return Math.min(...places.filter((place) => place >= 0), chunkFrames);
  }

  dispose(): void {
    for (const player of this.#players) player.dispose();
  }

  #apply(event: SongEvent): void {
    for (const player of this.#players) {
      if (event.type === 'pedal') player.setPedal(event.down);
      else applyEvent(player, event);
    }
  }

  #follow({ path, points }: Ramp, frame: number): void {
    const index = findLastSorted(points, (point) => point.frame <= frame);
    const [from, to] = [points[index], points[index + 1]];
    if (!from || !to || from.value === to.value) return;
    const control = this.#players[0]!.controls.find((it) => it.path === path)!;
    const [start, end] = [toPosition(control, from.value), toPosition(control, to.value)];
    const share = (frame - from.frame) / (to.frame - from.frame);
    this.#apply({
      frame,
      type: 'set',
      path,
      value: fromPosition(control, start + (end - start) * share),
    });
  }
}

const toMono = ([left, right]: Stereo) => left.map((sample, i) => (sample + right[i]!) / 2);

function fadeTail(channels: Stereo, from: number, end: number): void {
  for (let i = Math.max(0, end - tailFade - from); i < chunkFrames; i++) {
    for (const samples of channels) samples[i]! *= Math.max(0, (end - from - i) / tailFade);
  }
}

const sayFrame = (frame: number) => sayClock(Math.floor(frame / songSampleRate));

function playChunks(
  players: StagePlayer[],
  songFrames: number,
  input?: SongAudio,
): SongAudio | ChainFault {
  const [chunks, fed, limit] = [[] as Chunk[], createStereo(chunkFrames), songFrames + longestTail];
  let frames = songFrames;
  const hasEnded = (at: number) => at >= Math.max(frames, input?.frames ?? 0) + quietFrames;
  for (let from = 0; from < limit && !hasEnded(from); from += chunkFrames) {
    if (input) readAudio(input, from, fed);
    let samples = input ? fed : null;
    for (const player of players) {
      samples = player.process(samples, from);
      if (samples) continue;
      return {
        kind: 'non_finite',
        message: `${player.stage.name} gives NaN or infinity, first at ${sayFrame(from + player.findNonFinite())}.`,
        hint: `listen to ${player.stage.name}, with the notes that it plays there, and look for a division by 0 or an unstable filter.`,
      };
    }
    if (samples!.some((it) => peakOf(it) > runawayLevel)) {
      return {
        kind: 'runaway',
        message: `It passes +60 dBFS at about ${sayFrame(from)}.`,
        hint: `Look for feedback of 1 or more, or a huge gain, in ${players.map(({ stage }) => stage.name).join(' or ')}.`,
      };
    }
    fadeTail(samples!, from, limit);
    for (const channel of from + chunkFrames > songFrames ? samples! : []) {
      const last = channel.findLastIndex((sample) => Math.abs(sample) > tailLevel);
      if (last >= 0) frames = Math.max(frames, from + last + 1);
    }
    chunks.push(toChunk(samples!));
  }
  return { frames, chunks: chunks.slice(0, Math.ceil(frames / chunkFrames)) };
}

/** Plays a chain from a fresh state. With an `input`, all of its stages are effects. */
export function playChain(
  { stages, songFrames }: Chain,
  input?: SongAudio,
): { audio: SongAudio; fault?: ChainFault } {
  const players = stages.map((stage) => new StagePlayer(stage));
  try {
    players.forEach((player, at) => player.start(at > 0 || input !== undefined));
    const played = playChunks(players, songFrames, input);
    return 'kind' in played ? { audio: silentAudio, fault: played } : { audio: played };
  } catch (thrown) {
    const { code, message, hint } = Failure.from(thrown);
    if (code === 'internal') throw thrown;
    return { audio: silentAudio, fault: { kind: 'silence', message, hint } };
  } finally {
    for (const player of players) player.dispose();
  }
}
