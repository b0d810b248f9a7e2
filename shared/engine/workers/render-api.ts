import { transfer } from 'comlink';
import { drawingJobs } from '../analysis/picture/drawing-jobs';
import { drawPair } from '../analysis/picture/picture';
import { decodeSound } from '../audio-files/decode';
import { compareJobs } from '../measure/compare';
import { listenJobs } from '../measure/listen-jobs';
import { measureJobs } from '../measure/measure-jobs';
import { renderJobs } from '../measure/render-jobs';
import { traceJobs } from '../measure/trace-jobs';
import type { PluginParts } from '../plugin/describe';
import { buildModel, refitModel } from '../remake/build-model';
import { findExcerpt } from '../remake/excerpt';
import { searchJobs } from '../search/search-jobs';
import { songJobs } from '../song/render/jobs';
import { liveJobs } from './live-jobs';

/** All that a render worker can be asked, a module for each kind of job. */
export const renderApi = {
  ...renderJobs,
  ...liveJobs,
  ...listenJobs,
  ...traceJobs,
  ...searchJobs,
  ...measureJobs,
  ...compareJobs,
  ...drawingJobs,
  ...songJobs,
  drawPair,
  findExcerpt,
  buildModel,
  refitModel,
  packPlugin: async (parts: PluginParts) => (await import('../plugin/pack')).packPlugin(parts),
  async decodeSound(name: string, bytes: Uint8Array, sampleRate?: number) {
    const sound = await decodeSound(name, bytes, sampleRate);
    return (
      sound &&
      transfer(
        sound,
        sound.channels.map(({ buffer }) => buffer),
      )
    );
  },
};

export type RenderApi = typeof renderApi;
