import { runtimeFile } from 'virtual:web-app-runtime';
import { Failure } from '../../../shared/contract/errors';
import { computeSha1 } from '../../../shared/engine/sha1';
import type { Params } from '../../../shared/contract/tools/fields';
import type { LiveInput } from '../../../shared/contract/tools/transport';
import { asPlayed } from '../../../shared/engine/player/assemble';
import { readHeader } from '../../../shared/engine/audio-files/formats';
import { encodeWav } from '../../../shared/engine/audio-files/wav';
import { listControls, listSoundNames } from '../../../shared/engine/player/controls';
import { clamp } from '../../../shared/engine/player/scale';
import { patchFile, type ExportedPatch, type Release } from '../../web-app/format';
import type { Context } from '../../services/context';
import { isStored } from '../../services/live-values';
import { findSound } from '../../services/media';
import type { Patch } from '../../services/patch';
import { collectCredits } from '../credits';
import type { Bytes } from '../../storage/disk';
import { openZip } from '../formats/zip';
import { pageFiles } from './page';

type AppFiles = Map<string, string | Bytes>;

/** The files that every exported app has, by name. They are built with the studio. */
async function fetchWebAppRuntime(): Promise<Map<string, Bytes>> {
  const response = await fetch(runtimeFile).catch(() => null);
  if (!response?.ok) {
    throw new Failure(
      'not_found',
      'The player that an exported app needs could not be loaded.',
      'Check that Famulus is still being served, reload the tab, and export again.',
    );
  }
  const readers = await openZip(runtimeFile, new Uint8Array(await response.arrayBuffer()));
  const files = new Map<string, Bytes>();
  for (const [name, read] of readers) files.set(name, await read());
  return files;
}

/** The studio's input if it can be exported; otherwise the test phrase, so that an effect sounds. */
function inputFor({ type, name, hz, levelDb }: LiveInput): ExportedPatch['input'] {
  if (type === 'sound' && name !== undefined) return { type, name, levelDb };
  const stays = type === 'sound' || type === 'file' || type === 'microphone' || type === 'silence';
  return stays ? { type: 'phrase' } : { type, hz, levelDb };
}

/** A sound's own name may be anything, so its file has a number. */
const soundFile = (name: string, index: number) =>
  `sounds/${index + 1}${/\.(wav|flac|mp3|ogg|opus|m4a)$/.exec(name.toLowerCase())?.[0] ?? ''}`;

function describe(patch: Patch, title: string, liveInput: LiveInput): ExportedPatch {
  const { voices } = patch;
  const program = asPlayed(patch.program, voices);
  const controls = listControls(program);
  const fitted = (params: Params, chosen = controls): Params =>
    Object.fromEntries(chosen.map((one) => [one.path, clamp(one, params[one.path] ?? one.init)]));
  const input: ExportedPatch['input'] =
    program.process.description.inputs > 0 ? inputFor(liveInput) : { type: 'silence' };
  const names = new Set([
    ...listSoundNames(program),
    ...(input.type === 'sound' ? [input.name] : []),
  ]);
  return {
    format: 'famulus-web-app',
    version: 1,
    title,
    precision: program.precision,
    voices,
    process: 'process.wasm',
    effect: program.effect && 'effect.wasm',
    values: fitted(patch.values),
    presets: patch.presets.map(({ name, params }) => ({
      name,
      params: fitted(params, controls.filter(isStored)),
    })),
    sounds: [...names].map((name, index) => ({ name, file: soundFile(name, index) })),
    input,
  };
}

async function describeRelease(contents: AppFiles): Promise<Release> {
  const hashes = await Promise.all([...contents.values()].map((content) => computeSha1(content)));
  const files = [...contents.keys()].filter((name) => name !== 'sw.js');
  return { id: await computeSha1(hashes.join()), files };
}

/** A sound as it is stored; as a WAV where neither the app nor a browser could decode that. */
async function packSound(app: Context, name: string) {
  const bytes = await app.sounds.bytes(findSound(app, name));
  const header = readHeader(name, bytes);
  if (header?.encoding !== 'adpcm' && header?.encoding !== 'ima4') return bytes;
  const { channels, sampleRate } = await app.sounds.decode(name, bytes, header.sampleRate);
  return encodeWav(channels, sampleRate);
}

/** Every file of a patch's own web app. Fails if a sound is missing. */
export async function packWebApp(
  app: Context,
  patch: Patch,
  title: string,
): Promise<{ contents: AppFiles; warnings: string[] }> {
  const exported = describe(patch, title, app.store.get().tab.input);
  const program = asPlayed(patch.program, patch.voices);
  const contents: AppFiles = new Map();
  for (const [name, content] of pageFiles(title)) contents.set(name, content);
  contents.set(patchFile, JSON.stringify(exported, null, 2));
  contents.set(exported.process, program.process.wasm);
  if (program.effect && exported.effect) contents.set(exported.effect, program.effect.wasm);
  for (const { name, file } of exported.sounds) {
    contents.set(file, await packSound(app, name));
  }

  const runtime = await fetchWebAppRuntime();
  const prefix = (name: string, text: string) =>
    contents.set(name, text + new TextDecoder().decode(runtime.get(name)));
  for (const [name, bytes] of runtime) contents.set(name, bytes);
  const { text, warnings } = collectCredits(program);
  prefix('licenses.txt', text);
  prefix('sw.js', `const release = ${JSON.stringify(await describeRelease(contents))};\n`);

  if (patch.program.effect && !program.effect) {
    warnings.push(
      'The patch is mono, so `effect` is left out. Give it 1 or more voices to keep it.',
    );
  }
  return { contents, warnings };
}
