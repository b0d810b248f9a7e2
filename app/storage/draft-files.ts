import { computeSha1 } from '../../shared/engine/sha1';
import { Drafts, type Draft } from '../workspace/drafts';
import { sessionKey } from '../workspace/state';
import type { DamageLog } from './damage';
import { readChecksummed, writeChecksummed } from './checksummed';
import type { FileStore } from './file-store';

/** The drafts, one file each. */
export async function openDrafts(shelf: FileStore, damage: DamageLog): Promise<Drafts> {
  const read = async (name: string) => {
    const draft = await readChecksummed<Draft>(shelf, name);
    if (draft) return [draft];
    damage.report('Some uncommitted typing could not be read, and was set aside.');
    return [];
  };
  const stored = await Promise.all((await shelf.list()).map(read));
  return new Drafts(stored.flat(), async (session, text) => {
    const name = await computeSha1(sessionKey(session));
    await (text === null
      ? shelf.remove(name)
      : writeChecksummed(shelf, name, { ...session, text }));
  });
}
