import { Cell, type Watched } from '../../shared/contract/cell';
import type { Actor } from '../../shared/contract/tools/fields';
import { doneSteps } from '../workspace/history';
import type { Step } from '../workspace/state';
import type { Store } from '../workspace/store';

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

const sameActor = (a: Actor, b: Actor) => a.kind === b.kind && a.name === b.name;

/**
 * Who did what, newest first. Undo steps tell their own story, whenever they are stored, and are
 * what is left of it after a reload. The command path adds the rest.
 */
export class Activity implements Watched<readonly ActivityEntry[]> {
  readonly #deeds: Cell<readonly ActivityEntry[]>;

  constructor(store: Store) {
    this.#deeds = new Cell<readonly ActivityEntry[]>(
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
    return this.#deeds.get();
  }

  subscribe(listener: (deeds: readonly ActivityEntry[]) => void): () => void {
    return this.#deeds.subscribe(listener);
  }

  add(actor: Actor, text: string, failed = false): void {
    const [last, ...earlier] = this.get();
    const deed = { actor, text, failed, at: Date.now(), times: 1 };
    if (last && !last.step && last.text === text && sameActor(last.actor, actor)) {
      this.#put({ ...deed, times: last.times + 1 }, earlier);
    } else this.#put(deed, this.get());
  }

  /** Whether this actor has made an undo step since the log was `before`. */
  steppedSince(before: readonly ActivityEntry[], actor: Actor): boolean {
    return this.get().some(
      (deed) => deed.step && sameActor(deed.actor, actor) && !before.includes(deed),
    );
  }

  #put(deed: ActivityEntry, earlier: readonly ActivityEntry[]): void {
    this.#deeds.set([deed, ...earlier.slice(0, entriesKept - 1)]);
  }
}
