import { listenToTake } from '../../../shared/engine/measure/listen';
import { buildPatch } from '../../../shared/engine/measure/patch';
import { resolveListenTake } from '../../../shared/engine/measure/take';
import { renderApi } from '../../../shared/engine/workers/render-api';
import { compile } from '../../support/faust';
import { preamble } from './patches';

const render = { size: 1, run: async (task) => task(renderApi) };

/** The report of `listen` on some code. `file` is the samples of any input of that type. */
export async function listenToCode(code, take = {}, file = []) {
  const source = preamble + code;
  const settings = { values: {}, presets: [] };
  const patch = buildPatch({ filename: 'test.dsp', sha1: '' }, await compile(source), settings);
  const sounds = {
    file: async () => ({ sha1: 'a', sound: { sampleRate: 48_000, channels: file } }),
  };
  const prepared = await resolveListenTake(sounds, patch, take);
  const double = () => compile(source, { precision: 'double' });
  return (await listenToTake(render, prepared, {}, {}, double)).report;
}

export const kindsOf = (report) => report.issues.map(({ kind }) => kind);
