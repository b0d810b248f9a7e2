import { z } from 'zod';
import { Failure } from '../../contract/errors';
import { baseName, splitExtension } from '../../contract/filenames';
import { readManifest, writeManifest } from '../../contract/manifest';
import type { Params } from '../../contract/tools/fields';
import { readHeader } from '../audio-files/formats';
import type { Source } from '../compiler/service';
import { describePatchProblems, type Patch } from '../measure/patch';
import { loadSoundfiles, startingValues, type SoundSource } from '../measure/take';
import { asPlayed } from '../player/assemble';
import { defaultSampleRate, planTake } from '../player/plan';
import type { RenderService } from '../workers/render-service';
import { gatherFaustFiles } from './faust-files';
import type { PackedPlugin } from './pack';

/** Its presence marks a folder as one that an export wrote, and so may write again. */
const manifestName = 'famulus-plugin.json';

const staysInside = (path: string) => !/(^|[/\\])(\.\.)?([/\\]|$)|:/.test(path);

const manifestFormat = {
  type: 'famulus.plugin',
  version: 1,
  schema: z.object({
    name: z.string(),
    /** What the export wrote. The next one removes those that it does not write again. */
    files: z.array(z.string().refine(staysInside)),
    /** The order of the host's parameters, which the next export of this plugin keeps. */
    parameters: z.array(z.string()),
  }),
};

/** The folder to write. Paths are within it, with `/`. */
export interface PluginFolder {
  /** As messages name it. */
  path: string;
  /** What is at its top, or null if it is a file. It fails with `not_found` if it is not there. */
  list(): Promise<{ name: string }[] | null>;
  read(path: string): Promise<Uint8Array>;
  write(path: string, bytes: Uint8Array): Promise<void>;
  remove(path: string): Promise<void>;
}

/** A patch to export, and where its sounds come from. */
export interface PluginExport {
  patch: Patch;
  source: Source;
  /** By default the name that the patch declares, or else its file's. */
  name?: string | undefined;
  /** Where its defaults come from: `live`, `default` or a preset's name, and then `params`. */
  preset: string;
  params?: Params | undefined;
  sounds: SoundSource;
  readSoundFile(name: string): Promise<Uint8Array>;
  render: RenderService;
  signal: AbortSignal;
}

/** The name that a patch declares, or else its file's. One that declares none is compiled as `dsp`. */
export function defaultTitle({ program, filename }: Patch): string {
  const { name } = program.process.description;
  return (name !== 'dsp' && name.trim()) || splitExtension(baseName(filename))[0].trim() || 'Patch';
}

async function readEarlierExport(folder: PluginFolder) {
  const entries = await folder.list().catch((thrown: unknown) => {
    if (Failure.from(thrown).code === 'not_found') return [];
    throw thrown;
  });
  const names = entries?.map(({ name }) => name);
  if (names?.every((name) => name === '.DS_Store' || name === '.git')) return null;
  if (!names?.includes(manifestName)) {
    throw new Failure(
      'conflict',
      `${folder.path} is ${names ? 'a folder with other files in it' : 'a file'}. Nothing was written.`,
      'Give a folder that is new, empty, or an earlier export of a plugin.',
    );
  }
  const json = new TextDecoder().decode(await folder.read(manifestName));
  return readManifest(manifestFormat, `${folder.path}/${manifestName}`, json);
}

/** Each sound's file, and its samples at the file's own rate. */
async function loadSounds({ patch, sounds: source, ...request }: PluginExport) {
  const files = new Map<string, Uint8Array>();
  const named: SoundSource['named'] = async (name, usualRate) => {
    const bytes = await request.readSoundFile(name);
    files.set(name, bytes);
    return source.named(name, readHeader(name, bytes)?.sampleRate ?? usualRate);
  };
  const program = asPlayed(patch.program, patch.voices);
  const { sounds, key } = await loadSoundfiles({ ...source, named }, program, defaultSampleRate);
  return { sounds, soundsKey: key, files };
}

/** Writes a plugin's source folder. Whatever is wrong with the patch is found before any of that. */
export async function exportPluginSource(
  request: PluginExport,
  folder: PluginFolder,
): Promise<Omit<PackedPlugin, 'files'> & { files: string[] }> {
  const { patch, source, signal } = request;
  const { program, voices, presets } = patch;
  const name = (request.name ?? defaultTitle(patch)).replace(/\p{Cc}+/gu, ' ').trim() || 'Patch';
  const context = { values: startingValues(patch, request.preset), voices, durationMs: 1 };
  const planned = planTake(program, { paramSetup: request.params }, context);
  const earlier = await readEarlierExport(folder);
  const { files: soundFiles, ...sounds } = await loadSounds(request);
  const earlierParameters = earlier?.name === name ? earlier.parameters : [];
  const { values } = planned.plan;
  const parts = { name, program, voices, presets, values, ...sounds, earlierParameters };
  const packed = await request.render.run((worker) => worker.packPlugin(parts), { signal });

  const contents = new Map([
    ...Object.entries(packed.files),
    ...gatherFaustFiles(source, program, soundFiles),
  ]);
  const write = (path: string, content: string | Uint8Array) =>
    folder.write(path, typeof content === 'string' ? new TextEncoder().encode(content) : content);
  const files = [...contents.keys()].sort();
  for (const path of earlier?.files ?? []) if (!contents.has(path)) await folder.remove(path);
  // With the manifest first, an export that is cut off can be run again.
  const manifest = { name, files, parameters: packed.spec.parameters };
  await write(manifestName, `${writeManifest(manifestFormat, manifest, 2)}\n`);
  for (const [path, content] of contents) await write(path, content);

  const clamped = planned.warnings.filter((warning) => warning.startsWith('Values were clamped'));
  const warnings = [...describePatchProblems(patch), ...clamped, ...packed.warnings];
  return { ...packed, files: [...files, manifestName], warnings };
}
