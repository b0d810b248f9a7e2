import ExternalLink from 'lucide-solid/icons/external-link';
import { createResource, createSignal, For } from 'solid-js';
import { Failure } from '../../../shared/contract/errors';
import { isSongName } from '../../../shared/contract/project-files';
import { activeSong } from '../../workspace/sessions';
import { Button } from '../kit/Button';
import { copy } from '../kit/copy';
import { Dialog, openDialog } from '../kit/Dialog';
import { Problem } from '../kit/Problem';
import { attempt } from '../kit/toasts';
import { useStudio, type Studio } from '../studio';
import { DraftNotice, findDrafts } from './drafts';
import { setShareBase, shareBase } from './share-base';

/** Web servers commonly refuse a longer query. */
const longestIdeLink = 8_000;

async function makeLinks(studio: Studio) {
  const song = studio.store.workspace.head.selected ?? '';
  if (isSongName(song)) {
    const { url, notes } = await studio.run('get_share_link', { filename: song });
    return {
      filename: song,
      url,
      notes,
      ideUrl: '',
      ideNotes: [],
      drafts: await findDrafts(studio, activeSong),
    };
  }
  const { session, url: ideUrl, uses } = await studio.run('get_ide_link', {});
  const { url, notes } = await studio.run('get_share_link', session);
  const ideNotes = [
    uses.length > 0 && `You must add ${uses.join(', ')} there yourself.`,
    ideUrl.length > longestIdeLink && 'If its server refuses so much code, export the source.',
  ].filter((note) => typeof note === 'string');
  return {
    filename: session.filename,
    url,
    notes,
    ideUrl,
    ideNotes,
    drafts: await findDrafts(studio),
  };
}

/** `example.org/famulus` as an address that a link can start with; null if it is none. */
function asBase(typed: string): string | null {
  const text = typed.includes('://') ? typed : `https://${typed}`;
  if (!/^https?:\/\/\S+$/.test(text) || !URL.canParse(text)) return null;
  const { origin, pathname } = new URL(text);
  return origin + pathname;
}

function BaseField() {
  const [isWrong, setWrong] = createSignal(false);
  const onChange = (typed: string) => {
    const base = typed && asBase(typed);
    setWrong(base === null);
    if (base !== null) setShareBase(base);
  };
  return (
    <section>
      <label class="heading" for="share-base">
        Links start with
      </label>
      <input
        id="share-base"
        inputmode="url"
        value={shareBase()}
        placeholder={location.origin + location.pathname}
        aria-invalid={isWrong()}
        aria-describedby="share-base-note"
        autocomplete="off"
        spellcheck={false}
        onChange={(event) => onChange(event.currentTarget.value.trim())}
      />
      <p id="share-base-note" class={isWrong() ? 'problem' : 'muted'} aria-live="polite">
        {isWrong()
          ? 'That is no web address. Give one like https://example.org/famulus/'
          : 'With the address of a hosted Famulus, anyone can open your links.'}
      </p>
    </section>
  );
}

function Share(props: { onClose: () => void }) {
  const studio = useStudio();
  const [made, { refetch }] = createResource(
    () => ({ base: shareBase() }),
    () => makeLinks(studio).catch((thrown: unknown) => Failure.from(thrown)),
    { initialValue: undefined },
  );
  const failure = () => (made.latest instanceof Failure ? made.latest : undefined);
  const links = () => (made.latest instanceof Failure ? undefined : made.latest);
  // A click straight from the base's field must not copy the link from before.
  const copyLink = async () => copy((await makeLinks(studio)).url);

  return (
    <Dialog title={`Share ${links()?.filename ?? ''}`} class="sharing" onClose={props.onClose}>
      <section>
        <div class="field-row">
          <input
            class="mono"
            aria-label="Link"
            readonly
            value={links()?.url ?? ''}
            placeholder={failure() ? '' : 'Making the link…'}
            onFocus={(event) => event.currentTarget.select()}
          />
          <Button primary autofocus onClick={() => void attempt(copyLink())}>
            Copy link
          </Button>
        </div>
        <p class="muted">
          The link holds the code, libraries, values and voices. No server sees them.
        </p>
        <Problem failure={failure()} />
        <DraftNotice drafts={links()?.drafts ?? []} what="link" onCommit={refetch} />
        <For each={links()?.notes}>{(note) => <p class="caution">{note}</p>}</For>
      </section>
      <BaseField />
      <section hidden={links()?.ideUrl === ''}>
        <h3 class="heading">Faust IDE</h3>
        <p class="muted">
          It exports to boards, phones and other languages. Its server gets the code.{' '}
          {links()?.ideNotes.join(' ')}
        </p>
        <a class="button" href={links()?.ideUrl} target="_blank" rel="noreferrer">
          Open in Faust IDE <ExternalLink />
        </a>
      </section>
    </Dialog>
  );
}

export const showShare = (): Promise<void> => openDialog((close) => <Share onClose={close} />);
