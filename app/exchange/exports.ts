import { baseName, splitExtension } from '../../shared/contract/filenames';
import type { WavFormat } from '../../shared/engine/audio-files/wav';
import { readDescription } from '../../shared/engine/player/description';
import type { Take } from '../../shared/contract/tools/take';
import type { Call } from '../services/call';
import type { Context } from '../services/context';
import { prepareListen } from '../services/listening';
import { loadPatch, type Patch } from '../services/patch';
import { collectCredits } from './credits';
import { namesForDisk } from '../../shared/contract/disk-names';
import type { ZipContents } from './formats/zip';

const patchStem = ({ filename }: Patch) => splitExtension(baseName(filename))[0];

/** A patch's WebAssembly with its JSON, those of its effect, and the credits. */
export function packWasm(patch: Patch): { contents: ZipContents; warnings: string[] } {
  const { process, effect } = patch.program;
  const wanted = `${patchStem(patch)}.wasm`;
  const [stem] = splitExtension(namesForDisk([wanted]).get(wanted) ?? wanted);
  const contents: ZipContents = new Map();
  for (const [name, code] of [
    [stem, process],
    [`${stem}.effect`, effect],
  ] as const) {
    if (!code) continue;
    contents.set(`${name}.wasm`, code.wasm);
    contents.set(`${name}.json`, `${JSON.stringify(readDescription(code.wasm), null, 2)}\n`);
  }
  const { text, warnings } = collectCredits(patch.program);
  contents.set('licenses.txt', text);
  return { contents, warnings };
}

/** Plays a take as `listen` would, into a WAV. An effect gets the sound that the studio loops. */
export async function exportWav(app: Context, take: Take, format: WavFormat, call: Call) {
  const patch = await loadPatch(app, take, { signal: call.signal });
  const { input } = app.store.get().tab;
  const isFed = input.type === 'sound' && patch.program.process.description.inputs > 0;
  const asked: Take = isFed ? { ...take, input: { ...input, type: 'sound' } } : take;
  const { renderJob, warnings } = await prepareListen(app, patch, asked, call);
  const channels = Math.max(2, renderJob.plan.channels);
  const { wav, ...found } = await app.render.run(
    (worker) => worker.renderWav(renderJob, { channels, format }),
    { signal: call.signal },
  );
  return { wav, warnings: [...found.warnings, ...warnings] };
}
