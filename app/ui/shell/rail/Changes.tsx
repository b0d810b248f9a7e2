import { unifiedMergeView } from '@codemirror/merge';
import { EditorState } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { createResource, onCleanup, Show } from 'solid-js';
import { Failure } from '../../../../shared/contract/errors';
import { versionsOf } from '../../../workspace/sessions';
import type { Version } from '../../../workspace/state';
import { viewingExtensions } from '../../editor/setup';
import { perform } from '../../kit/actions';
import { Button } from '../../kit/Button';
import { Dialog } from '../../kit/Dialog';
import { useStudio } from '../../studio';
import { deleteWithUndo } from '../file-actions';
import { formatDate } from '../time';
import './changes.css';

function diffView([original, doc]: [string, string]): HTMLElement {
  const view = new EditorView({
    doc,
    extensions: [
      viewingExtensions('Changes'),
      EditorState.readOnly.of(true),
      unifiedMergeView({ original, mergeControls: false, collapseUnchanged: { margin: 3 } }),
    ],
  });
  onCleanup(() => view.destroy());
  return view.dom;
}

/** A version against the one before it. */
export function Changes(props: { version: Version; onClose: () => void }) {
  const studio = useStudio();
  const versions = () => versionsOf(studio.store.workspace, props.version.filename);
  const number = () => versions().indexOf(props.version) + 1;
  const [texts] = createResource(
    () => [versions()[number() - 2] ?? props.version, props.version] as const,
    ([before, after]) => Promise.all([studio.texts.get(before.sha1), studio.texts.get(after.sha1)]),
  );
  const title = () => `${props.version.filename}, version ${number()}`;

  const finishWith = (command: 'set_session' | 'delete_session') => {
    const [what, { filename, sha1 }] = [title(), props.version];
    const work = studio.run(command, { filename, sha1 });
    props.onClose();
    perform({ run: () => (command === 'set_session' ? work : deleteWithUndo(studio, what, work)) });
  };

  return (
    <Dialog title={title()} class="changes" onClose={props.onClose}>
      <p>
        <span class={props.version.author.kind}>{props.version.author.name}</span>{' '}
        {props.version.label}{' '}
        <span class="muted">
          · {formatDate(props.version.createdAt)} ·{' '}
          {number() > 1 ? `against version ${number() - 1}` : 'the first version'}
        </span>
      </p>
      <Show
        when={!texts.error}
        fallback={<p class="problem">{Failure.from(texts.error).message}</p>}
      >
        <Show when={texts()} keyed>
          {diffView}
        </Show>
      </Show>
      <div class="dialog-buttons">
        <Button onClick={() => finishWith('delete_session')}>Delete this version</Button>
        <Button primary onClick={() => finishWith('set_session')}>
          Open this version
        </Button>
      </div>
    </Dialog>
  );
}
