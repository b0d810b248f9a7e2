import { createComponent, lazy, type Component } from 'solid-js';
import type { View } from '../../../shared/contract/tools/fields';
import { useStudio } from '../studio';

interface ViewEntry {
  id: View;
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
export const views: readonly [ViewEntry, ...ViewEntry[]] = [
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

/** The view with this id, or else the first. */
export const findView = (id: View) => views.find((view) => view.id === id) ?? views[0];
