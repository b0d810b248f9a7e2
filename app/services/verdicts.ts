import { type Watched, Cell } from '../../shared/contract/cell';
import { Failure } from '../../shared/contract/errors';
import { listSoundNames } from '../../shared/engine/player/controls';
import { type Session, settingsOf } from '../workspace/state';
import type { Context, Judgement, VerdictState } from './context';
import type { CurrentPatch } from './current-patch';
import { soundRow } from './media';
import { buildPatch } from './patch';

const debounceMs = 200;
const deadlineMs = 20_000;

const none: VerdictState = { due: false, latest: null, previous: null };

/** Changes whenever the verdict could. Null where there is nothing to judge. */
function verdictKey({ patch, store }: Context): string | null {
  const current = patch.get();
  if (current.status === 'none' || current.status === 'held') return null;
  const { filename, sha1, status } = current;
  if (current.status !== 'ready') return JSON.stringify([filename, sha1, status]);
  const { program } = current;
  const { values, voices } = buildPatch(current, program, settingsOf(store.workspace, filename));
  const sounds = listSoundNames(program).map((name) => soundRow(store.workspace, name)?.sha1);
  return JSON.stringify([filename, sha1, program.key, values, voices, sounds]);
}

async function listenToCurrent(app: Context, current: CurrentPatch & Session, signal: AbortSignal) {
  if (current.status === 'failed') throw current.failure;
  if (current.status !== 'ready') {
    const message = `${current.filename} does not compile.`;
    throw new Failure('compile_error', message, 'get_errors says why.');
  }
  const settings = settingsOf(app.store.workspace, current.filename);
  const patch = buildPatch(current, current.program, settings);
  const options = { picture: true, samples: true, wav: true, background: true, deadlineMs };
  const { listenTo } = await import('./listening');
  return listenTo(app, patch, {}, { files: null, signal }, options);
}

/** Judges the active patch in the background, after every change to how it sounds. */
export class Verdicts implements Watched<VerdictState> {
  readonly #state = new Cell(none);
  /** What `latest` judged, and what is to be judged. */
  #judged: string | null = null;
  #wanted: string | null = null;
  #attempt = new AbortController();

  get(): VerdictState {
    return this.#state.get();
  }

  subscribe(listener: (state: VerdictState) => void): () => void {
    return this.#state.subscribe(listener);
  }

  /** Starts judging. While the bridge's `mode` has `autoRender` false, there is no verdict. */
  follow(app: Context, mode: Watched<{ autoRender: boolean }>, lifetime: AbortSignal): void {
    const check = () => this.#want(app, mode.get().autoRender ? verdictKey(app) : null);
    const stops = [app.store, app.patch, mode].map((watched) => watched.subscribe(check));
    lifetime.addEventListener('abort', () => {
      stops.forEach((stop) => stop());
      this.#attempt.abort();
    });
    check();
  }

  #want(app: Context, inputs: string | null): void {
    if (inputs === this.#wanted) return;
    this.#wanted = inputs;
    this.#attempt.abort();
    const { signal } = (this.#attempt = new AbortController());
    if (inputs === null) {
      this.#judged = null;
      this.#state.set(none);
      app.store.setTab({ verdict: null });
      return;
    }
    const { latest } = this.get();
    this.#state.set({ ...this.get(), due: inputs !== this.#judged });
    if (latest && inputs === this.#judged) {
      // The old verdict holds again. A copy raises the version, which wakes those who wait for it.
      app.store.setTab({ verdict: { ...latest.verdict } });
      return;
    }
    const current = app.patch.get();
    if (current.status === 'none' || current.status === 'compiling') return;
    // A hidden tab holds back only chains of timers for long. This one follows an edit, not a timer.
    const timer = setTimeout(() => void this.#judge(app, current, signal), debounceMs);
    signal.addEventListener('abort', () => clearTimeout(timer));
  }

  async #judge(app: Context, current: CurrentPatch & Session, signal: AbortSignal): Promise<void> {
    const { filename, sha1 } = current;
    const subject = { filename, sha1, version: app.store.get().version };
    const outcome = await listenToCurrent(app, current, signal).catch((thrown: unknown) =>
      Failure.from(thrown),
    );
    const state = this.get();
    const previous = state.latest?.listening ? state.latest : state.previous;
    const earlier = previous?.verdict.filename === filename && previous.listening;
    const changes =
      earlier &&
      !(outcome instanceof Failure) &&
      (await import('./compare').then(
        ({ describeEdit }) => describeEdit(app, earlier, outcome, { signal, background: true }),
        () => undefined,
      ));
    if (signal.aborted) return;

    const latest: Judgement =
      outcome instanceof Failure
        ? {
            verdict: {
              ...subject,
              summary: outcome.message,
              score: 0,
              issues: [],
              error: outcome.toJSON(),
            },
            listening: null,
          }
        : {
            verdict: {
              ...outcome.report,
              ...subject,
              ...(changes && { changes }),
            },
            listening: outcome,
          };
    this.#judged = this.#wanted;
    this.#state.set({ due: false, latest, previous });
    app.store.setTab({ verdict: latest.verdict });
  }
}
