import './no-eval';
import type { JSX } from 'solid-js';
import { render } from 'solid-js/web';
import { until } from '../shared/contract/cell';
import { Failure } from '../shared/contract/errors';
import { Activity } from './services/activity';
import type { Context } from './services/context';
import { type CurrentPatch, followPatch } from './services/current-patch';
import { followLive } from './services/follow-live';
import { markHangs } from './services/hang-guard';
import { JobSlot } from './services/jobs';
import { keepDisplacedDrafts } from './services/keep-drafts';
import { CommandMemory } from './services/command-memory';
import { asPerson, loadRun } from './commands';
import { BridgeClient } from './bridge-client/client';
import type { BridgeState } from './bridge-client/state';
import { Songs } from './services/songs/songs';
import { followSongs } from './services/songs/start';
import { Verdicts } from './services/verdicts';
import { LiveEngine } from './live/engine';
import { Offline } from './offline/offline';
import { hangMark } from './storage/hang-mark';
import { openProgramCache } from './storage/last-program';
import { openStorage } from './storage/open';
import { openOpfs } from './storage/opfs';
import { openPreferences } from './storage/preferences';
import { WriterLock } from './storage/writer-lock';
import { SoundStore, type Decode } from './storage/sounds';
import { CurrentWriter } from './tabs/current-writer';
import { followWriters, needsOwnBridge, resumeSound } from './tabs/follow-writers';
import { createLocalWriter, type Writer } from './tabs/writer';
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

let shown: { content: () => JSX.Element; unmount: () => void } | undefined;
function show(content: () => JSX.Element): void {
  if (shown?.content === content) return;
  shown?.unmount();
  shown = { content, unmount: render(content, document.body) };
}

/** A built script's address holds a hash of the whole app. The development server's does not. */
const build = import.meta.env.DEV ? String(Date.now()) : import.meta.url;
const compiler = createCompileService(browserHost, { store: openProgramCache(build) });
const library = createLibraryService();
const renderService = createRenderService(browserHost);
const decode: Decode = async (bytes, sampleRate, name) =>
  (await renderService.run((worker) => worker.decodeSound(name, bytes, sampleRate))) ??
  (await import('./storage/decode')).decodeInBrowser(bytes, sampleRate, name);
const layout = createLayout();
/** The live sound has workers of its own, so that a swap never waits for a long render. */
const liveWorkers = createRenderService(browserHost);
const page = new URL(location.href);
const bridge = new BridgeClient(page);
const offline = new Offline(bridge);
const lock = new WriterLock();
const preferencesLoaded = openPreferences().then(loadPreferences);
const closing = new AbortController();
addEventListener('pagehide', () => closing.abort());

let opened: { writer: CurrentWriter; studio: Studio } | undefined;

const StudioPage = () => (
  <StudioContext.Provider value={opened?.studio}>
    <Shell />
  </StudioContext.Provider>
);

/** Shows the studio, on this writer from now on. */
function showStudio(next: Writer): void {
  if (opened) {
    const old = opened.writer.get();
    opened.writer.set(next);
    if (next.isThisTab) void resumeSound(old, opened.studio.run);
  } else {
    const writer = new CurrentWriter(next, lock.takeOver);
    const own = { library, render: renderService, offline };
    opened = { writer, studio: { ...writer.createParts(), ...own, run: asPerson(writer.run) } };
    const showStatus = ({ status }: BridgeState) =>
      (document.documentElement.dataset.link = status);
    opened.studio.bridge.subscribe(showStatus);
    showStatus(opened.studio.bridge.get());
  }
  show(StudioPage);
}

const storedProgramMs = 60;

/** Opens the workspace in this tab. The result closes it, so that another tab can go on. */
async function write(): Promise<() => Promise<void>> {
  const lifetime = new AbortController();
  const { soundFiles, close, notify, ...stored } = await openStorage(await openOpfs());
  if (bridge.get().kind === 'visible') await addWelcomePatch(stored);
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
    patch: followPatch({ ...stored, compiler }, lifetime.signal),
    verdicts,
    jobs: new JobSlot(stored.store, lifetime.signal),
    songs: new Songs(),
    runScript: async (...script) => (await import('./workers/script-service')).runScript(...script),
    renderFolder: bridge.renderFolder,
    activity: new Activity(stored.store),
    shareBase: () => shareBase() || location.href,
    memory: new CommandMemory(),
  };
  followLive(app, lifetime.signal);
  markHangs(app, hangMark, AbortSignal.any([lifetime.signal, closing.signal]));
  const run = loadRun(app);
  // A crash may have parted a draft from its session. On a full disk the next start tries again.
  await keepDisplacedDrafts(app).catch(() => undefined);

  await preferencesLoaded;
  offline.follow(app, lifetime.signal);
  app.store.setTab({ kind: bridge.get().kind });
  verdicts.follow(app, bridge, lifetime.signal);
  followSongs(app, bridge, lifetime.signal);
  const isSettled = () => !app.jobs.running && !verdicts.get().due && app.songs.isSettled;
  bridge.serve({ run, store: app.store, notify, isSettled }, lifetime.signal);

  // A stored program is there within a few reads, each of which would wait behind the drawing.
  const isCompiled = ({ status }: CurrentPatch) => status !== 'compiling';
  if (!opened)
    await until(app.patch, isCompiled, AbortSignal.timeout(storedProgramMs)).catch(() => undefined);

  const leaving = new AbortController();
  const writer = createLocalWriter(app, { bridge, run, closed: leaving.signal });
  showStudio(writer);
  // Where this script fails to load, a second tab gets no answer and takes over.
  import('./tabs/serve-views').then(
    ({ serveViews }) => serveViews(writer, import.meta.url),
    console.error,
  );

  return async () => {
    leaving.abort();
    await close();
    lifetime.abort();
  };
}

/** Follows the tab that writes. A page that was just opened takes over from one that cannot serve it. */
function view(leave: AbortSignal): void {
  const onJoined = (writer: Writer) => {
    if (!opened && needsOwnBridge(page, bridge.get(), writer.state.bridge.get())) lock.takeOver();
    showStudio(writer);
    void offline.check();
  };
  const onSilence = () =>
    opened ? show(() => <Elsewhere reclaim={lock.takeOver} />) : lock.takeOver();
  followWriters({ build: import.meta.url, onJoined, onSilence }, leave).catch(console.error);
}

async function start(): Promise<void> {
  if (!isSecureContext) {
    const message =
      'Browsers let a page store work and make sound only over https or on localhost.';
    throw new Failure('forbidden', message, 'Open this address with https://.');
  }
  if (!('any' in AbortSignal && 'FileSystemWritableFileStream' in globalThis)) {
    const hint = 'Open Famulus in Chrome, Chromium or Edge, version 123 or later.';
    throw new Failure('forbidden', 'This browser is too old to store your work.', hint);
  }
  // The editor's script loads while the workspace is read. If it fails, the shell says so.
  Editor.preload().catch(() => undefined);
  await lock.share({ write, view });
}

start().catch((thrown: unknown) => show(() => <CannotStart failure={Failure.from(thrown)} />));
