// Links and exports hold committed texts, so the person is told of typing that they would leave out.
import { createSignal, Show } from 'solid-js';
import { Failure } from '../../../shared/contract/errors';
import { sayList } from '../../../shared/contract/wording';
import { findDependencies } from '../../../shared/engine/compiler/dependencies';
import { readSource } from '../../services/source';
import { activePatch, currentVersion } from '../../workspace/sessions';
import type { Draft } from '../../workspace/state';
import { ask } from '../kit/ask';
import { Button } from '../kit/Button';
import { Problem } from '../kit/Problem';
import { useStudio, type Studio } from '../studio';

/** The drafts of the files that the active patch, or another file, reads; and last its own. */
export async function findDrafts(studio: Studio, findFile = activePatch): Promise<Draft[]> {
  const { store, texts, drafts } = studio;
  const patch = findFile(store.workspace);
  if (!patch || drafts.get().size === 0) return [];
  const source = await readSource(studio, patch.filename, await texts.get(patch.sha1));
  return [...findDependencies(source).files.toReversed(), patch.filename].flatMap((filename) => {
    const version = currentVersion(store.workspace, filename);
    const text = version && drafts.textOf(version);
    return version && text !== undefined ? { filename, sha1: version.sha1, text } : [];
  });
}

async function commitDrafts(studio: Studio, drafts: Draft[]): Promise<void> {
  for (const { filename, sha1 } of drafts) {
    if ((await studio.run('commit_draft', { filename, sha1, isCurrent: true })).persisted) continue;
    const message = `The draft of ${filename} does not compile.`;
    throw new Failure('compile_error', message, 'Mend it, or go on without it.');
  }
}

const sayLeftOut = (drafts: Draft[], what: string) =>
  `Your draft of ${sayList(
    drafts.map(({ filename }) => filename),
    3,
  )} is not in the ${what}.`;

/** In a dialog: says which drafts are left out of a link or an export, and offers to commit them. */
export function DraftNotice(props: { drafts: Draft[]; what: string; onCommit: () => unknown }) {
  const studio = useStudio();
  const [failure, setFailure] = createSignal<Failure>();
  const commit = async () => {
    await commitDrafts(studio, props.drafts).catch((thrown: unknown) =>
      setFailure(Failure.from(thrown)),
    );
    props.onCommit();
  };
  return (
    <Show when={props.drafts.length > 0}>
      <p class="caution with-button">
        {sayLeftOut(props.drafts, props.what)}
        <Button onClick={() => void commit()}>Commit it</Button>
      </p>
      <Problem failure={failure()} />
    </Show>
  );
}

/** Makes an export ask first where it would leave a draft out. */
export const askingOfDrafts =
  (exporter: (studio: Studio) => Promise<void>, findFile = activePatch) =>
  async (studio: Studio): Promise<void> => {
    const drafts = await findDrafts(studio, findFile);
    if (drafts.length > 0) {
      const choice = await ask({
        title: 'Commit the draft first?',
        body: () => <p>{sayLeftOut(drafts, 'export unless you commit it')}</p>,
        choices: ['Export without it', 'Commit and export'],
      });
      if (!choice) return;
      if (choice === 'Commit and export') await commitDrafts(studio, drafts);
    }
    await exporter(studio);
  };
