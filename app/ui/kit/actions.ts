import { createSignal, onCleanup, type Accessor } from 'solid-js';
import { attempt } from './toasts';

/** Something that the person can do. Menus, keys and the palette are all made from these. */
export interface Action {
  title: string;
  /** What it throws or rejects with is shown as a toast. */
  run: () => unknown;
  /** Such as `Mod+Shift+Z`, where Mod is Cmd on a Mac and Ctrl elsewhere. */
  keys?: string;
  /** Fields and the editor have their own use for these keys. */
  notWhileTyping?: boolean;
  checked?: boolean;
  disabled?: boolean;
}

const [offers, setOffers] = createSignal<readonly Accessor<Action[]>[]>([]);

/** Puts actions in the palette and binds their keys, for as long as the caller is mounted. */
export function offerActions(actions: Accessor<Action[]>): void {
  setOffers((all) => [...all, actions]);
  onCleanup(() => setOffers((all) => all.filter((offer) => offer !== actions)));
}

/** The actions of all that is mounted now. */
export const offeredActions = (): Action[] => offers().flatMap((offer) => offer());

/** Runs an action in the tick of the gesture, which audio and file pickers need. */
export function perform(action: Pick<Action, 'run'>): void {
  void attempt(new Promise((resolve) => resolve(action.run())));
}
