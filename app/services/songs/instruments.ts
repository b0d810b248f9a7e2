// What a song could play: the workspace's patches and sounds, and the bundled examples.
import { baseName } from '../../../shared/contract/filenames';
import type { Reply } from '../../../shared/contract/tools';
import { isInstrument, listControls } from '../../../shared/engine/player/controls';
import { isMissingOnDisk, requireSession, versionsByFile } from '../../workspace/sessions';
import { isPatch, settingsOf } from '../../workspace/state';
import type { Context } from '../context';
import { listExamplePatches } from './check';
import { compilePatch } from './files';

/** Patches are compiled for this long to tell effects from instruments; after that, names decide. */
const compileMs = 3000;

/** Short words count only when whole, since a marimba is no rim and a phantom no tom. */
const rolesByName: [string, RegExp][] = [
  [
    'drums',
    /drum|kick|snare|clap|hihat|cymbal|shaker|rimshot|\bperc|\b(kit|hat|tom|ride|rim|beat)s?\b/i,
  ],
  ['bass', /bass(?!oon)|\bsub\b|303/i],
  ['chords', /piano|organ|string|chord|rhodes|guitar|choir|(pad|\bkey)s?\b/i],
];

function roleByName(name: string): string | undefined {
  const words = baseName(name).replace(/(?<=[a-z])(?=[A-Z\d])|_/g, ' ');
  return rolesByName.find(([, form]) => form.test(words))?.[0];
}

export async function listInstruments(
  app: Context,
  callSignal: AbortSignal,
): Promise<Reply<'list_instruments'>> {
  const { workspace, tab } = app.store.get();
  const isThere = (name: string) => !isMissingOnDisk(workspace, name);
  const examples = await listExamplePatches();
  const signal = AbortSignal.any([callSignal, AbortSignal.timeout(compileMs)]);

  async function findRole(filename: string): Promise<string> {
    const version = requireSession(workspace, { filename });
    const isCompiled = version.compiles !== false && version.sha1 !== tab.heldBack;
    const compiling = isCompiled && compilePatch(app, version, { signal, background: true });
    const program = compiling && (await compiling.catch(() => null))?.program;
    const isPlayed = program && isInstrument(listControls(program));
    if (program && !isPlayed && program.process.description.inputs > 0) return 'effect';
    const known = examples.find((it) => it.filename === baseName(filename))?.role;
    return known ?? roleByName(filename) ?? (isPlayed ? 'lead' : 'other');
  }

  const names = [...versionsByFile(workspace).keys()].filter(isPatch).filter(isThere).sort();
  const own = await Promise.all(
    names.map(async (filename) => ({
      ...{ filename, role: await findRole(filename), example: false },
      presets: settingsOf(workspace, filename).presets.map(({ name }) => name),
    })),
  );
  const bundled = examples
    .filter(({ filename }) => !names.includes(filename))
    .map(({ filename, kind, role, description }) => ({
      ...{ filename, presets: [], example: true, description },
      role: role ?? (kind === 'effect' ? kind : (roleByName(filename) ?? 'lead')),
    }));
  const sounds = [...workspace.sounds]
    .filter(([name]) => isThere(name))
    .map(([name, { durationMs }]) => ({ name, role: roleByName(name) ?? 'other', durationMs }));

  const [patches, roles] = [[...own, ...bundled], {} as Record<string, string[]>];
  for (const { filename, role } of patches) (roles[role] ??= []).push(filename);
  for (const { name, role } of sounds) (roles[role] ??= []).push(name);
  return { patches, sounds, roles };
}
