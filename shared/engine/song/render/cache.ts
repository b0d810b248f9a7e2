// Results by key, shared by all who ask for them: while they are being made, and for a while after.

interface Entry {
  result: Promise<unknown>;
  /** Unknown until it is done. */
  bytes?: number;
  users: number;
  stop: AbortController;
}

/** Work that nobody waits for goes on this long, in which the next render may come to want it. */
const graceMs = 500;

/** What one render holds of the cache. */
export interface CacheUse {
  /** The result of this key. `make` is called only if nobody has made it, or is making it. */
  get<T>(
    key: string,
    make: (signal: AbortSignal) => Promise<T>,
    sizeOf: (made: T) => number,
  ): Promise<T>;
  /** Ends the use. What a render that was `completed` has used is kept until the next one is. */
  release(completed: boolean): void;
}

export class RenderCache {
  /** The least recently used come first. */
  readonly #entries = new Map<string, Entry>();
  #kept = new Set<Entry>();

  /** Beside the last render's results, it keeps this many bytes of older ones, for an undo. */
  constructor(private readonly spareBytes: number) {}

  use(): CacheUse {
    const used = new Set<Entry>();
    let isOpen = true;
    return {
      get: <T>(
        key: string,
        make: (signal: AbortSignal) => Promise<T>,
        sizeOf: (made: T) => number,
      ) => {
        if (!isOpen) return Promise.reject(new Error('The render has ended.'));
        const entry = this.#entries.get(key) ?? this.#start(key, make, sizeOf);
        this.#entries.delete(key);
        this.#entries.set(key, entry);
        if (!used.has(entry)) entry.users++;
        used.add(entry);
        return entry.result as Promise<T>;
      },
      release: (completed) => {
        isOpen = false;
        for (const entry of used) entry.users--;
        if (completed) this.#kept = used;
        else setTimeout(() => this.#stopUnwanted(used), graceMs);
        this.#trim();
      },
    };
  }

  /** Stops all work, and forgets all results. */
  clear(): void {
    for (const { stop } of this.#entries.values()) stop.abort();
    this.#entries.clear();
    this.#kept.clear();
  }

  #start<T>(key: string, make: (signal: AbortSignal) => Promise<T>, sizeOf: (made: T) => number) {
    const stop = new AbortController();
    const result = make(stop.signal);
    const entry: Entry = { result, users: 0, stop };
    result.then(
      (made) => (entry.bytes = sizeOf(made)),
      () => this.#entries.get(key) === entry && this.#entries.delete(key),
    );
    return entry;
  }

  #stopUnwanted(entries: Set<Entry>): void {
    for (const [key, entry] of this.#entries) {
      if (!entries.has(entry) || entry.users > 0 || entry.bytes !== undefined) continue;
      this.#entries.delete(key);
      entry.stop.abort();
    }
  }

  #trim(): void {
    let spare = 0;
    for (const [key, entry] of [...this.#entries].reverse()) {
      if (entry.users > 0 || entry.bytes === undefined || this.#kept.has(entry)) continue;
      if ((spare += entry.bytes) > this.spareBytes) this.#entries.delete(key);
    }
  }
}
