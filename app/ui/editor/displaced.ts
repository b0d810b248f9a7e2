import { onCleanup } from 'solid-js';
import type { Watched } from '../../../shared/contract/cell';
import { sessionKey } from '../../workspace/state';
import { mergeTexts } from '../../workspace/text';
import { notify } from '../kit/toasts';
import type { Studio } from '../studio';
import type { ShownText } from './document';

/** Says where a draft went when an assistant's edit took it out of the editor. */
export function warnOfDisplacedTyping({ store }: Studio, shown: Watched<ShownText>): void {
  let before = shown.get();
  let known = store.workspace.versions;
  onCleanup(
    shown.subscribe((now) => {
      const { version } = now;
      const isDisplaced =
        version?.author.kind === 'assistant' &&
        version !== known.get(sessionKey(version)) &&
        version.filename === before.version?.filename &&
        before.text !== before.stored &&
        now.text === now.stored &&
        mergeTexts(before.text, before.stored, now.text) !== now.text;
      if (isDisplaced) {
        notify(`${version.author.name} changed the same lines. Your typing is kept as a version.`);
      }
      before = now;
      known = store.workspace.versions;
    }),
  );
}
