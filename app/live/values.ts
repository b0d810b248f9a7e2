import { Cell, type Watched } from '../../shared/contract/cell';
import type { Params } from '../../shared/contract/tools/fields';
import type { Control } from '../../shared/engine/player/controls';
import { Glide } from './glide';

const restMs = 400;

type Send = (params: Params, glideFrames: number) => void;

interface Move {
  gesture?: 'drag' | 'nudge';
  glideFrames?: number;
  /** The worklet has been sent these values already. */
  alreadySent?: true;
}

/** Whether both have the same paths, with the same values. */
export function sameParams(a: Params, b: Params): boolean {
  const paths = Object.keys(a);
  return paths.length === Object.keys(b).length && paths.every((path) => a[path] === b[path]);
}

/**
 * The present value of each control. A move overrides the stored value until it has been stored
 * itself, or for as long as a button is down.
 */
export class LiveValues implements Watched<Params> {
  /** Changes each time that nudges have come to rest, and so are due to be stored. */
  readonly rests = new Cell(0);
  readonly #shown = new Cell<Params>({});
  readonly #moved = new Map<string, number>();
  readonly #gestures = new Map<string, 'drag' | 'nudge'>();
  readonly #glides = new Map<string, Glide>();
  readonly #delay: (ms: number) => Promise<void>;
  #controls = new Map<string, Control>();
  #stored: Params = {};
  #restAt: number | null = null;
  #target: { send: Send; has: Params } | null = null;

  constructor(delay: (ms: number) => Promise<void>) {
    this.#delay = delay;
  }

  get(): Params {
    return this.#shown.get();
  }

  subscribe(listener: (values: Params) => void): () => void {
    return this.#shown.subscribe(listener);
  }

  /** Where every control is, or is gliding to. */
  get targets(): Params {
    return { ...this.#stored, ...Object.fromEntries(this.#moved) };
  }

  follow(controls: Control[], stored: Params): void {
    this.#controls = new Map(controls.map((control) => [control.path, control]));
    this.#stored = stored;
    for (const map of [this.#moved, this.#gestures, this.#glides]) {
      for (const path of map.keys()) if (!this.#controls.has(path)) map.delete(path);
    }
    this.#publish();
  }

  /** Sends each change from now on to a sound that starts at `targets`; null sends none. */
  attach(send: Send | null): void {
    this.#target = send && { send, has: this.targets };
    this.#glides.clear();
    this.#publish();
  }

  /** The paths and values must be the controls' own. With no sound there is nothing to glide. */
  move(params: Params, { gesture, glideFrames = 0, alreadySent }: Move = {}): void {
    for (const [path, value] of Object.entries(params)) {
      const control = this.#controls.get(path);
      if (!control) continue;
      this.#moved.set(path, value);
      if (gesture && control.kind !== 'button') this.#gestures.set(path, gesture);
      else this.#gestures.delete(path);
      if (glideFrames > 0 && this.#target) {
        this.#glides.set(path, new Glide(control, this.get()[path] ?? value, value, glideFrames));
      } else {
        this.#glides.delete(path);
      }
    }
    // A note may have overwritten the control in the worklet, so even an unchanged value is sent.
    if (this.#target) Object.assign(this.#target.has, params);
    if (!alreadySent) this.#target?.send(params, glideFrames);
    this.#publish();
    if (gesture === 'nudge') void this.#awaitRest();
  }

  /** Leaves out unchanged values of `freq`, `gain` and the like, which would retune held notes. */
  withoutUnchangedNoteControls(params: Params): Params {
    const { targets } = this;
    return Object.fromEntries(
      Object.entries(params).filter(
        ([path, value]) => !this.#controls.get(path)?.role || targets[path] !== value,
      ),
    );
  }

  /** Ends the nudges, and the drags too if asked, and gives their values to be stored. */
  endGestures({ drags }: { drags: boolean }): Params {
    const ended = [...this.#gestures].filter(([, gesture]) => drags || gesture === 'nudge');
    for (const [path] of ended) this.#gestures.delete(path);
    return Object.fromEntries(ended.map(([path]) => [path, this.#moved.get(path)!]));
  }

  /** Goes back to the stored values, where no later move has come since these. */
  dropMoves(params: Params): void {
    for (const [path, value] of Object.entries(params)) {
      if (this.#moved.get(path) === value && !this.#gestures.has(path)) this.#moved.delete(path);
    }
    this.#publish();
  }

  releaseButtons(): void {
    for (const { path, kind } of this.#controls.values()) {
      if (kind === 'button') this.#moved.delete(path);
    }
    this.#publish();
  }

  /** Advances the displayed glides by the frames that the worklet has played. */
  advance(frames: number): void {
    if (this.#glides.size === 0) return;
    for (const [path, glide] of this.#glides) {
      glide.advance(frames);
      if (glide.arrived) this.#glides.delete(path);
    }
    this.#publish();
  }

  #publish(): void {
    const { targets } = this;
    const sound = this.#target;
    const changed = Object.entries(targets).filter(([path, value]) => sound?.has[path] !== value);
    if (sound && changed.length > 0) {
      for (const [path] of changed) this.#glides.delete(path);
      sound.has = { ...targets };
      sound.send(Object.fromEntries(changed), 0);
    }
    for (const [path, glide] of this.#glides) targets[path] = glide.value;
    if (!sameParams(targets, this.get())) this.#shown.set(targets);
  }

  async #awaitRest(): Promise<void> {
    const waiting = this.#restAt !== null;
    this.#restAt = performance.now() + restMs;
    if (waiting) return;
    while (performance.now() < this.#restAt) await this.#delay(this.#restAt - performance.now());
    this.#restAt = null;
    this.rests.set(this.rests.get() + 1);
  }
}
