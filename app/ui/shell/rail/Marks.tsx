import CircleX from 'lucide-solid/icons/circle-x';
import Pencil from 'lucide-solid/icons/pencil';
import { createMemo, Show, type Accessor } from 'solid-js';
import { currentVersion, versionsByFile } from '../../../workspace/sessions';
import type { Workspace } from '../../../workspace/state';
import { useStudio, watch } from '../../studio';
import { isFolder } from './tree';

/** The files that have typing which is not committed, and those known not to compile. */
export interface Marked {
  drafts: string[];
  broken: string[];
}

/** Follows which files are to be marked. A file that was never compiled is not known to be broken. */
export function createMarked(workspace: Accessor<Workspace>): Accessor<Marked> {
  const studio = useStudio();
  const [drafts, patch] = [watch(studio.drafts), watch(studio.patch)];
  const broken = createMemo(() => {
    const active = patch();
    return [...versionsByFile(workspace()).keys()].filter((filename) =>
      // A library may have broken or mended the active patch since it was stored.
      (active.status === 'ready' || active.status === 'rejected') && active.filename === filename
        ? active.status === 'rejected'
        : currentVersion(workspace(), filename)?.compiles === false,
    );
  });
  const marked = createMemo(() => ({
    drafts: [...drafts().values()].map(({ filename }) => filename),
    broken: broken(),
  }));
  return marked;
}

/** The marks of a file, or of the files in a folder. */
export function Marks(props: { path: string; marked: Marked }) {
  const has = (names: string[]) =>
    names.some((name) =>
      isFolder(props.path) ? name.startsWith(props.path) : name === props.path,
    );
  return (
    <>
      <Show when={has(props.marked.drafts)}>
        <span class="rail-mark person" role="img" aria-label="Has a draft" title="Has a draft">
          <Pencil />
        </span>
      </Show>
      <Show when={has(props.marked.broken)}>
        <span
          class="rail-mark problem"
          role="img"
          aria-label="Does not compile"
          title="Does not compile"
        >
          <CircleX />
        </span>
      </Show>
    </>
  );
}
