import Plus from 'lucide-solid/icons/plus';
import { createMemo, createResource, createSignal, Show, type ParentProps } from 'solid-js';
import { currentVersion, versionsByFile, usageOf, versionsOf } from '../../../workspace/sessions';
import { isLibrary, type Workspace } from '../../../workspace/state';
import type { Action } from '../../kit/actions';
import { useStudio } from '../../studio';
import { ActionButton } from '../ActionButton';
import type { NamedActions } from '../actions';
import { createMatcher } from '../match';
import { useWorkspace } from '../workspace';
import { Examples } from './Examples';
import { FileRow } from './FileRow';
import { Paged } from './Paged';
import { SoundRow } from './SoundRow';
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
  const { texts } = useStudio();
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
  const sounds = () => [...workspace().sounds.keys()].filter(matches()).sort();
  const none = (words: string) => (searching() ? 'No match' : words);

  const fileRow = (filename: string) => (
    <FileRow
      filename={filename}
      workspace={workspace()}
      found={searching() ? labelled(filename) : undefined}
    />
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
      <div class="rail-lists">
        <Section title="Patches" add={props.actions.newPatch}>
          <Paged
            each={files().filter((name) => !isLibrary(name))}
            first={rowsAtFirst}
            keep={workspace().head.selected}
            none={none('None yet')}
          >
            {fileRow}
          </Paged>
        </Section>
        <Section title="Libraries" add={props.actions.newLibrary}>
          <Paged
            each={files().filter(isLibrary)}
            first={rowsAtFirst}
            keep={workspace().head.selected}
            none={none('None yet')}
          >
            {fileRow}
          </Paged>
        </Section>
        <Section title="Sounds" add={props.actions.addSounds}>
          <Paged each={sounds()} first={rowsAtFirst} none={none('Drop audio files here')}>
            {(name) => <SoundRow name={name} sound={workspace().sounds.get(name)} />}
          </Paged>
        </Section>
        <Section title="Examples">
          <Examples matches={matches()} searching={searching()} />
        </Section>
      </div>
    </nav>
  );
}
