import { baseName, splitExtension } from '../../shared/contract/filenames';
import type { Reply } from '../../shared/contract/tools';
import type { exportTools } from '../../shared/contract/tools/exports';
import { readDescription } from '../../shared/engine/player/description';
import type { Call } from '../services/call';
import type { Context, Handlers } from '../services/context';
import { storeGestures } from '../services/live-values';
import { loadPatch, type Patch } from '../services/patch';
import { collectCredits } from '../exchange/credits';
import { requireFiles, requireFree } from '../exchange/disk';
import { packWebApp, type ZipContents } from '../exchange/web-app/pack';

const patchStem = ({ filename }: Patch) => splitExtension(baseName(filename))[0];

/** A patch that declares no name is compiled as `dsp`. */
function defaultTitle(patch: Patch): string {
  const { name } = patch.program.process.description;
  return (name !== 'dsp' && name.trim()) || patchStem(patch).trim() || 'Patch';
}

async function writeZip(
  app: Context,
  call: Call,
  { path, sha1 }: { path: string; sha1: string },
  { contents, warnings }: { contents: ZipContents; warnings: string[] },
): Promise<Reply<'export_web_app'>> {
  const entries = [...contents].map(
    ([name, content]) =>
      [name, typeof content === 'string' ? new TextEncoder().encode(content) : content] as const,
  );
  await requireFiles(call).write(path, await (await app.formats()).packZip(new Map(entries)));
  return { path, sha1, files: [...contents.keys()], warnings };
}

export const exportHandlers: Handlers<typeof exportTools> = {
  async export_web_app({ path, title, ...query }, call, app) {
    await requireFree(requireFiles(call), path);
    await storeGestures(app, { drags: false });
    const patch = await loadPatch(app, query, { signal: call.signal });
    const packed = await packWebApp(app, patch, title ?? defaultTitle(patch));
    return writeZip(app, call, { path, sha1: patch.sha1 }, packed);
  },

  async export_wasm({ path, precision, ...query }, call, app) {
    await requireFree(requireFiles(call), path);
    const patch = await loadPatch(app, query, { signal: call.signal, precision });
    const { process, effect } = patch.program;
    const wanted = `${patchStem(patch)}.wasm`;
    const [stem] = splitExtension(
      (await app.formats()).namesForDisk([wanted]).get(wanted) ?? wanted,
    );
    const contents: ZipContents = new Map();
    for (const [name, code] of [
      [stem, process],
      [`${stem}.effect`, effect],
    ] as const) {
      if (!code) continue;
      contents.set(`${name}.wasm`, code.wasm);
      contents.set(`${name}.json`, `${JSON.stringify(readDescription(code.wasm), null, 2)}\n`);
    }
    const { warnings } = collectCredits(patch.program);
    return writeZip(app, call, { path, sha1: patch.sha1 }, { contents, warnings });
  },
};
