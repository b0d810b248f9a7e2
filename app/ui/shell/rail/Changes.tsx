import { unifiedMergeView } from '@codemirror/merge';
import { EditorState } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { createResource, createSignal, For, onCleanup, Show } from 'solid-js';
import { Failure } from '../../../../shared/contract/errors';
import { currentVersion, isImportable, parentOf, versionsOf } from '../../../workspace/sessions';
import { isLibrary, isPatch, type Version } from '../../../workspace/state';
import { viewingExtensions } from '../../editor/setup';
import { perform } from '../../kit/actions';
import { Button } from '../../kit/Button';
import { Dialog } from '../../kit/Dialog';
import { choosePanel, chooseSides } from '../../listen/choices';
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

/** A version beside any other of its file: at first, the one that it was made from. */
export function Changes(props: { version: Version; onClose: () => void }) {
  const studio = useStudio();
  const { workspace } = studio.store;
  const current = () => currentVersion(workspace, props.version.filename);
  const parent = () => parentOf(workspace, props.version);
  const others = () =>
    versionsOf(workspace, props.version.filename)
      .filter((version) => version !== props.version)
      .toReversed();

  const [chosen, choose] = createSignal<Version>();
  const other = () =>
    chosen() ??
    parent() ??
    others().find((version) => version === current()) ??
    others()[0] ??
    props.version;
  const pair = () =>
    [other(), props.version].sort((a, b) => a.number - b.number) as [Version, Version];
  const [texts] = createResource(pair, ([older, newer]) =>
    Promise.all([studio.texts.get(older.sha1), studio.texts.get(newer.sha1)]),
  );

  const title = () => `${props.version.filename}, version ${props.version.number}`;
  const optionName = (version: Version) =>
    [
      `Version ${version.number}`,
      version === current() && 'current',
      version === parent() && 'its parent',
      version.label,
    ]
      .filter(Boolean)
      .join(' · ');
  const legend = ([older, newer]: [Version, Version]) =>
    older.sha1 === newer.sha1
      ? 'The two texts are the same.'
      : `What changes from version ${older.number} to ${newer.number}:`;

  const finishWith = (command: 'set_session' | 'delete_session') => {
    const [what, { filename, sha1, number }] = [title(), props.version];
    const work = studio.run(command, { filename, sha1, number });
    props.onClose();
    perform({ run: () => (command === 'set_session' ? work : deleteWithUndo(studio, what, work)) });
  };

  const compareByEar = () => {
    const [a, b] = pair().map(({ filename, sha1 }) => ({ filename, sha1 }));
    const { filename, sha1, number } = current() ?? props.version;
    chooseSides({ a, b });
    choosePanel('null');
    props.onClose();
    const show = () => studio.run('set_view', { view: 'dsp' });
    perform({ run: () => studio.run('set_session', { filename, sha1, number }).then(show) });
  };

  return (
    <Dialog title={title()} class="changes" onClose={props.onClose}>
      <p>
        <span class={props.version.author.kind}>{props.version.author.name}</span>{' '}
        {props.version.label} <span class="muted">· {formatDate(props.version.createdAt)}</span>
      </p>
      <Show when={others().length > 0}>
        <label class="changes-with">
          Compare with
          <select onChange={(event) => choose(others()[event.currentTarget.selectedIndex])}>
            <For each={others()}>
              {(version) => <option selected={version === other()}>{optionName(version)}</option>}
            </For>
          </select>
        </label>
        <p class="muted" aria-live="polite">
          {legend(pair())}
        </p>
      </Show>
      <Show
        when={!texts.error}
        fallback={<p class="problem">{Failure.from(texts.error).message}</p>}
      >
        <Show when={texts()} keyed>
          {diffView}
        </Show>
      </Show>
      <Show when={isLibrary(props.version.filename) && props.version !== current()}>
        <p class="muted">
          {isImportable(props.version)
            ? 'Once it is open, the patches that import this library use it.'
            : 'It is not known to compile, so patches would go on using a version that does.'}
        </p>
      </Show>
      <div class="dialog-buttons">
        <Button onClick={() => finishWith('delete_session')}>Delete this version</Button>
        <Show when={others().length > 0 && isPatch(props.version.filename)}>
          <Button onClick={compareByEar}>Compare by ear</Button>
        </Show>
        <Button primary onClick={() => finishWith('set_session')}>
          Open this version
        </Button>
      </div>
    </Dialog>
  );
}
