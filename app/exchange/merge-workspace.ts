import type { Args, Reply } from '../../shared/contract/tools';
import { findChangedSince } from './changed-since';
import type { Call } from '../services/call';
import type { Context } from '../services/context';
import { importBundle } from './import-bundle';
import { nullOn, requireFiles, splitPath } from './disk';

export async function mergeWorkspace(
  { path, since }: Args<'merge_workspace'>,
  call: Call,
  app: Context,
): Promise<Reply<'merge_workspace'>> {
  const [disk, { readArchive }] = [requireFiles(call), await app.formats()];
  const read = async (path: string) => readArchive(splitPath(path)[1], await disk.read(path));
  const whole = await read(path);
  // If the earlier archive cannot be read, everything counts as new.
  const earlier =
    since === undefined
      ? null
      : await read(since).catch(nullOn('not_found', 'invalid_args', 'contract_mismatch'));
  const changed = earlier ? findChangedSince(earlier, whole) : whole;
  if (changed.files.length + changed.sounds.length === 0) return { loaded: [], warnings: [] };

  const { view, order } = app.store.workspace.head;
  const bundle = { ...changed, head: { view, order, lastPatch: changed.head?.lastPatch ?? null } };
  const { names, warnings } = await app.memory.loads.run(() =>
    importBundle(
      app,
      call,
      { bundle, mode: 'kin', name: "another tab's work", warnings: [] },
      false,
    ),
  );
  return { loaded: names, warnings };
}
