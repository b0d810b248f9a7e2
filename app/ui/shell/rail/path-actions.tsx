import { lazy, Show } from 'solid-js';
import { Failure } from '../../../../shared/contract/errors';
import { normalizeName } from '../../../../shared/contract/filenames';
import { isSourceName } from '../../../../shared/contract/project-files';
import { sayList } from '../../../../shared/contract/wording';
import { requireTarget } from '../../../workspace/files';
import { freeProjectName } from '../../../workspace/projects';
import { isMissingOnDisk } from '../../../workspace/sessions';
import type { Action } from '../../kit/actions';
import { ask } from '../../kit/ask';
import { askName } from '../../kit/askName';
import { openDialog } from '../../kit/Dialog';
import { notify } from '../../kit/toasts';
import type { Studio } from '../../studio';
import { deleteWithUndo, newFile, newSong, withEnding } from '../file-actions';
import { reveal } from './rows';
import { isFolder, ownName, parentOf, rowName } from './tree';

const dialogs = () => import('./FolderDialogs');
const MoveDialog = lazy(async () => ({ default: (await dialogs()).MoveDialog }));
const IncludePaths = lazy(async () => ({ default: (await dialogs()).IncludePaths }));

const isProject = ({ store }: Studio, path: string) =>
  isFolder(path) && store.workspace.projects.has(path.slice(0, -1));

/** Renames a file, a sound or a folder, with what names it following, and shows it there. */
async function rename({ run }: Studio, path: string, to: string): Promise<void> {
  const { filename, warnings } = await run('rename_file', {
    filename: path,
    to,
    updateImports: true,
  });
  if (warnings.length > 0) notify(warnings.join(' '));
  reveal(filename);
}

/** Whether a file, a sound or a folder could go into this folder. A project stays at the top. */
export const mayMove = (studio: Studio, path: string, folder: string): boolean =>
  !isProject(studio, path) && folder !== parentOf(path) && !folder.startsWith(path);

/** Moves a file, a sound or a folder into a folder; the empty one is the top. */
export const move = (studio: Studio, path: string, folder: string): Promise<void> =>
  rename(studio, path, folder + ownName(path));

/** Asks for another name. It may hold folders, which start from where the path is now. */
export function askToRename(studio: Studio, path: string): Promise<void> {
  const name = isFolder(path) ? ownName(path) : rowName(path);
  const complete = (typed: string) => {
    if (isFolder(path)) return typed.replace(/\/*$/, '/');
    return isSourceName(path) ? withEnding(typed, path.slice(path.lastIndexOf('.'))) : typed;
  };
  const folder = path.slice(0, -name.length);
  return askName({
    title: `Rename ${path}`,
    value: name.replace(/\/$/, ''),
    verb: 'Rename',
    submit: (typed) =>
      rename(studio, path, folder ? normalizeName(folder + complete(typed)) : complete(typed)),
  });
}

/** Deletes a file, a sound or a folder. It asks first if other files use it, or it lies on the disk. */
export async function askToDelete(studio: Studio, path: string): Promise<void> {
  const { findImporters } = await import('../../../services/importers');
  const { workspace, tab } = studio.store.get();
  const importers = await findImporters(studio, requireTarget(workspace, path));
  const open = tab.projects.find(({ folder }) => path.startsWith(`${folder}/`));
  const onDisk =
    open && !isMissingOnDisk(workspace, path) && open.path + path.slice(open.folder.length);
  const body = () => (
    <>
      <Show when={onDisk}>
        <p>
          This removes {isFolder(path) && 'the Faust and sound files in '}
          <code>{onDisk}</code> from the disk.
        </p>
      </Show>
      <Show when={importers.length > 0}>
        <p>
          {sayList(importers, 8)} {importers.length === 1 ? 'uses' : 'use'} it, and will stop
          working or sound different.
        </p>
      </Show>
    </>
  );
  const mustAsk = Boolean(onDisk) || importers.length > 0;
  if (mustAsk && !(await ask({ title: `Delete ${path}?`, body, choices: ['Delete'] }))) return;
  await deleteWithUndo(studio, path, studio.run('delete_file', { filename: path }));
}

/** Rename, move and delete for any row of the rail, with the row's own actions before Delete. */
export function pathActions(studio: Studio, path: string, own: Action[] = []): Action[] {
  const askToMove = () =>
    openDialog((close) => (
      <MoveDialog path={path} move={(folder) => move(studio, path, folder)} onClose={close} />
    ));
  const bringBack = {
    title: 'Bring back',
    run: () => studio.run('restore_file', { filename: path }),
  };
  return [
    ...(isMissingOnDisk(studio.store.workspace, path) ? [bringBack] : []),
    { title: 'Rename…', run: () => askToRename(studio, path) },
    ...(isProject(studio, path) ? [] : [{ title: 'Move to…', run: askToMove }]),
    ...own,
    { title: 'Delete', run: () => askToDelete(studio, path) },
  ];
}

/** The actions in a file's menu. */
export const fileActions = (studio: Studio, filename: string): Action[] =>
  pathActions(studio, filename, [
    { title: 'Duplicate', run: () => studio.run('duplicate_file', { filename }) },
  ]);

/** The actions in a folder's menu. */
export function folderActions(studio: Studio, path: string): Action[] {
  const folder = path.slice(0, -1);
  const atTop = isProject(studio, path)
    ? {
        title: 'Include paths…',
        run: () => openDialog((close) => <IncludePaths folder={folder} onClose={close} />),
      }
    : { title: 'Make it a project', run: () => studio.run('set_project', { folder }) };
  return [
    { title: 'New patch here…', run: () => newFile(studio, '.dsp', path) },
    { title: 'New library here…', run: () => newFile(studio, '.lib', path) },
    { title: 'New song here…', run: () => newSong(studio, path) },
    ...(parentOf(path) === '' ? [atTop] : []),
    ...pathActions(studio, path),
  ];
}

/** Asks for a name, and makes an empty project. */
export const newProject = ({ store, run }: Studio): Promise<void> =>
  askName({
    title: 'New project',
    value: freeProjectName(store.workspace, 'project'),
    verb: 'Create',
    async submit(folder) {
      if (store.workspace.projects.has(folder)) {
        const message = `There is already a project named ${folder}.`;
        throw new Failure('conflict', message, 'Choose another name.');
      }
      await run('set_project', { folder });
      reveal(`${folder}/`);
    },
  });
