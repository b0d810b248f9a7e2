import { z } from 'zod';
import { Failure } from '../../../shared/contract/errors';
import { actor, filename, sessionOrder, view } from '../../../shared/contract/tools/fields';
import { orbitLayout } from '../../../shared/contract/tools/orbit';
import { currentText, type Bundle } from '../bundle';
import { toText, type Bytes } from '../../storage/disk';
import { wasKept } from '../../storage/format-1';
import { isLibrary } from '../../workspace/state';
import { namesForDisk } from '../../../shared/contract/disk-names';
import {
  damaged,
  distinct,
  readManifest,
  settingsSchema,
  writeManifest,
  type Format,
} from '../../../shared/contract/manifest';
import { openZip, packZip } from './zip';

/** The file that marks a zip as a workspace archive. */
export const archiveManifestName = 'famulus-workspace.json';

const version = z.object({
  text: z.string(),
  number: z
    .int()
    .min(1)
    .max(2 ** 31)
    .optional(),
  parent: z.int().min(1).nullable().optional(),
  kept: z.literal(true).optional(),
  origin: z.string().optional(),
  label: z.string(),
  compiles: z.boolean().nullable(),
  author: actor.optional(),
  createdAt: z.number().optional(),
  draft: z.string().optional(),
  usage: z.object({ score: z.number(), scoredAt: z.number(), usedAt: z.number() }).optional(),
});

const file = z
  .object({
    filename,
    versions: z.array(version),
    current: z.int().min(0),
    settings: settingsSchema.optional(),
    orbit: orbitLayout.optional(),
  })
  .refine(({ versions, current }) => current < versions.length, 'no such current version');

/** In version 1, patches imported a library's newest text that compiled, whichever was current. */
function upgradeFile(old: z.output<typeof file>): z.output<typeof file> {
  const { filename, current } = old;
  const versions = old.versions.map((one) =>
    wasKept(filename, one) ? { ...one, kept: true as const } : one,
  );
  const imported = isLibrary(filename) ? versions.findLastIndex(({ compiles }) => compiles) : 0;
  return { ...old, versions, current: Math.max(current, imported) };
}

const schema = z.object({
  files: z
    .array(file)
    .refine((files) => distinct(files.map((file) => file.filename)), 'a filename stands twice'),
  sounds: z
    .array(z.object({ name: z.string().min(1), entry: z.string() }))
    .refine(
      (sounds) =>
        distinct(sounds.map(({ name }) => name)) && distinct(sounds.map(({ entry }) => entry)),
      'a sound stands twice',
    ),
  projects: z
    .array(
      z.object({
        name: z.string().regex(/^[^/]+$/),
        includePaths: z.array(z.string()),
        origin: z.string().nullish(),
      }),
    )
    .refine((projects) => distinct(projects.map(({ name }) => name)), 'a project stands twice')
    .optional(),
  selected: z.string().nullable(),
  head: z.object({ view, order: sessionOrder, lastPatch: z.string().nullable() }).optional(),
});

const format: Format<typeof schema> = {
  type: 'famulus.workspace',
  version: 2,
  schema,
  upgrade: (content) => ({ ...content, files: content.files.map(upgradeFile) }),
};

/** The manifest holds every text. `current/` repeats the current ones for whoever unpacks it. */
export function writeArchive({ files, sounds, projects, selected, head }: Bundle): Promise<Bytes> {
  const entryNames = (folder: string, names: string[]) => {
    const renames = namesForDisk(names);
    return (name: string) => `${folder}/${renames.get(name) ?? name}`;
  };
  const soundEntry = entryNames(
    'sounds',
    sounds.map(({ name }) => name),
  );
  const textEntry = entryNames(
    'current',
    files.map((file) => file.filename),
  );
  const listed = sounds.map(({ name }) => ({ name, entry: soundEntry(name) }));
  return packZip(
    new Map<string, string | Bytes>([
      [
        archiveManifestName,
        writeManifest(format, { files, sounds: listed, projects, selected, head }),
      ],
      ...files.map((file) => [textEntry(file.filename), currentText(file)] as const),
      ...sounds.map(({ name, bytes }) => [soundEntry(name), bytes] as const),
    ]),
  );
}

/** Reads what `writeArchive` wrote. `name` is for messages. */
export async function readArchive(name: string, bytes: Bytes): Promise<Bundle> {
  const zip = await openZip(name, bytes);
  // An archive that was unpacked and zipped again has its folder in front.
  const found = [...zip].find(
    ([entry]) => entry === archiveManifestName || entry.endsWith(`/${archiveManifestName}`),
  );
  if (!found) {
    throw new Failure(
      'invalid_args',
      `${name} is no Famulus workspace: it has no ${archiveManifestName}.`,
      'Unpack it, and load the .dsp files or the saved folder in it.',
    );
  }
  const root = found[0].slice(0, -archiveManifestName.length);
  const manifest = readManifest(format, name, toText(await found[1]()));
  const sounds = [];
  for (const { name: soundName, entry } of manifest.sounds) {
    const read = zip.get(root + entry);
    if (!read) throw damaged(name, `the sound ${soundName.slice(0, 80)} is missing`);
    sounds.push({ name: soundName, bytes: await read() });
  }
  return { ...manifest, sounds };
}
