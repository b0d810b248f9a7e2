import { createSignal } from 'solid-js';

const [reword, setReword] = createSignal<(text: string) => string>();

/**
 * A hint, warning or summary with the studio's words in place of tools and arguments. The wordings
 * load at the first use, and until then it gives no text, so call it where it is tracked.
 */
export function forPerson(text = ''): string {
  if (text && !reword()) {
    import('../../../shared/contract/rewording').then(
      (loaded) => setReword(() => (it: string) => loaded.reword(it, 'studio')),
      () => setReword(() => String),
    );
  }
  return reword()?.(text) ?? '';
}
