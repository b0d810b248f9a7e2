/** A value that can be watched. */
export interface Watched<T> {
  get(): T;
  /** Calls the listener after each change, until the result is called. */
  subscribe(listener: (value: T) => void): () => void;
}

/** The one way in which state announces a change, so that nothing polls. */
export class Cell<T> implements Watched<T> {
  readonly #listeners = new Set<(value: T) => void>();
  #value: T;

  constructor(value: T) {
    this.#value = value;
  }

  get(): T {
    return this.#value;
  }

  set(value: T): void {
    if (Object.is(value, this.#value)) return;
    this.#value = value;
    for (const listener of [...this.#listeners]) listener(this.#value);
  }

  subscribe(listener: (value: T) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

/** Resolves with the first value, the present one included, that passes the test. */
export function until<T>(
  watched: Watched<T>,
  test: (value: T) => boolean,
  signal?: AbortSignal,
): Promise<T> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const check = (value: T) => {
      if (!test(value)) return;
      stop();
      resolve(value);
    };
    const abort = () => {
      stop();
      reject(signal?.reason as Error);
    };
    const unsubscribe = watched.subscribe(check);
    const stop = () => {
      unsubscribe();
      signal?.removeEventListener('abort', abort);
    };
    signal?.addEventListener('abort', abort);
    check(watched.get());
  });
}
