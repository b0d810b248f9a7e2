import type { JobProgress } from '../../shared/contract/tools/jobs';
import type { Verdict } from '../../shared/contract/tools/report';
import type { LiveInput } from '../../shared/contract/tools/transport';

/** What belongs to this tab alone. It is neither stored nor undone, but it raises the version. */
export interface TabState {
  kind: 'visible' | 'headless';
  audio: 'on' | 'off';
  input: LiveInput;
  /** The sha1 of a patch that hung last time, and so is not compiled until someone asks. */
  heldBack: string | null;
  /** The latest, which may be of an earlier version while the next is due. */
  verdict: Verdict | null;
  /** The running job, or else the last. */
  job: JobProgress | null;
}

export const initialTabState: TabState = {
  kind: 'visible',
  audio: 'off',
  input: { type: 'silence' },
  heldBack: null,
  verdict: null,
  job: null,
};
