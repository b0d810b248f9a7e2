import { createComponent, lazy, type Component } from 'solid-js';
import { activeSong } from '../../workspace/sessions';
import type { Workspace } from '../../workspace/state';
import { useStudio } from '../studio';
import type { ShownView } from './shown-view';

interface ViewEntry {
  id: ShownView;
  title: string;
  component: Component;
}

const lazyComponent = (load: () => Promise<Component>) =>
  lazy(async () => ({ default: await load() }));

/** For a component that keeps the render workers busy: a headless tab leaves it out. */
function lazyUnlessHeadless(load: () => Promise<Component>): Component {
  const loaded = lazyComponent(load);
  return () => useStudio().bridge.get().kind !== 'headless' && createComponent(loaded, {});
}

/** The editor, whose script loads apart from the shell. */
export const Editor = lazy(async () => ({ default: (await import('../editor/Editor')).Editor }));

export const VerdictStrip = lazyUnlessHeadless(
  async () => (await import('../listen/VerdictStrip')).VerdictStrip,
);

const graphs = () => import('../diagrams/GraphView');

/** The views beside the editor, in the order of their tabs. Each is loaded when first shown. */
const views: readonly [ViewEntry, ...ViewEntry[]] = [
  {
    id: 'dsp',
    title: 'Listen',
    component: lazyUnlessHeadless(async () => (await import('../listen/ListenView')).ListenView),
  },
  {
    id: 'run',
    title: 'Run',
    component: lazyComponent(async () => (await import('../controls/RunView')).RunView),
  },
  {
    id: 'svg',
    title: 'Diagram',
    component: lazyComponent(async () => (await import('../diagrams/DiagramView')).DiagramView),
  },
  {
    id: 'signals',
    title: 'Signals',
    component: lazyComponent(async () => (await graphs()).SignalsView),
  },
  { id: 'tasks', title: 'Tasks', component: lazyComponent(async () => (await graphs()).TasksView) },
];

const songView: ViewEntry = {
  id: 'song',
  title: 'Song',
  component: lazyUnlessHeadless(async () => (await import('../song/SongView')).SongView),
};
const withSong = [songView, ...views];

/** The views that there are for a workspace. */
export const listViews = (workspace: Workspace) => (activeSong(workspace) ? withSong : views);

/** The view with this id, or else the first of the patch. */
export const findView = (id: ShownView) => withSong.find((view) => view.id === id) ?? views[0];
