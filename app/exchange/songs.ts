// Songs on their way in and out: with the patches that they play, and as MIDI files.
import { folderOf, splitExtension } from '../../shared/contract/filenames';
import { isSongName } from '../../shared/contract/project-files';
import { createResolver } from '../../shared/engine/compiler/resolve';
import { findReferences } from '../../shared/engine/compiler/syntax/references';
import type { Call } from '../services/call';
import type { Context } from '../services/context';
import { fetchExample, listExamples } from '../services/examples';
import { createSongResolver } from '../services/songs/names';
import { readSource } from '../services/source';
import { currentVersion } from '../workspace/sessions';
import { projectOf } from '../workspace/projects';
import type { Session, Workspace } from '../workspace/state';
import { currentText, resolverProjects, singleVersionFile, type Bundle } from './bundle';
import { packPatch } from './pack';

/**
 * The bundle with each bundled example that its song names and nobody has. With no workspace, that
 * is each that the bundle lacks.
 */
export async function addExamples(bundle: Bundle, workspace?: Workspace): Promise<Bundle> {
  const song = bundle.files.find(({ filename }) => filename === bundle.selected);
  if (!song || !isSongName(song.filename) || bundle.head) return bundle;
  const from = song.filename;
  const files = bundle.files.map(({ filename }) => filename);
  const resolve = createResolver({ files, projects: resolverProjects(bundle.projects) });
  const here = workspace && createSongResolver(workspace, '');
  const lacking = findReferences(currentText(song), from).files.filter(
    (name) =>
      !resolve({ kind: 'source', name, from, patch: from }).found && !here?.find('source', name),
  );
  const bundled = lacking.length > 0 ? await listExamples() : [];
  const added = bundled
    .filter(({ filename }) => lacking.includes(filename))
    .map(async ({ filename }) =>
      singleVersionFile(folderOf(from) + filename, await fetchExample(filename), 'example'),
    );
  return { ...bundle, files: [...bundle.files, ...(await Promise.all(added))] };
}

/** A MIDI file as a song with the example patches that play it. */
export async function readMidiFile(name: string, bytes: Uint8Array) {
  const [{ readMidi }, { formatSong }] = await Promise.all([
    import('../../shared/engine/song/midi/read'),
    import('../../shared/engine/song/write'),
  ]);
  const { song, warnings } = readMidi(name, bytes);
  const selected = `${splitExtension(name)[0]}.song`;
  const files = [singleVersionFile(selected, formatSong(song), `from ${name}`)];
  return { bundle: await addExamples({ files, sounds: [], selected }), warnings };
}

/** One version of a song, then its patches with their settings and libraries; and its sounds' names. */
export async function packSong(app: Context, { filename, sha1 }: Session, { signal }: Call) {
  const { workspace } = app.store;
  const text = await app.texts.get(sha1);
  const named = findReferences(text, filename);
  const { find } = createSongResolver(workspace, filename);
  const patches = new Set(
    named.files.flatMap((name) => currentVersion(workspace, find('source', name) ?? '') ?? []),
  );
  const packed = await Promise.all(
    [...patches].map(async (patch) => {
      const source = await readSource(app, patch.filename, await app.texts.get(patch.sha1));
      const compiled = await app.compiler.compile(source, { signal });
      return packPatch(workspace, source, compiled.ok ? compiled.program : null);
    }),
  );
  const sounds = named.sounds.flatMap((name) => find('sound', name) ?? []);
  const soundNames = [...new Set([...sounds, ...packed.flatMap((it) => it.soundNames)])];
  // A patch that another imports must keep its settings, which only its own packing has.
  const all = [
    ...packed.flatMap(({ bundle }) => bundle.files),
    ...packed.flatMap(({ bundle }) => bundle.files.slice(0, 1)),
  ];
  const files = [
    singleVersionFile(filename, text),
    ...new Map(all.map((it) => [it.filename, it])).values(),
  ];
  const used = new Set(
    [...files.map((it) => it.filename), ...soundNames].map((name) => projectOf(workspace, name)),
  );
  const projects = [...workspace.projects]
    .filter(([name]) => used.has(name))
    .map(([name, row]) => ({ name, ...row }));
  return { bundle: { files, sounds: [], projects, selected: filename } as Bundle, soundNames };
}
