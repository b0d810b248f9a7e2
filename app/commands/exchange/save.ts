import { Failure } from '../../../shared/errors';
import { lastPartOf, splitExtension } from '../../../shared/filenames';
import type { Reply } from '../../../shared/tools';
import type { Take } from '../../../shared/tools/take';
import type { Source } from '../../faust/service';
import type { FolderManifest } from '../../storage/portable/saved-folder';
import { currentText, renamedParcel } from '../../workspace/parcel';
import { settingsOf } from '../../workspace/state';
import type { Call, Files } from '../call';
import type { Context, Formats } from '../context';
import { audition } from '../hear';
import { patchOf, patchSource, type Patch } from '../patch';
import { asFolder, nullOn, requireFiles } from './disk';
import { packPatch, packSounds } from './pack';

type Contents = Map<string, Uint8Array>;

const utf8 = (text: string) => new TextEncoder().encode(text);

/** What a file manager or git leaves in a folder that a person would call empty. */
const litter = /^(\.git.*|\.DS_Store|Thumbs\.db|desktop\.ini)$/;

/** The manifest of an earlier save; null for a new or empty folder. Any other folder is refused. */
async function earlierSave(
  disk: Files,
  formats: Formats,
  path: string,
): Promise<FolderManifest | null> {
  const entries = await disk.list(path).catch((thrown: unknown) => {
    if (Failure.from(thrown).code === 'not_found') return [];
    throw thrown;
  });
  if (entries?.every(({ name }) => litter.test(name))) return null;
  if (!entries?.some(({ name }) => name === formats.folderManifestName)) {
    throw new Failure(
      'conflict',
      `${path} is ${entries ? 'a folder with files that save did not write' : 'a file'}. Nothing was written.`,
      'Give a new folder, such as one inside it that is named after the patch.',
    );
  }
  const manifestPath = asFolder(path) + formats.folderManifestName;
  return formats.readFolderManifest(
    manifestPath,
    formats.decodeTextFile(await disk.read(manifestPath)),
  );
}

/** Plays the take, and gives the files that are made from it. */
async function rendition(
  app: Context,
  call: Call,
  patch: Patch,
  source: Source,
  take: Take & { stems?: boolean | undefined },
) {
  const { stems: wantsStems, ...asked } = take;
  const { performance, take: played, warnings } = await audition(app, patch, asked, call);
  const extras = { picture: true, wavChannels: Math.max(2, performance.plan.channels) };
  const { signal } = call;
  const [{ report, wav, picture }, diagrams, separate] = await Promise.all([
    app.render.run((worker) => worker.listen(performance, extras), { signal }),
    app.compiler
      .diagrams(source, { signal })
      .catch(nullOn('compile_error', 'timeout', 'too_large')),
    wantsStems ? app.render.run((worker) => worker.renderStems(performance), { signal }) : null,
  ]);
  const diagram = diagrams?.['process.svg'];
  const made = {
    '.wav': wav,
    '.png': picture,
    '.svg': diagram === undefined ? null : utf8(diagram),
    '.report.json': utf8(
      `${JSON.stringify({ ...report, sha1: patch.sha1, take: played }, null, 2)}\n`,
    ),
    ...Object.fromEntries(
      separate?.stems.map((stem, index) => [`.out${index + 1}.wav`, stem]) ?? [],
    ),
  };
  return { made, summary: report.summary, warnings };
}

export async function save(
  { path, ...take }: Take & { path: string; stems?: boolean | undefined },
  call: Call,
  app: Context,
): Promise<Reply<'save'>> {
  const [disk, formats, folder] = [requireFiles(call), await app.formats(), asFolder(path)];
  const { source, ...session } = await patchSource(app, take);
  const compiled = await app.compiler.compile(source, {
    signal: call.signal,
    precision: take.precision,
  });
  const { workspace } = app.store;
  const settings = settingsOf(workspace, session.filename);
  const warnings: string[] = [];

  const { parcel, soundNames } = packPatch(
    workspace,
    source,
    compiled.ok ? compiled.program : null,
  );
  const sounds = await packSounds(app, workspace, soundNames, warnings);
  const sourceNames = [
    ...parcel.files.map(({ filename }) => filename),
    ...sounds.map(({ name }) => name),
  ];
  const renames = formats.namesForDisk(sourceNames, [formats.folderManifestName]);
  const onDisk = renamedParcel({ ...parcel, sounds }, renames, renames);
  const sources: Contents = new Map([
    ...onDisk.files.map((file) => [file.filename, utf8(currentText(file))] as const),
    ...onDisk.sounds.map(({ name, bytes }) => [name, bytes] as const),
  ]);
  const patchName = onDisk.selected ?? session.filename;

  const write = async (contents: Contents) => {
    for (const [name, bytes] of contents) await disk.write(folder + name, bytes);
  };
  const writeManifest = (rendered: string[]) =>
    disk.write(
      folder + formats.folderManifestName,
      utf8(formats.writeFolderManifest({ patch: patchName, settings, rendered })),
    );
  const reply = (audio: Reply<'save'>['audio'], rendered: string[] = []) => ({
    sha1: session.sha1,
    files: [...sources.keys(), formats.folderManifestName, ...rendered].map(
      (name) => folder + name,
    ),
    audio,
    warnings,
  });

  return app.memory.saves.run(async () => {
    // The old audio goes first, so that the folder never holds audio of another source.
    for (const name of (await earlierSave(disk, formats, path))?.rendered ?? [])
      await disk.remove(folder + name);
    await writeManifest([]);
    await write(sources);
    try {
      if (!compiled.ok)
        throw new Failure('compile_error', compiled.errors, 'Mend it and save again.');
      const patch = patchOf(session, compiled.program, settings);
      const { made, summary, warnings: heard } = await rendition(app, call, patch, source, take);
      const [stem] = splitExtension(lastPartOf(patchName));
      const wanted = Object.entries(made).flatMap(([ending, bytes]) =>
        bytes ? [[stem + ending, bytes] as const] : [],
      );
      const free = formats.namesForDisk(
        wanted.map(([name]) => name),
        [...sources.keys()],
      );
      const rendered: Contents = new Map(
        wanted.map(([name, bytes]) => [free.get(name) ?? name, bytes]),
      );
      await writeManifest([...rendered.keys()]);
      await write(rendered);
      warnings.push(...heard);
      return { ...reply('written', [...rendered.keys()]), summary };
    } catch (thrown) {
      const { code, message, hint } = Failure.from(thrown);
      if (code === 'cancelled') throw thrown;
      warnings.push(`The source is saved, but it has no audio. ${message} ${hint}`);
      return reply('failed');
    }
  }, folder);
}
