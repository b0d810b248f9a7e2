import { lazy, type Component } from 'solid-js';
import type { View } from '../../../shared/tools/fields';

interface ViewEntry {
  id: View;
  title: string;
  component: Component;
}

const part = (load: () => Promise<Component>) => lazy(async () => ({ default: await load() }));

export const Editor = part(async () => (await import('../editor/Editor')).Editor);

const graphs = () => import('../diagrams/GraphView');

/** The views beside the editor, in the order of their tabs. Each is loaded when first shown. */
export const views: readonly [ViewEntry, ...ViewEntry[]] = [
  {
    id: 'run',
    title: 'Run',
    component: part(async () => (await import('../controls/RunView')).RunView),
  },
  {
    id: 'svg',
    title: 'Diagram',
    component: part(async () => (await import('../diagrams/DiagramView')).DiagramView),
  },
  { id: 'signals', title: 'Signals', component: part(async () => (await graphs()).SignalsView) },
  { id: 'tasks', title: 'Tasks', component: part(async () => (await graphs()).TasksView) },
];

/** A view that has no tab shows as the first that has. */
export const shownView = (id: View) => views.find((view) => view.id === id) ?? views[0];
