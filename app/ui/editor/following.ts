import { Cell } from '../../../shared/contract/cell';
import type { Actor } from '../../../shared/contract/tools/fields';
import type { Place } from '../../workspace/buffers';
import { typingMs } from '../../workspace/buffer';
import { sessionKey, type Session } from '../../workspace/state';

/** The workspace's active session, and who chose it. `id` is new with each choice. */
export interface Selection {
  session: Session | null;
  by: { actor: Actor; id: string } | null;
}

/** For this long after opening a text or moving the cursor, the person may be about to type. */
const attentionMs = 2000;

const keyOf = (session: Session | null) => session && sessionKey(session);

/** Decides when an editor goes to the workspace's selection, and when it stays with the person. */
export class Following {
  /** The selection, while the editor is not there. */
  readonly elsewhere = new Cell<Selection | null>(null);
  readonly #wake: () => void;
  #typedAt = 0;
  #attendedAt = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** Where the editor is to start, or to go at the person's wish. */
  #wanted: Place | null | 'selection' | undefined;
  #isStarting = true;
  #seenId: string | undefined;
  /** The selection that the editor stayed away from. A pause in the typing does not lead there. */
  #declined: string | undefined;

  /** `wake` is called when `decide` may have a new answer. */
  constructor(wake: () => void) {
    this.#wake = wake;
  }

  /** Sets the first place: null is the empty slot, and undefined the selection. */
  start(place: Place | null | undefined): void {
    this.#wanted = place === undefined ? 'selection' : place;
  }

  noteKey(): void {
    this.#typedAt = Date.now();
  }

  noteCursorMove(): void {
    this.#attendedAt = Date.now();
  }

  /** The person has turned to something else, so their last key no longer holds the editor. */
  stopTyping(): void {
    this.#typedAt = this.#attendedAt = 0;
  }

  /** The editor has gone where `decide` sent it. */
  noteOpened(): void {
    const isChosen =
      this.#wanted !== undefined && !(this.#isStarting && this.#wanted === 'selection');
    this.stopTyping();
    if (isChosen) this.noteCursorMove();
    this.#wanted = this.#declined = undefined;
    this.#isStarting = false;
  }

  /** Goes to the selection, as the button "Follow" asks. */
  follow(): void {
    this.#wanted = 'selection';
    this.#wake();
  }

  /** The place to go to from `here`; undefined to stay. */
  decide(here: Place | null, hasDraft: boolean, selection: Selection): Place | null | undefined {
    const { session, by } = selection;
    const now = Date.now();
    // A choice that arrives in mid-word is from another tab, or from a command of some time ago.
    const isOwnChoice = by?.id !== this.#seenId && by?.actor.kind === 'person';
    if (isOwnChoice && now - this.#typedAt > attentionMs) this.#wanted ??= 'selection';
    this.#seenId = by?.id;

    const selected = session && { ...session, isCurrent: true };
    if (this.#isStarting) return this.#wanted === 'selection' ? selected : this.#wanted;
    if (keyOf(here) === keyOf(session)) {
      this.#wanted = this.#declined = undefined;
      this.elsewhere.set(null);
      return undefined;
    }
    if (this.#wanted) return selected;

    const key = JSON.stringify(selection);
    if (hasDraft || now - this.#typedAt < typingMs) this.#declined = key;
    const waitMs = this.#attendedAt + attentionMs - now;
    if (this.#declined !== key && waitMs <= 0) return selected;
    clearTimeout(this.#timer);
    if (this.#declined !== key) this.#timer = setTimeout(this.#wake, waitMs);
    if (JSON.stringify(this.elsewhere.get()) !== key) this.elsewhere.set(selection);
    return undefined;
  }
}
