import { Failure } from '../../../shared/contract/errors';
import type { Reply } from '../../../shared/contract/tools';
import { sayList } from '../../../shared/contract/wording';
import { folderManifestName } from '../../../shared/contract/folder-manifest';
import { MemoryFiles } from '../../exchange/memory-files';
import { versionsByFile, freeName } from '../../workspace/sessions';
import { attempt, notify } from '../kit/toasts';
import type { Studio } from '../studio';

const mostNamed = 3;

/** Says what came in, and whatever the person should know of it. */
export function announce(replies: Reply<'load'>[], advice = ''): void {
  const names = [...new Set(replies.flatMap(({ loaded }) => loaded))];
  if (names.length === 0) return;
  const warnings = replies.flatMap((reply) => reply.warnings).slice(0, mostNamed);
  notify([`Loaded ${sayList(names, mostNamed)}.`, ...warnings, advice].join(' '));
}

/** Code that does not compile opens too, since the editor is the place to mend it. */
export const loadFile = ({ run }: Studio, file: File, files = new MemoryFiles([file])) =>
  run('load', { path: file.name, persistOnSuccessOnly: false }, { files });

/** Patches go first and libraries next, so that each brings what it names as one undo step. */
const importOrder = ({ name }: File) => (/\.dsp$/i.test(name) ? 0 : /\.lib$/i.test(name) ? 1 : 2);

/** Where dropped, pasted, picked and launched files go. One that is refused stops no other. */
export async function importFiles(studio: Studio, given: File[]): Promise<void> {
  // The rest of a saved folder is either named by its patch or was rendered from it.
  const manifest = given.find(({ name }) => name === folderManifestName);
  const brought = new Set<File>();
  const replies = [];
  for (const file of manifest
    ? [manifest]
    : given.toSorted((a, b) => importOrder(a) - importOrder(b))) {
    if (brought.has(file)) continue;
    // The file itself stands first, in case another has its name.
    const files = new MemoryFiles([file, ...given]);
    const reply = await attempt(loadFile(studio, file, files));
    if (!reply) continue;
    replies.push(reply);
    for (const used of files.used) brought.add(used);
  }
  announce(replies);
}

/** Text that was pasted outside the editor: a faustcode session, or the code of a new patch. */
export async function importText(studio: Studio, text: string): Promise<void> {
  const isSession = /^\s*\{/.test(text) && text.includes('"faustcode.session"');
  if (!isSession && !/\bprocess\b/.test(text)) {
    const hint = 'Paste a share link, files, or Faust code with a process.';
    throw new Failure('invalid_args', 'The pasted text holds no patch.', hint);
  }
  const name = isSession
    ? 'pasted.faustcode.json'
    : freeName('pasted.dsp', (tried) => versionsByFile(studio.store.workspace).has(tried));
  await importFiles(studio, [new File([text], name)]);
}
