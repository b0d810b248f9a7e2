import { Cell, type Watched } from '../../shared/contract/cell';
import { isSameActor, type Actor } from '../../shared/contract/tools/fields';
import { doneSteps } from '../workspace/history';
import type { Step } from '../workspace/state';
import type { Store } from '../workspace/store';

/** One line of the activity feed. */
export interface ActivityEntry {
  actor: Actor;
  at: number;
  /** In the past tense and without its author, as a step's label is. */
  text: string;
  failed?: boolean;
  /** The undo step that it made. */
  step?: Step;
  /** How often it was done in a row. */
  times: number;
}

const entriesKept = 100;

const stepEntry = (step: Step): ActivityEntry => ({
  actor: step.actor,
  at: step.at,
  text: step.label,
  step,
  times: 1,
});

/**
 * Who did what, newest first. Each undo step makes an entry, and only those outlive a reload.
 * `run` adds the calls that made no step.
 */
export class Activity implements Watched<readonly ActivityEntry[]> {
  readonly #entries: Cell<readonly ActivityEntry[]>;

  constructor(store: Store) {
    this.#entries = new Cell<readonly ActivityEntry[]>(
      doneSteps(store.workspace).slice(0, entriesKept).map(stepEntry),
    );
    let known = store.workspace.steps;
    store.subscribe(({ workspace: { steps } }) => {
      if (steps === known) return;
      const fresh = [...steps].filter(([number, step]) => known.get(number) !== step);
      known = steps;
      for (const [, step] of fresh.sort(([a], [b]) => Number(a) - Number(b))) {
        this.#put(stepEntry(step), this.get());
      }
    });
  }

  get(): readonly ActivityEntry[] {
    return this.#entries.get();
  }

  subscribe(listener: (entries: readonly ActivityEntry[]) => void): () => void {
    return this.#entries.subscribe(listener);
  }

  /** Adds an entry, or counts a repeat of the last one. */
  add(actor: Actor, text: string, failed = false): void {
    const [last, ...earlier] = this.get();
    const entry = { actor, text, failed, at: Date.now(), times: 1 };
    if (last && !last.step && last.text === text && isSameActor(last.actor, actor)) {
      this.#put({ ...entry, times: last.times + 1 }, earlier);
    } else this.#put(entry, this.get());
  }

  /** Whether this actor has made an undo step since the log was `before`. */
  steppedSince(before: readonly ActivityEntry[], actor: Actor): boolean {
    return this.get().some(
      (entry) => entry.step && isSameActor(entry.actor, actor) && !before.includes(entry),
    );
  }

  #put(entry: ActivityEntry, earlier: readonly ActivityEntry[]): void {
    this.#entries.set([entry, ...earlier.slice(0, entriesKept - 1)]);
  }
}
