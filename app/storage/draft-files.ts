import { sha1Of } from '../../shared/sha1';
import { Drafts, type Draft } from '../workspace/drafts';
import { sessionKey } from '../workspace/state';
import type { Damage } from './damage';
import { readSealed, writeSealed } from './sealed';
import type { Shelf } from './shelf';

/** The drafts, one file each. */
export async function openDrafts(shelf: Shelf, damage: Damage): Promise<Drafts> {
  const read = async (name: string) => {
    const draft = await readSealed<Draft>(shelf, name);
    if (draft) return [draft];
    damage.report('Some uncommitted typing could not be read, and was set aside.');
    return [];
  };
  const stored = await Promise.all((await shelf.list()).map(read));
  return new Drafts(stored.flat(), async (session, text) => {
    const name = await sha1Of(sessionKey(session));
    await (text === null ? shelf.remove(name) : writeSealed(shelf, name, { ...session, text }));
  });
}
