import { z } from 'zod';
import { filename } from './tools/fields';
import { readManifest, settingsSchema, writeManifest } from './manifest';

/** Its presence marks a folder as one that `save` wrote, and so may write again. */
export const folderManifestName = 'famulus.json';

const format = {
  type: 'famulus.patch',
  version: 1,
  schema: z.object({
    /** The patch's or the song's file in the folder. Its libraries and sounds lie where it names them. */
    patch: filename,
    settings: settingsSchema,
    /** For a song, the settings of its patches, by their files. */
    patches: z.record(z.string(), settingsSchema).optional(),
    /** The files that were made from this source. Empty while its audio is still to come. */
    rendered: z.array(z.string()),
  }),
};

/** What `famulus.json` says of a saved folder. */
export type FolderManifest = z.output<typeof format.schema>;

export const writeFolderManifest = (manifest: FolderManifest): string =>
  `${writeManifest(format, manifest, 2)}\n`;

export const readFolderManifest = (path: string, json: string): FolderManifest =>
  readManifest(format, path, json);
