import { Show } from 'solid-js';
import { Failure } from '../../../shared/contract/errors';
import { folderManifestName, readFolderManifest } from '../../../shared/contract/folder-manifest';
import {
  isPassedOver,
  isSongName,
  isSoundName,
  isSourceName,
} from '../../../shared/contract/project-files';
import type { Args, Reply } from '../../../shared/contract/tools';
import { mostSources } from '../../../shared/contract/tools/remake';
import { sayList } from '../../../shared/contract/wording';
import { findReferences } from '../../../shared/engine/compiler/syntax/references';
import { computeSha1 } from '../../../shared/engine/sha1';
import { decodeTextFile } from '../../../shared/engine/text-file';
import { commonFolder } from '../../exchange/disk';
import { fromBrowser, listDropped } from '../../exchange/dropped';
import { MemoryFiles, type GivenFile } from '../../exchange/memory-files';
import { fetchExample } from '../../services/examples';
import { findImporters } from '../../services/importers';
import { requireTarget } from '../../workspace/files';
import { freeName } from '../../../shared/contract/filenames';
import { currentVersion, versionsByFile } from '../../workspace/sessions';
import { isLibrary } from '../../workspace/state';
import { ask } from '../kit/ask';
import { attempt, notify, showProgress, type Toast } from '../kit/toasts';
import { openRemake } from '../remake/open';
import type { Studio } from '../studio';

const mostNamed = 3;

/** Says what came in, and whatever the person should know of it. */
export function announce(replies: Reply<'load'>[], advice = '', action?: Toast['action']): void {
  const sayFiles = ({ files }: Reply<'load'>) => {
    const folder = files.length > mostNamed ? commonFolder(files) : '';
    return folder ? `${folder} with ${files.length.toLocaleString('en')} files` : files;
  };
  const names = [...new Set(replies.flatMap(sayFiles))];
  if (names.length === 0) return;
  const warnings = replies.flatMap((reply) => reply.warnings).slice(0, mostNamed);
  notify([`Loaded ${sayList(names, mostNamed)}.`, ...warnings, advice].join(' '), action);
}

/** Code that does not compile opens too, since the editor is the place to mend it. */
const load = ({ run }: Studio, args: Args<'load'>, files: MemoryFiles) =>
  showProgress(
    `Loading ${args.path ?? ''}…`,
    run('load', { ...args, persistOnSuccessOnly: false }, { files }),
  );

/** Stores a sound beside any other of its name, and gives the name that it got. */
export async function addSound(studio: Studio, file: File): Promise<string> {
  const files = new MemoryFiles([fromBrowser(file, file.name)]);
  return (await load(studio, { path: file.name, replace: false }, files)).filename;
}

/** Adds an example song with the patches that it plays. Any whose name is taken gets a number. */
export async function openExampleSong(studio: Studio, path: string): Promise<void> {
  const text = await fetchExample(path);
  const patches = findReferences(text, path).files.map(
    async (name) => new File([await fetchExample(name)], name),
  );
  const files = [new File([text], path), ...(await Promise.all(patches))].map((file) =>
    fromBrowser(file),
  );
  const { warnings } = await load(studio, { path, replace: false }, new MemoryFiles(files));
  if (warnings.length > 0) notify(warnings.slice(0, mostNamed).join(' '));
}

/** Whether a library or a sound is to replace another of its name; null if the person cancels. */
async function askToReplace(studio: Studio, { path, read }: GivenFile): Promise<boolean | null> {
  const { workspace } = studio.store;
  const here = isLibrary(path) ? currentVersion(workspace, path) : workspace.sounds.get(path);
  if (!here) return true;
  const content = isLibrary(path) ? decodeTextFile(await read()) : await read();
  if ((await computeSha1(content)) === here.sha1) return true;
  const users = await findImporters(studio, requireTarget(workspace, path));
  const choice = await ask({
    title: `Replace ${path}?`,
    body: () => (
      <p>
        The workspace has another {isLibrary(path) ? 'library' : 'sound'} of this name.{' '}
        <Show when={users.length > 0}>Replacing it changes {sayList(users, 8)}.</Show>
      </p>
    ),
    choices: ['Keep both', 'Replace'],
  });
  return choice && choice === 'Replace';
}

/** Sounds that come in by themselves may be meant as an instrument. */
function offerRemake(studio: Studio, replies: Reply<'load'>[]): Toast['action'] {
  const names = replies.flatMap(({ files }) => files);
  if (names.length > mostSources || !names.every(isSoundName)) return undefined;
  return { title: 'Remake', run: () => openRemake(studio, names) };
}

/** A saved folder goes first, then songs, patches and libraries, so that each brings what it names. */
const importOrder = ({ path }: GivenFile) =>
  [
    path === folderManifestName,
    isSongName(path),
    /\.dsp$/i.test(path),
    isLibrary(path),
    true,
  ].indexOf(true);

/** Imports dropped, pasted, picked or launched files and folders. One that is refused stops no other. */
export async function importFiles(
  studio: Studio,
  items: (File | FileSystemDirectoryEntry)[],
): Promise<void> {
  const { given, folders } = await listDropped(items);
  const loose = given.filter(({ path }) => !path.includes('/'));
  const brought = new Set<GivenFile>();
  const replies: Reply<'load'>[] = [];
  const bring = async (args: Args<'load'>, first: GivenFile[] = []) => {
    const files = new MemoryFiles([...first, ...given]);
    replies.push(await load(studio, args, files));
    for (const used of files.used) brought.add(used);
  };
  const bringFile = async (file: GivenFile) => {
    const replace = await askToReplace(studio, file);
    // The file itself stands first, in case another has its name.
    if (replace !== null) await bring({ path: file.path, replace }, [file]);
    if (file.path !== folderManifestName) return;
    const { rendered } = readFolderManifest(file.path, decodeTextFile(await file.read()));
    for (const made of loose) if (rendered.includes(made.path)) brought.add(made);
  };

  for (const file of loose.toSorted((a, b) => importOrder(a) - importOrder(b))) {
    if (!brought.has(file) && !isPassedOver(file.path)) await attempt(bringFile(file));
  }
  for (const folder of folders) {
    const inside = given.filter(
      ({ path }) => path.startsWith(`${folder}/`) && (isSourceName(path) || isSoundName(path)),
    );
    const isNeeded = inside.length === 0 || inside.some((file) => !brought.has(file));
    if (isNeeded) await attempt(bring({ path: folder }));
  }
  const hasTwins = new Set(loose.map(({ path }) => path)).size < loose.length;
  announce(
    replies,
    hasTwins ? 'Files of one name were taken in turn. To be sure, drop their folders.' : '',
    offerRemake(studio, replies),
  );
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
