import { Failure } from '../../../shared/contract/errors';
import { ideLink, readLink, type RemoteCode } from '../../exchange/formats/links';
import { currentText } from '../../exchange/bundle';
import { ask } from '../kit/ask';
import { askName } from '../kit/askName';
import { showPane } from '../shell/layout';
import type { Studio } from '../studio';
import { fetchCode } from '../../exchange/fetch-code';
import { announce } from './imports';

/** The part of the page's query that is not about a patch. */
const pageFields = ['mcp', 'token', 'tab'];

const askToFetch = (url: URL) =>
  ask({
    title: `Fetch code from ${url.host}?`,
    body: () => (
      <>
        <p>This Faust IDE link holds no code, only its address:</p>
        <p class="mono address">{url.href.slice(0, 400)}</p>
        <p class="muted">That server will see your request. The patch opens without sound.</p>
      </>
    ),
    choices: ['Fetch'],
  });

/** The same link with its code inside, which `load` takes. Null if the person declines. */
async function withCodeInside(remote: RemoteCode): Promise<string | null> {
  const url = new URL(remote.url);
  if (!(await askToFetch(url))) return null;
  const [file] = remote.withCode(await fetchCode(url)).files;
  if (!file) return null;
  const asDeclared = -1;
  return ideLink(file.filename, currentText(file), file.settings?.voices ?? asDeclared);
}

/** Adds a link's patch. Nobody knows how loud that is, so whatever plays is stopped first. */
export async function openLink(studio: Studio, given: string): Promise<void> {
  const { run, live } = studio;
  const read = await readLink(given);
  const link = 'url' in read ? await withCodeInside(read) : given;
  if (link === null) return;
  const wasPlaying = live.audio.get() !== 'off';
  if (wasPlaying) await run('run_audio', { state: 'off' });
  announce(
    [await run('load', { link })],
    wasPlaying ? 'The sound is off until you press Play.' : '',
  );
  showPane('view');
}

/** Opens the link in the page's address and takes it out of there, so that a reload adds nothing. */
export async function openAddress(studio: Studio): Promise<void> {
  const link = location.href;
  const clean = () => {
    const page = new URL(link);
    const kept = [...page.searchParams].filter(([name]) => pageFields.includes(name));
    page.search = new URLSearchParams(kept).toString();
    page.hash = '';
    if (location.href === link) history.replaceState(null, '', page);
  };
  try {
    await openLink(studio, link);
    clean();
  } catch (thrown) {
    // A link from a later release stays, and opens after the update.
    if (Failure.from(thrown).code === 'contract_mismatch') void studio.offline.check();
    else clean();
    throw thrown;
  }
}

export const askForLink = (studio: Studio): Promise<void> =>
  askName({
    title: 'Open a Famulus or Faust IDE link',
    label: 'Link',
    value: '',
    verb: 'Open',
    submit: (link) => openLink(studio, link),
  });
