import { Failure } from '../../shared/contract/errors';
import { checkDecodedSize, readHeader } from '../../shared/engine/audio-files/formats';
import { readPcm } from '../../shared/engine/audio-files/pcm';
import { encodeWav } from '../../shared/engine/audio-files/wav';
import { describeProgram } from '../../shared/engine/player/assemble';
import { readDescription } from '../../shared/engine/player/description';
import { compileModule } from '../../shared/engine/player/math/inline';
import { preparePlayer } from '../../shared/engine/player/prepare';
import type { DspCode } from '../../shared/engine/player/program';
import type { Sound } from '../../shared/engine/player/soundfiles';
import { LiveEngine } from '../live/engine';
import type { LivePatch } from '../live/live';
import { liveRate } from '../live/protocol';
import { decodeInBrowser } from '../storage/decode';
import type { Bytes } from '../storage/disk';
import { patchFile, type ExportedPatch } from './format';

/** An exported patch, loaded into an engine of its own. */
export interface OpenedPatch {
  exported: ExportedPatch;
  patch: LivePatch;
  engine: LiveEngine;
  sounds: ReadonlyMap<string, Sound>;
}

async function fetchBytes(file: string): Promise<Bytes> {
  const response = await fetch(file).catch(() => null);
  if (response?.ok) return new Uint8Array(await response.arrayBuffer());
  throw new Failure(
    'not_found',
    `The app's file ${file} could not be loaded.`,
    'Check the connection, and that the whole folder was uploaded; then reload.',
  );
}

async function fetchCode(file: string): Promise<DspCode> {
  const wasm = await fetchBytes(file);
  return { wasm, module: await compileModule(wasm), description: readDescription(wasm) };
}

/** An app carries no decoders. It reads PCM itself, since browsers refuse or misread some. */
export async function decodeSound(name: string, bytes: Bytes): Promise<Sound> {
  const header = readHeader(name, bytes);
  if (header) checkDecodedSize(name, header, liveRate);
  if (typeof header?.encoding !== 'object') return decodeInBrowser(bytes, liveRate, name);
  const [channels = []] = readPcm(header, header.encoding, header.frames);
  if (header.sampleRate === liveRate) return { sampleRate: liveRate, channels };
  return decodeInBrowser(encodeWav(channels, header.sampleRate), liveRate, name);
}

const fetchSound = async ({ name, file }: ExportedPatch['sounds'][number]) =>
  [name, await decodeSound(name, await fetchBytes(file))] as const;

/** Fetches the patch and its sounds from the app's folder, and hands them to a new engine. */
export async function openPatch(): Promise<OpenedPatch> {
  if (!isSecureContext) {
    throw new Failure(
      'forbidden',
      'A browser runs this kind of audio only on a secure page.',
      'Open the app over https, or from localhost.',
    );
  }
  const json = new TextDecoder().decode(await fetchBytes(patchFile));
  const exported = JSON.parse(json) as ExportedPatch;
  const { title, precision, voices, values } = exported;
  const [process, effect, sounds] = await Promise.all([
    fetchCode(exported.process),
    exported.effect === null ? null : fetchCode(exported.effect),
    Promise.all(exported.sounds.map(fetchSound)),
  ]);

  const program = { key: title, precision, process, effect, uses: [] };
  const patch = { filename: title, sha1: '', ...describeProgram(program, voices) };
  // The patch never changes while it sounds, so nothing is gained by preparing it in a worker.
  const engine = new LiveEngine((...playing) => Promise.resolve(preparePlayer(...playing)));
  const byName = Promise.resolve(Object.fromEntries(sounds));
  const source = { key: title, program, voices, sounds: () => byName };
  engine.follow({ patch, source, stored: values });
  return { exported, patch, engine, sounds: new Map(sounds) };
}
