import Diff from 'lucide-solid/icons/diff';
import { lazy, Show } from 'solid-js';
import { activeSession } from '../../../workspace/sessions';
import type { Version, Workspace } from '../../../workspace/state';
import { IconButton } from '../../kit/Button';
import { openDialog } from '../../kit/Dialog';
import { attempt } from '../../kit/toasts';
import { useStudio } from '../../studio';
import { formatDate, useAge } from '../time';
import { Paged } from './Paged';

const Changes = lazy(async () => ({ default: (await import('./Changes')).Changes }));

/** Opens the dialog that shows what a version changed. */
export const showDiff = (version: Version): Promise<void> =>
  openDialog((close) => <Changes version={version} onClose={close} />);

/** Versions of one file, newest first. A dot marks those by an assistant. */
export function Versions(props: { listed: readonly Version[]; workspace: Workspace }) {
  const { run } = useStudio();
  const age = useAge();
  const active = () => activeSession(props.workspace);

  const row = (version: Version) => {
    const { filename, sha1, number, label, author, createdAt, compiles } = version;
    const story = `by ${author.name}, ${formatDate(createdAt)}${compiles === false ? ', does not compile' : ''}`;
    return (
      <li class="rail-row">
        <button
          type="button"
          class="rail-item"
          aria-current={version === active()}
          title={`${label || `Version ${number}`}\n${story}`}
          onClick={() => void attempt(run('set_session', { filename, sha1, number }))}
        >
          <span class="version-number" classList={{ problem: compiles === false }}>
            {number}
          </span>{' '}
          <span class="clipped">{label || `${author.name} · ${age(createdAt)}`}</span>
          <span class="sr-only">, {story}</span>
        </button>
        <Show when={author.kind === 'assistant'}>
          <span class="rail-figure dot assistant" />
        </Show>
        <IconButton
          quiet
          icon={Diff}
          label={`What changed in version ${number}`}
          onClick={() => void showDiff(version)}
        />
      </li>
    );
  };

  return (
    <div class="versions">
      <Paged each={props.listed.toReversed()} first={5} keep={active()}>
        {row}
      </Paged>
    </div>
  );
}
