import { onCleanup } from 'solid-js';
import { attempt } from '../kit/toasts';
import { isTyping } from '../kit/keys';
import type { Studio } from '../studio';

type Sharing = typeof import('./sharing');

interface Launch {
  files: FileSystemFileHandle[];
  targetURL?: string;
}
declare const launchQueue: { setConsumer(consume: (launch: Launch) => void): void } | undefined;

/** Whether a text is a link of ours or of the Faust IDE, whole or not. */
export const isPatchLink = (text: string): boolean =>
  /^\s*https?:\/\/\S*(#patch=|[?#&](inline=|code_string=|code=http))/.test(text);

/** A link that is pasted into a comment is meant as text. */
function isInComment(): boolean {
  const { anchorNode, anchorOffset = 0 } = getSelection() ?? {};
  const line = anchorNode?.parentElement?.closest('.cm-line');
  if (!anchorNode || !line) return false;
  const before = new Range();
  before.setStart(line, 0);
  before.setEnd(anchorNode, anchorOffset);
  return before.toString().includes('//');
}

/** What to do with a paste; null for one that belongs to the editor or a field. */
function choosePasteAction(
  event: ClipboardEvent,
  studio: Studio,
): ((sharing: Sharing) => unknown) | null {
  const files = Array.from(event.clipboardData?.files ?? []);
  const text = event.clipboardData?.getData('text/plain') ?? '';
  const typing = isTyping(event);
  if (document.querySelector('dialog[open]')) return null;
  // Office programs put a picture of a text beside it.
  if (files.some(({ type }) => !type.startsWith('image/')))
    return ({ importFiles }) => importFiles(studio, files);
  if (isPatchLink(text) && !(typing && isInComment()))
    return ({ openLink }) => openLink(studio, text);
  return text && !typing ? ({ importText }) => importText(studio, text) : null;
}

/** Imports links in the address, pastes, and files that the system opens, while the caller is mounted. */
export function listenForImports(studio: Studio): void {
  const listening = new AbortController();
  const { signal } = listening;
  onCleanup(() => listening.abort());
  const start = (action: (sharing: Sharing) => unknown) =>
    void attempt(import('./sharing').then(action));

  const first = location.href;
  const readAddress = () => {
    if (isPatchLink(location.href)) start(({ openAddress }) => openAddress(studio));
  };
  readAddress();
  addEventListener('hashchange', readAddress, { signal });

  const onPaste = (event: ClipboardEvent) => {
    const action = choosePasteAction(event, studio);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    start(action);
  };
  addEventListener('paste', onPaste, { capture: true, signal });

  if (typeof launchQueue === 'undefined') return;
  // Chrome may hand a reloaded page its last launch again, which would undo the edits since.
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  let isReplay = navigation?.type === 'reload';
  launchQueue.setConsumer(({ files, targetURL = '' }) => {
    if (isReplay || signal.aborted) return;
    if (isPatchLink(targetURL) && targetURL !== first)
      start(({ openLink }) => openLink(studio, targetURL));
    if (files.length === 0) return;
    start(async ({ importFiles }) =>
      importFiles(studio, await Promise.all(files.map((handle) => handle.getFile()))),
    );
  });
  isReplay = false;
}
