import { Cell, type Watched } from '../../shared/contract/cell';
import { TaskQueue } from '../../shared/contract/queue';
import { sessionKey, type Draft, type Session } from './state';

/** Stores a session's draft, or removes it (null). */
export type PersistDraft = (session: Session, text: string | null) => Promise<void>;

/** Typing cannot be refused, so unlike the store a draft changes at once and is written after. */
export class Drafts implements Watched<ReadonlyMap<string, Draft>> {
  readonly #drafts: Cell<ReadonlyMap<string, Draft>>;
  readonly #writes = new TaskQueue();
  readonly #unwritten = new Set<string>();
  readonly #persist: PersistDraft;

  constructor(stored: Draft[], persist: PersistDraft) {
    this.#drafts = new Cell<ReadonlyMap<string, Draft>>(
      new Map(stored.map((draft) => [sessionKey(draft), draft])),
    );
    this.#persist = persist;
  }

  /** By `sessionKey`. */
  get(): ReadonlyMap<string, Draft> {
    return this.#drafts.get();
  }

  subscribe(listener: (drafts: ReadonlyMap<string, Draft>) => void): () => void {
    return this.#drafts.subscribe(listener);
  }

  textOf(session: Session): string | undefined {
    return this.get().get(sessionKey(session))?.text;
  }

  /** Resolves when this text or a later one is stored. A burst of keys costs two writes. */
  set({ filename, sha1 }: Session, text: string | null): Promise<void> {
    const session = { filename, sha1 };
    const key = sessionKey(session);
    if (text !== (this.textOf(session) ?? null)) {
      const drafts = new Map(this.get());
      if (text === null) drafts.delete(key);
      else drafts.set(key, { ...session, text });
      this.#unwritten.add(key);
      this.#drafts.set(drafts);
    }
    return this.#writes.run(async () => {
      if (!this.#unwritten.delete(key)) return;
      try {
        await this.#persist(session, this.textOf(session) ?? null);
      } catch (error) {
        this.#unwritten.add(key);
        throw error;
      }
    }, key);
  }

  /** Stores a draft that `get` does not show yet. The next `set` of its session overwrites it. */
  writeAhead(session: Session, text: string): Promise<void> {
    const key = sessionKey(session);
    return this.#writes.run(() => {
      this.#unwritten.add(key);
      return this.#persist(session, text);
    }, key);
  }

  written(): Promise<void> {
    return this.#writes.drained();
  }
}
