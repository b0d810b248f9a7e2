import { sha1Of } from '../../shared/sha1';
import { Drafts, type Draft } from '../workspace/drafts';
import { sessionKey } from '../workspace/state';
import type { Damage } from './damage';
import type { Folder } from './disk';
import { readSealed, writeSealed } from './sealed';

/** The drafts, one file each. */
export async function openDrafts(folder: Folder, damage: Damage): Promise<Drafts> {
  const read = async (name: string) => {
    const draft = await readSealed<Draft>(folder, name);
    if (draft) return [draft];
    await damage.setAside('drafts', name);
    damage.report('Some uncommitted typing could not be read, and was set aside.');
    return [];
  };
  const stored = await Promise.all((await folder.list()).map(read));
  return new Drafts(stored.flat(), async (session, text) => {
    const name = await sha1Of(sessionKey(session));
    await (text === null ? folder.remove(name) : writeSealed(folder, name, { ...session, text }));
  });
}
