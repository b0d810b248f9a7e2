import { Compartment, type Extension } from '@codemirror/state';
import type { EditorView } from '@codemirror/view';
import { createEffect, onCleanup, type Accessor } from 'solid-js';
import { attempt } from '../kit/toasts';

const slot = new Compartment();
let keys: Extension = [];

/** Where Vim's keys go. It must come first among an editor's extensions. */
export const vimCompartment = (): Extension => slot.of(keys);

async function loadKeys(write: () => void): Promise<Extension> {
  const { vim, Vim } = await import('@replit/codemirror-vim');
  Vim.defineEx('write', 'w', write);
  return vim({ status: true });
}

/** Gives a view Vim's keys while they are wanted, with `:w` as `write`. They load on first use. */
export function followVim(view: EditorView, wanted: Accessor<boolean>, write: () => void): void {
  const use = (next: Extension) => view.dispatch({ effects: slot.reconfigure((keys = next)) });
  createEffect(() => {
    if (!wanted()) return;
    let current = true;
    void attempt(loadKeys(write)).then((loaded) => {
      if (current && loaded) use(loaded);
    });
    onCleanup(() => {
      current = false;
      use([]);
    });
  });
}
