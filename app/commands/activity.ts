import { Cell, type Watched } from '../../shared/cell';
import type { Actor } from '../../shared/tools/fields';
import { doneSteps } from '../workspace/history';
import type { Step } from '../workspace/state';
import type { Store } from '../workspace/store';

export interface Deed {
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

const deedsKept = 100;

const deedOf = (step: Step): Deed => ({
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
export class Activity implements Watched<readonly Deed[]> {
  readonly #deeds: Cell<readonly Deed[]>;

  constructor(store: Store) {
    this.#deeds = new Cell<readonly Deed[]>(
      doneSteps(store.workspace).slice(0, deedsKept).map(deedOf),
    );
    let known = store.workspace.steps;
    store.subscribe(({ workspace: { steps } }) => {
      if (steps === known) return;
      const fresh = [...steps].filter(([number, step]) => known.get(number) !== step);
      known = steps;
      for (const [, step] of fresh.sort(([a], [b]) => Number(a) - Number(b))) {
        this.#put(deedOf(step), this.get());
      }
    });
  }

  get(): readonly Deed[] {
    return this.#deeds.get();
  }

  subscribe(listener: (deeds: readonly Deed[]) => void): () => void {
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
  steppedSince(before: readonly Deed[], actor: Actor): boolean {
    return this.get().some(
      (deed) => deed.step && sameActor(deed.actor, actor) && !before.includes(deed),
    );
  }

  #put(deed: Deed, earlier: readonly Deed[]): void {
    this.#deeds.set([deed, ...earlier.slice(0, deedsKept - 1)]);
  }
}
