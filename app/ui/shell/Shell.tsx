import { onCleanup, Show } from 'solid-js';
import { isSongName } from '../../../shared/contract/project-files';
import '../kit/theme';
import { ComputerKeys } from '../controls/ComputerKeys';
import { rememberInput } from '../controls/remember-input';
import { offerActions } from '../kit/actions';
import { Dialogs } from '../kit/Dialog';
import { keepFocus } from '../kit/focus';
import { handleShortcut } from '../kit/keys';
import { preference } from '../kit/preference';
import { Tabs } from '../kit/Tabs';
import { Toaster } from '../kit/Toaster';
import { listenForImports } from '../sharing/import-events';
import { OfflineStatus } from '../sharing/OfflineStatus';
import { useStudio } from '../studio';
import { createShellActions } from './actions';
import { DropZone } from './DropZone';
import { Feed } from './Feed';
import { Guarded } from './Guarded';
import { Header } from './Header';
import { isNarrow, isSideways, pane, railShown, setPane, viewAlone, type Pane } from './layout';
import { Notices } from './Notices';
import { Rail } from './rail/Rail';
import { followSongInUse, keepViewAcrossRoles, useView } from './shown-view';
import { Splitter } from './Splitter';
import { ViewPane } from './ViewPane';
import { Editor, findView, VerdictStrip } from './views';
import { useWorkspace } from './workspace';
import './shell.css';
import './narrow.css';

/** A pane's size, as its splitter takes it. */
function createSize(name: string, usual: number, min: number, max: number) {
  const [value, onChange] = preference(name, usual);
  return () => ({ value: Math.min(max, Math.max(min, value())), onChange, usual, min, max });
}

/** The whole studio: its panes side by side, or as tabs in a narrow window. */
export function Shell() {
  const workspace = useWorkspace();
  const shownView = useView().shown;
  keepViewAcrossRoles();
  followSongInUse();
  rememberInput();
  const actions = createShellActions();
  offerActions(actions.all);
  listenForImports(useStudio());
  const mounted = new AbortController();
  onCleanup(() => mounted.abort());
  addEventListener('keydown', handleShortcut, { signal: mounted.signal });
  keepFocus(mounted.signal);

  const rail = createSize('railWidth', 208, 160, 400);
  const patchView = createSize('viewPercent', 40, 25, 65);
  const songView = createSize('songViewPercent', 60, 25, 75);
  const view = () => (shownView() === 'song' ? songView() : patchView());
  const feed = createSize('feedHeight', 148, 36, 480);
  const shows = (...panes: Pane[]) =>
    isNarrow() ? panes.includes(pane()) : !viewAlone() || panes.includes('view');
  const showsRail = () => shows('files') && (isNarrow() || railShown());
  const tabs = (): { id: Pane; title: string }[] => [
    { id: 'files', title: 'Files' },
    { id: 'code', title: 'Code' },
    { id: 'view', title: findView(shownView()).title },
    { id: 'activity', title: 'Activity' },
  ];

  return (
    <div
      class="shell"
      classList={{ narrow: isNarrow(), sideways: isSideways(), 'view-alone': viewAlone() }}
      style={{
        '--rail-width': `${railShown() ? rail().value : 0}px`,
        '--view-width': `${view().value}%`,
        '--feed-height': `${feed().value}px`,
      }}
    >
      <Header actions={actions.named()} />
      <Notices />
      <main class="panes">
        <div class="pane rail-pane" hidden={!showsRail()} onFocusIn={() => setPane('files')}>
          <Guarded name="The list of files">
            <Rail actions={actions.named()} />
          </Guarded>
        </div>
        <Show when={railShown()}>
          <Splitter label="Width of the files" pane="left" {...rail()} />
        </Show>
        <div class="pane code-pane" hidden={!shows('code', 'activity')}>
          <section
            class="pane-body"
            aria-label="Code"
            hidden={!shows('code')}
            onFocusIn={() => setPane('code')}
          >
            <Guarded name="The editor">
              <Editor>
                <OfflineStatus />
              </Editor>
            </Guarded>
          </section>
          <div
            class="verdict-pane"
            hidden={!shows('code') || isSongName(workspace().head.selected ?? '')}
          >
            <Guarded name="The verdict">
              <VerdictStrip />
            </Guarded>
          </div>
          <Splitter label="Height of the activity" pane="below" {...feed()} />
          <div class="pane feed-pane" hidden={!shows('activity')}>
            <Feed />
          </div>
        </div>
        <Splitter label="Width of the view" pane="right" inPercent {...view()} />
        <section
          class="pane view-pane"
          aria-label="View"
          hidden={!shows('view')}
          onFocusIn={() => setPane('view')}
        >
          <ViewPane alone={actions.named().viewAlone} />
        </section>
      </main>
      <Show when={isNarrow()}>
        <nav class="pane-bar" aria-label="Panes">
          <Tabs label="Panes" class="pane-tabs" items={tabs()} value={pane()} onChange={setPane} />
        </nav>
      </Show>
      <ComputerKeys />
      <DropZone />
      <Dialogs />
      <Toaster />
    </div>
  );
}
