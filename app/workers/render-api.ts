import { drawingJobs } from './drawing-jobs';
import { listenJobs } from './listen-jobs';
import { liveJobs } from './live-jobs';
import { measureJobs } from './probe-jobs';
import { renderJobs } from './render-jobs';
import { searchJobs } from './search-jobs';

/** All that a render worker can be asked, a module for each kind of job. */
export const renderApi = {
  ...renderJobs,
  ...liveJobs,
  ...listenJobs,
  ...searchJobs,
  ...measureJobs,
  ...drawingJobs,
};

export type RenderApi = typeof renderApi;
