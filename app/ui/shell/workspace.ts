import { createMemo, type Accessor } from 'solid-js';
import type { Workspace } from '../../workspace/state';
import { useStudio, watch } from '../studio';

/** The workspace as a signal that ignores changes to the tab's own state. */
export function useWorkspace(): Accessor<Workspace> {
  const state = watch(useStudio().store);
  const workspace = createMemo(() => state().workspace);
  return workspace;
}
