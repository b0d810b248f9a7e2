import { isSongName } from '../../../../shared/contract/project-files';
import Plus from 'lucide-solid/icons/plus';
import {
  createEffect,
  createMemo,
  createResource,
  createSignal,
  on,
  Show,
  type JSX,
  type ParentProps,
} from 'solid-js';
import {
  currentVersion,
  isMissingOnDisk,
  versionsByFile,
  usageOf,
  versionsOf,
} from '../../../workspace/sessions';
import { isLibrary, isPatch, type Workspace } from '../../../workspace/state';
import { perform, type Action } from '../../kit/actions';
import { stepByKey } from '../../kit/keys';
import { useStudio, type Studio } from '../../studio';
import { ActionButton } from '../ActionButton';
import type { NamedActions } from '../actions';
import { createMatcher } from '../match';
import { useWorkspace } from '../workspace';
import { Examples } from './Examples';
import { FileRow } from './FileRow';
import { createDropTarget, FolderRow } from './FolderRow';
import { createMarked } from './Marks';
import { Paged } from './Paged';
import { askToDelete, askToRename } from './path-actions';
import { focusRow, isUnfolded, setFolded, unfoldTo } from './rows';
import { SoundRow } from './SoundRow';
import { buildTree, isFolder, isInTree, parentOf, projectFolders } from './tree';
import './rail.css';

const rowsAtFirst = 40;

/** Each file stands where its newest, or its most used, version would. */
function orderedFiles(workspace: Workspace): string[] {
  const ranked = [...versionsByFile(workspace)].map(([filename, versions]) => ({
    filename,
    at: versions.at(-1)?.createdAt ?? 0,
    score:
      workspace.head.order === 'usage'
        ? versions.reduce((most, version) => Math.max(most, usageOf(workspace, version).score), 0)
        : 0,
  }));
  return ranked.sort((a, b) => b.score - a.score || b.at - a.at).map(({ filename }) => filename);
}

/** The keys of a file manager: arrows move and fold, F2 renames, and Delete deletes. */
function handleKey(studio: Studio, event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>('.rail-item')].filter((row) =>
    row.checkVisibility(),
  );
  const at = rows.indexOf(event.target as HTMLElement);
  if (at < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
  const { path } = rows[at]?.dataset ?? {};
  const step = stepByKey(event.key, at, rows.length);
  const onPath: Record<string, (path: string) => unknown> = {
    ArrowRight: (path) => isFolder(path) && setFolded(path, false),
    ArrowLeft: (path) => (isUnfolded(path) ? setFolded(path, true) : focusRow(parentOf(path))),
    F2: (path) => askToRename(studio, path),
    // The focus moves on to the next row, which a held key must not delete too.
    Delete: (path) => !event.repeat && askToDelete(studio, path),
  };
  const action = onPath[event.key];
  if (step !== undefined) rows[step]?.focus();
  else if (action && path !== undefined) perform({ run: () => action(path) });
  else return;
  event.preventDefault();
}

function Section(props: ParentProps<{ title: string; add?: Action }>) {
  return (
    <section aria-label={props.title}>
      <div class="rail-head">
        <h2 class="heading">{props.title}</h2>
        <Show when={props.add}>{(add) => <ActionButton quiet action={add()} icon={Plus} />}</Show>
      </div>
      {props.children}
    </section>
  );
}

/** The list of patches, libraries, sounds and examples, with its search field. */
export function Rail(props: { actions: NamedActions }) {
  const studio = useStudio();
  const { texts } = studio;
  const workspace = useWorkspace();
  const [query, setQuery] = createSignal('');
  const searching = createMemo(() => query().trim() !== '');
  const matches = createMemo(() => createMatcher(query()));

  // Only a search reads texts, and only the current one of each file.
  const [codes] = createResource(
    () => searching() && workspace(),
    async (workspace) => {
      const read = [...versionsByFile(workspace).keys()].map(async (filename) => {
        const sha1 = currentVersion(workspace, filename)?.sha1 ?? '';
        return [filename, await texts.get(sha1).catch(() => '')] as const;
      });
      return new Map(await Promise.all(read));
    },
  );
  const labelled = (filename: string) =>
    versionsOf(workspace(), filename).filter(({ label }) => matches()(label));
  const ordered = createMemo(() => orderedFiles(workspace()));
  const files = createMemo(() =>
    ordered().filter(
      (filename) =>
        !searching() ||
        matches()(`${filename} ${codes.latest?.get(filename) ?? ''}`) ||
        labelled(filename).length > 0,
    ),
  );
  const sounds = createMemo(() => [...workspace().sounds.keys()].filter(matches()).sort());
  const tree = createMemo(() =>
    buildTree(
      projectFolders(workspace()).filter(matches()),
      [...files(), ...sounds()].filter(isInTree),
    ),
  );
  const loose = (names: string[]) => names.filter((name) => !isInTree(name));
  const selected = createMemo(() => workspace().head.selected ?? '');
  createEffect(on(selected, unfoldTo));
  const marked = createMarked(workspace);
  const top = createDropTarget(() => '');
  const none = (words: string) => (searching() ? 'No match' : words);

  const fileRow = (filename: string) => (
    <FileRow
      filename={filename}
      workspace={workspace()}
      marked={marked()}
      found={searching() ? labelled(filename) : undefined}
    />
  );

  const soundRow = (name: string) => (
    <SoundRow
      name={name}
      sound={workspace().sounds.get(name)}
      isMissing={isMissingOnDisk(workspace(), name)}
    />
  );
  const folderList = (folder: string): JSX.Element => (
    <Paged
      each={tree().get(folder) ?? []}
      first={rowsAtFirst}
      keep={tree()
        .get(folder)
        ?.find((path) => selected() === path || (isFolder(path) && selected().startsWith(path)))}
      none={none(folder ? 'Empty' : 'Drop a folder here')}
    >
      {(path) => {
        if (!isFolder(path)) return workspace().sounds.has(path) ? soundRow(path) : fileRow(path);
        return (
          <FolderRow
            path={path}
            isOpen={searching() || isUnfolded(path)}
            isProject={workspace().projects.has(path.slice(0, -1))}
            marked={marked()}
          >
            {folderList(path)}
          </FolderRow>
        );
      }}
    </Paged>
  );

  const looseList = (isOfKind: (name: string) => boolean) => (
    <Paged
      each={loose(files()).filter(isOfKind)}
      first={rowsAtFirst}
      keep={workspace().head.selected}
      none={none('')}
    >
      {fileRow}
    </Paged>
  );

  return (
    <nav class="rail" aria-label="Files">
      <input
        type="search"
        aria-label="Search names, labels and code"
        placeholder="Search"
        spellcheck={false}
        onInput={(event) => setQuery(event.currentTarget.value)}
      />
      <div class="rail-lists" onKeyDown={(event) => handleKey(studio, event)} {...top}>
        <Section title="Projects" add={props.actions.newProject}>
          {folderList('')}
        </Section>
        <Section title="Patches" add={props.actions.newPatch}>
          {looseList(isPatch)}
        </Section>
        <Section title="Songs" add={props.actions.newSong}>
          {looseList(isSongName)}
        </Section>
        <Section title="Libraries" add={props.actions.newLibrary}>
          {looseList(isLibrary)}
        </Section>
        <Section title="Sounds" add={props.actions.addSounds}>
          <Paged each={loose(sounds())} first={rowsAtFirst} none={none('Drop audio files here')}>
            {soundRow}
          </Paged>
        </Section>
        <Section title="Examples">
          <Examples matches={matches()} searching={searching()} />
        </Section>
      </div>
    </nav>
  );
}
