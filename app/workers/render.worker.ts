import { serve } from './port';
import { renderJobs } from './render-jobs';

const api = {
  ...renderJobs,
};

export type RenderWorker = typeof api;

serve(api);
