/** Runs tasks one after another for each key; one that fails does not stop the next. */
export class TaskQueue {
  readonly #tails = new Map<string, Promise<unknown>>();

  run<T>(task: () => Promise<T>, key = ''): Promise<T> {
    const result = (this.#tails.get(key) ?? Promise.resolve()).then(task);
    const tail = Promise.allSettled([result]).then(() => {
      if (this.#tails.get(key) === tail) this.#tails.delete(key);
    });
    this.#tails.set(key, tail);
    return result;
  }

  /** Resolves when the tasks of a key have ended; undefined where it has none. */
  pending(key: string): Promise<unknown> | undefined {
    return this.#tails.get(key);
  }

  /** Resolves when all that is queued now has ended. */
  async drained(): Promise<void> {
    await Promise.all(this.#tails.values());
  }
}
