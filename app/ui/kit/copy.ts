import { Failure } from '../../../shared/contract/errors';
import { notify } from './toasts';

/** Puts text on the clipboard, and says so. */
export async function copy(text: string): Promise<void> {
  await navigator.clipboard.writeText(text).catch(() => {
    const hint = 'Allow the clipboard for this site, or select the text and copy it.';
    throw new Failure('forbidden', 'The browser did not allow copying.', hint);
  });
  notify('Copied.');
}
