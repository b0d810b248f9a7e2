import './no-eval';
import type { JSX } from 'solid-js';
import { render } from 'solid-js/web';
import { Failure } from '../shared/contract/errors';
import { Activity } from './services/activity';
import type { Context } from './services/context';
import { followPatch } from './services/current-patch';
import { followLive } from './services/follow-live';
import { markHangs } from './services/hang-guard';
import { JobSlot } from './services/jobs';
import { keepDisplacedDrafts } from './services/keep-drafts';
import { CommandMemory } from './services/command-memory';
import { asPerson, createRun } from './commands/run';
import { BridgeClient } from './bridge-client/client';
import { Verdicts } from './services/verdicts';
import { LiveEngine } from './live/engine';
import { Offline } from './offline/offline';
import { decodeInBrowser } from './storage/decode';
import { hangMark } from './storage/hang-mark';
import { openProgramCache } from './storage/last-program';
import { openStorage } from './storage/open';
import { openOpfs } from './storage/opfs';
import { openPreferences } from './storage/preferences';
import { shareWriterLock } from './storage/writer-lock';
import { SoundStore, type Decode } from './storage/sounds';
import { loadPreferences } from './ui/kit/preference';
import { shareBase } from './ui/sharing/share-base';
import { addWelcomePatch } from './ui/shell/first-visit';
import { CannotStart, Elsewhere } from './ui/shell/StartPages';
import { Shell } from './ui/shell/Shell';
import { Editor } from './ui/shell/views';
import { StudioContext, type Studio } from './ui/studio';
import { createCompileService } from '../shared/engine/workers/compile-service';
import { searchWorkersOn } from '../shared/engine/workers/search-workers';
import { browserHost } from './workers/browser-host';
import { createLibraryService } from './workers/library-service';
import { createLayout } from './workers/layout-service';
import { createRenderService } from '../shared/engine/workers/render-service';

let unmount: (() => void) | undefined;
function show(page: () => JSX.Element): void {
  unmount?.();
  unmount = render(page, document.body);
}

/** A built script's address holds a hash of the whole app. The development server's does not. */
const build = import.meta.env.DEV ? String(Date.now()) : import.meta.url;
const compiler = createCompileService(browserHost, { store: openProgramCache(build) });
const library = createLibraryService();
const renderService = createRenderService(browserHost);
const decode: Decode = async (bytes, sampleRate, name) =>
  (await renderService.run((worker) => worker.decodeSound(name, bytes, sampleRate))) ??
  decodeInBrowser(bytes, sampleRate, name);
const layout = createLayout();
/** The live sound has workers of its own, so that a swap never waits for a long render. */
const liveWorkers = createRenderService(browserHost);
const link = new BridgeClient(new URL(location.href));
link.subscribe(({ status }) => (document.documentElement.dataset.link = status));
const offline = new Offline(link);
const closing = new AbortController();
addEventListener('pagehide', () => closing.abort());

/** Runs the app for as long as this tab has the workspace. */
async function sit(): Promise<() => Promise<void>> {
  const tenure = new AbortController();
  const { soundFiles, close, notify, ...stored } = await openStorage(await openOpfs());
  const preferences = openPreferences();
  if (link.get().kind === 'visible') await addWelcomePatch(stored);
  stored.store.setTab({ heldBack: hangMark.get() });
  const verdicts = new Verdicts();
  const app: Context = {
    ...stored,
    sounds: new SoundStore(soundFiles, decode),
    compiler,
    library,
    render: renderService,
    startWorkers: searchWorkersOn(browserHost),
    layout,
    live: new LiveEngine((...patch) => liveWorkers.run((worker) => worker.prepareLive(...patch))),
    patch: followPatch({ ...stored, compiler }, tenure.signal),
    verdicts,
    jobs: new JobSlot(stored.store, tenure.signal),
    renderFolder: link.renderFolder,
    activity: new Activity(stored.store),
    formats: () => import('./exchange/formats'),
    shareBase: () => shareBase() || location.href,
    memory: new CommandMemory(),
  };
  followLive(app, tenure.signal);
  markHangs(app, hangMark, AbortSignal.any([tenure.signal, closing.signal]));
  const run = createRun(app);
  // A crash may have parted a draft from its session. On a full disk the next start tries again.
  await keepDisplacedDrafts(app).catch(() => undefined);

  loadPreferences(await preferences);
  offline.follow(app, tenure.signal);
  app.store.setTab({ kind: link.get().kind });
  verdicts.follow(app, link, tenure.signal);
  const isSettled = () => !app.jobs.running && !verdicts.get().due;
  link.serve({ run, store: app.store, notify, isSettled }, tenure.signal);

  const studio: Studio = { ...app, bridge: link, offline, run: asPerson(run) };
  show(() => (
    <StudioContext.Provider value={studio}>
      <Shell />
    </StudioContext.Provider>
  ));

  return async () => {
    unmount?.();
    await close();
    tenure.abort();
  };
}

async function start(): Promise<void> {
  if (!isSecureContext) {
    const message =
      'Browsers let a page store work and make sound only over https or on localhost.';
    throw new Failure('forbidden', message, 'Open this address with https://.');
  }
  // The editor's script loads while the workspace is read. If it fails, the shell says so.
  Editor.preload().catch(() => undefined);
  await shareWriterLock({
    start: sit,
    wait: (reclaim) => show(() => <Elsewhere reclaim={reclaim} />),
  });
}

start().catch((thrown: unknown) => show(() => <CannotStart failure={Failure.from(thrown)} />));
