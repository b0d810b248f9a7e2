// The part of songs that is always loaded: what others watch, and who needs renders.
import { Cell } from '../../../shared/contract/cell';
import type { FailureData } from '../../../shared/contract/errors';
import type { SongReport } from '../../../shared/contract/tools/songs';
import type { SongRender } from '../../../shared/engine/song/render/renderer';
import type { Song } from '../../../shared/engine/song/song';

/** A render without its samples. */
export interface RenderState {
  /** That of the song which it renders. */
  version: number;
  fingerprint: string;
  /** With the tail, and to the end of the last bar. */
  durationMs: number;
  songMs: number;
  report: SongReport;
  warnings: string[];
  /** The master's peaks, in equal columns over `durationMs`. */
  peaks: Float32Array;
}

/** The song last used. It is plain data, which other tabs can follow. */
export interface SongState {
  filename: string;
  /** The state's version when the song, or anything that it may play, last changed. */
  version: number;
  /** Its current text, or the last before it that could be read. */
  song: Song | null;
  /** Why the current text cannot be read or rendered. */
  error: FailureData | null;
  /** A render of this version is on the way. */
  due: boolean;
  /** How far that has come, from 0 to 1. */
  progress: number;
  render: RenderState | null;
}

/** Renders are kept up to date, and in memory, for this long after their last use. */
const idleMs = 5 * 60_000;

/** The song last used, and its render. follow.ts keeps both up to date. */
export class Songs {
  readonly state = new Cell<SongState | null>(null);
  /** The samples that `state.render` describes. */
  readonly render = new Cell<SongRender | null>(null);
  /** `held` while somebody needs renders, `recent` for a while after, and then `idle`. */
  readonly use = new Cell<'held' | 'recent' | 'idle'>('idle');
  /** Resolves once `state` follows the workspace, if that has a song. */
  ready: Promise<unknown> = Promise.resolve();
  #isLoading = false;
  #holds = 0;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  get isSettled(): boolean {
    return !this.#isLoading && !this.state.get()?.due;
  }

  /** Keeps the song rendered, whatever is selected, until the result is called. */
  hold(): () => void {
    let isHeld = true;
    this.#holds++;
    clearTimeout(this.#idleTimer);
    this.use.set('held');
    return () => {
      if (!isHeld) return;
      isHeld = false;
      if (--this.#holds > 0) return;
      this.use.set('recent');
      this.#idleTimer = setTimeout(() => this.use.set('idle'), idleMs);
    };
  }

  /** Is not settled until this has ended. */
  async load(loading: Promise<unknown>): Promise<void> {
    this.#isLoading = true;
    await (this.ready = loading.finally(() => (this.#isLoading = false)));
  }

  close(): void {
    clearTimeout(this.#idleTimer);
    this.use.set('idle');
  }
}
