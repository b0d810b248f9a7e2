import { Show } from 'solid-js';
import type { Version } from '../../workspace/state';
import { Button } from '../kit/Button';
import { showDiff } from '../shell/rail/Versions';
import { watch } from '../studio';
import type { EditorDocument } from './document';
import type { Selection } from './following';

/** Says who is where: "Follow Ada to bass.dsp". */
function describeFollowing({ session, by }: Selection, here: string | undefined): string {
  const who = by?.actor.kind === 'assistant' ? ` ${by.actor.name}` : '';
  if (!session) return `Follow${who} to no patch`;
  return `Follow${who} to ${session.filename === here ? 'another version' : session.filename}`;
}

/** The lines under the code that say where others have gone, and whose edit the typing overlaps. */
export function EditorNotices(props: { document: EditorDocument; version: Version | undefined }) {
  // eslint-disable-next-line solid/reactivity -- An editor keeps its document.
  const { client } = props.document;
  const [shown, elsewhere] = [watch(client.shown), watch(client.following.elsewhere)];
  /** The button goes away with its notice, so the focus returns to the code. */
  const settle = (action: () => void) => {
    props.document.view.focus();
    action();
  };
  const discard = () => props.document.discard();
  const filename = () => shown().place?.filename;
  return (
    <div role="status">
      <Show when={shown().overlappedBy !== null && props.version}>
        {(version) => (
          <div class="editor-notice">
            <p>
              <b>{shown().overlappedBy} changed the same code.</b> That is version{' '}
              {version().number}; yours stays here until you commit it.
            </p>
            <Button onClick={() => void showDiff(version())}>Show theirs</Button>
            <Button onClick={() => settle(discard)}>Use theirs</Button>
          </div>
        )}
      </Show>
      <Show when={elsewhere()}>
        {(selection) => (
          <div class="editor-notice">
            <p>
              You are{' '}
              {filename() ? (
                <>
                  still in <b>{filename()}</b>
                </>
              ) : (
                'in a new patch'
              )}
              .
            </p>
            <Button onClick={() => settle(() => client.following.follow())}>
              <span class="clipped">{describeFollowing(selection(), filename())}</span>
            </Button>
          </div>
        )}
      </Show>
    </div>
  );
}
