import { drawingJobs } from '../analysis/picture/drawing-jobs';
import { listenJobs } from '../measure/listen-jobs';
import { liveJobs } from './live-jobs';
import { measureJobs } from '../measure/probe-jobs';
import { renderJobs } from '../measure/render-jobs';
import { searchJobs } from '../search/search-jobs';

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
