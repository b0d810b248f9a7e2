import { LRUCache } from 'lru-cache';
import { TaskQueue } from '../../shared/contract/queue';
import type { Version, Workspace } from '../workspace/state';
import { ReportCache } from './report-cache';

/** What the commands remember from one call to the next, and can afford to forget. */
export class CommandMemory {
  /** Edits of text take turns, by filename. */
  readonly textEdits = new TaskQueue();
  /** Loads take turns, so that two cannot both find the same name free. */
  readonly loads = new TaskQueue();
  /** Saves take turns, by folder. */
  readonly saves = new TaskQueue();
  readonly reports = new ReportCache();

  /**
   * The list that previous and next are stepping through. Each step raises a usage score, which
   * would otherwise reorder the list under way.
   */
  sessionCursor: { list: Version[]; at: number; over: Workspace['versions'] } | null = null;

  /** Code that was refused and not stored, by sha1, so that `get_errors` still knows it. */
  readonly refused = new LRUCache<string, { filename: string; code: string }>({ max: 20 });
}
