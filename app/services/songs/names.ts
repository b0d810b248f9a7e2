import { Failure } from '../../../shared/contract/errors';
import { baseName } from '../../../shared/contract/filenames';
import { createResolver } from '../../../shared/engine/compiler/resolve';
import { quote, suggest } from '../../../shared/engine/song/problem';
import { projectsOf } from '../../workspace/projects';
import { isMissingOnDisk, versionsByFile } from '../../workspace/sessions';
import { isPatch, type Workspace } from '../../workspace/state';

/** What a song's names mean in a workspace. They are looked for as a patch's imports are. */
export function createSongResolver(workspace: Workspace, song: string) {
  const isThere = (name: string) => !isMissingOnDisk(workspace, name);
  const patches = [...versionsByFile(workspace).keys()].filter(isPatch).filter(isThere);
  const sounds = [...workspace.sounds.keys()].filter(isThere);
  const resolve = createResolver({ files: patches, sounds, projects: projectsOf(workspace) });
  const find = (kind: 'source' | 'sound', name: string) => {
    const found = resolve({ kind, name, from: song, patch: song });
    return found.found === 'file' ? found.path : undefined;
  };
  /** The failure of a name that means nothing. `others` could be named too. */
  const missing = (kind: 'source' | 'sound', name: string, others: string[] = []) => {
    const choices = kind === 'sound' ? sounds : [...new Set([...patches, ...others])];
    const namesake = choices.find((it) => baseName(it).replace(/\.\w+$/, '') === baseName(name));
    const [what, plural] = kind === 'sound' ? ['sound', 'sounds'] : ['patch', 'patches'];
    const hint = namesake ? `Did you mean ${namesake}?` : suggest(name, choices, plural);
    return new Failure('not_found', `There is no ${what} ${quote(name)}.`, hint);
  };
  return { find, missing };
}
