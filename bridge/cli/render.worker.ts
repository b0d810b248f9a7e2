import { workerData } from 'node:worker_threads';
import type { Endpoint } from 'comlink';
import { serve } from '../../shared/engine/workers/port';
import { renderApi } from '../../shared/engine/workers/render-api';

serve(renderApi, workerData as Endpoint);
