import { workerData } from 'node:worker_threads';
import type { Endpoint } from 'comlink';
import { serve } from '../../shared/engine/workers/port';
import { compileApi } from '../../shared/engine/workers/compile-api';

serve(compileApi, workerData as Endpoint);
