import { lazy, type Component } from 'solid-js';
import type { View } from '../../../shared/tools/fields';

const found = import.meta.glob<Record<string, Component>>([
  '../controls/RunView.tsx',
  '../diagrams/{DiagramView,GraphView}.tsx',
]);

const part = (path: string, name: string) =>
  lazy(async () => ({ default: (await found[path]?.())?.[name] ?? (() => null) }));

interface ViewEntry {
  id: View;
  title: string;
  component: Component;
}

export const Editor = lazy(async () => ({ default: (await import('../editor/Editor')).Editor }));

/** The views beside the editor, in the order of their tabs. Each is loaded when first shown. */
export const views: readonly [ViewEntry, ...ViewEntry[]] = [
  { id: 'run', title: 'Run', component: part('../controls/RunView.tsx', 'RunView') },
  { id: 'svg', title: 'Diagram', component: part('../diagrams/DiagramView.tsx', 'DiagramView') },
  { id: 'signals', title: 'Signals', component: part('../diagrams/GraphView.tsx', 'SignalsView') },
  { id: 'tasks', title: 'Tasks', component: part('../diagrams/GraphView.tsx', 'TasksView') },
];

/** A view that has no tab shows as the first that has. */
export const shownView = (id: View) => views.find((view) => view.id === id) ?? views[0];
