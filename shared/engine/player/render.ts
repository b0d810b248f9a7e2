import { LRUCache } from 'lru-cache';
import { MiB } from '../../contract/limits';
import type { TestSignal } from '../../contract/tools/take';
import type { Plan, PlanEvent } from './plan';
import { Player } from './player';
import type { Program } from './program';
import { createSignal } from './signals';
import type { Sound, Sounds } from './soundfiles';

/** The decoded audio that a render reads. */
export interface Media {
  /** Changes when any of the samples do. */
  key: string;
  /** For the program's soundfiles. */
  sounds: Sounds;
  /** For each of the plan's inputs that is of type `recording`, at the plan's rate. */
  recordings: (Sound | null)[];
}

/** For a render that reads no sound. */
export const noMedia: Media = { key: '', sounds: {}, recordings: [] };

/** All that a render depends on. It can be posted to a worker. */
export interface RenderJob {
  program: Program;
  plan: Plan;
  media: Media;
}

/** The samples of a render. */
export interface Rendered {
  sampleRate: number;
  /** As the patch gave them: neither limited nor cleared of NaN. */
  channels: Float32Array<ArrayBuffer>[];
  /** False if any sample is NaN or infinite. */
  finite: boolean;
}

/** A larger player is not kept for the next render, so that an idle worker stays small. */
const largestKeptBytes = 64 * MiB;

let kept: { key: string; player: Player } | null = null;

function dropKept(): void {
  kept?.player.dispose();
  kept = null;
}

/** A search plays one program thousands of times, so the last player is kept and reset. */
function playerFor({ program, plan: { sampleRate, voices }, media }: RenderJob): Player {
  const key = [program.key, program.precision, sampleRate, voices, media.key].join();
  if (kept?.key === key) {
    kept.player.reset();
  } else {
    dropKept();
    const setup = { sampleRate, voices, sounds: media.sounds, offline: true };
    kept = { key, player: new Player(program, setup) };
  }
  return kept.player;
}

function withPeak(channels: Float32Array[], levelDb: number): Float32Array[] {
  let peak = 0;
  for (const samples of channels) for (const x of samples) peak = Math.max(peak, Math.abs(x));
  const gain = peak > 0 ? 10 ** (levelDb / 20) / peak : 0;
  return channels.map((samples) => samples.map((x) => x * gain));
}

/** An effect is fed the same few signals after each edit, and they cost as much as its DSP. */
const signals = /* @__PURE__ */ new LRUCache<string, Float32Array>({
  maxSize: 2 * MiB,
  sizeCalculation: ({ byteLength }) => byteLength || 1,
});

function buildSignal(signal: TestSignal, sampleRate: number, frames: number): Float32Array {
  const key = JSON.stringify([signal, sampleRate, frames]);
  let samples = signals.get(key);
  if (!samples) createSignal(signal, sampleRate, frames)((samples = new Float32Array(frames)));
  // Callers may change theirs, or hand it to another thread.
  return signals.set(key, samples).has(key) ? samples.slice() : samples;
}

/** What the patch's inputs are fed. Where it has more inputs than this has channels, they repeat. */
export function buildInputs({ program, plan, media }: RenderJob): Float32Array[] {
  const { inputs, frames, sampleRate } = plan;
  const isSilent = inputs.every(({ type }) => type === 'silence');
  if (isSilent || program.process.description.inputs === 0) return [];
  return inputs.flatMap((input, at) => {
    if (input.type === 'constant') return [new Float32Array(frames).fill(input.value)];
    if (input.type !== 'recording') return [buildSignal(input, sampleRate, frames)];
    const recording = media.recordings[at]!;
    const { levelDb } = input;
    const channels =
      levelDb === undefined ? recording.channels : withPeak(recording.channels, levelDb);
    // Inputs that name the same recording get its channels in turn.
    const turn = media.recordings.slice(0, at).filter((it) => it === recording).length;
    return inputs.length === 1 ? channels : [channels[turn % channels.length]!];
  });
}

/** Does to a player what one event of a plan says. */
export function applyEvent(player: Player, event: PlanEvent): void {
  if (event.type === 'set') player.set(event.path, event.value);
  else if (event.type === 'noteOn') player.noteOn(event.note, event.velocity);
  else player.noteOff(event.note);
}

/** Given a fresh player, gives what to call after each frame. That returns false to end the render. */
export type FrameObserver = (player: Player) => (frame: number) => boolean;

/** Plays a plan from a fresh state. A caller with a stimulus of its own passes it as `inputs`. */
export function render(
  job: RenderJob,
  inputs = buildInputs(job),
  observer?: FrameObserver,
): Rendered {
  const { plan } = job;
  const player = playerFor(job);
  const channels = Array.from({ length: plan.channels }, () => new Float32Array(plan.frames));
  const rendered = { sampleRate: plan.sampleRate, channels, finite: true };
  const afterFrame = observer?.(player);
  let [position, isWanted] = [0, true];
  const playUntil = (frame: number) => {
    while (position < frame && isWanted) {
      const count = afterFrame ? 1 : frame - position;
      if (!player.process(inputs, channels, count, position)) rendered.finite = false;
      isWanted = afterFrame?.(position) ?? true;
      position += count;
    }
  };

  try {
    for (const [path, value] of Object.entries(plan.values)) player.set(path, value);
    for (const event of plan.events) {
      if (event.frame >= plan.frames) break;
      playUntil(event.frame);
      applyEvent(player, event);
    }
    playUntil(plan.frames);
  } finally {
    if (player.memoryBytes > largestKeptBytes) dropKept();
  }
  return rendered;
}

/** Exactly this many channels: a single one goes to all of them, and otherwise extras are silent. */
export function toChannelCount(channels: readonly Float32Array[], count: number): Float32Array[] {
  const first = channels[0]!;
  const extra = channels.length > 1 && count > channels.length && new Float32Array(first.length);
  return Array.from({ length: count }, (_, i) => channels[i] ?? (extra || first));
}
