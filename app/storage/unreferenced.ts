import { withVersions } from '../workspace/versions';
import { withoutStalePointers } from '../workspace/selection';
import { freeName } from '../../shared/contract/filenames';
import { versionsByFile } from '../workspace/sessions';
import { changesBetween } from '../workspace/changes';
import { emptyWorkspace, undoableTables, type Workspace } from '../workspace/state';
import type { BlobStore } from './blobs';
import type { DamageLog } from './file-store';

/** The SHA-1 of every text and sound that the work or its undo history names. */
export function referencedBlobs(workspace: Workspace): Set<string> {
  const rows = [
    ...changesBetween(emptyWorkspace, workspace, undoableTables),
    ...[...workspace.steps.values()].flatMap(({ undo, redo }) => [
      ...undo.changes,
      ...redo.changes,
    ]),
  ];
  return new Set(
    rows.flatMap(([table, , row]) =>
      (table === 'versions' || table === 'sounds') && row ? row.sha1 : [],
    ),
  );
}

/** After a lost entry: gives each text that nothing names a version again, and says so. */
export async function recoverUnreferenced(
  workspace: Workspace,
  { texts, sounds, damage }: { texts: BlobStore; sounds: BlobStore; damage: DamageLog },
): Promise<Workspace> {
  const named = referencedBlobs(workspace);
  for (const sha1 of await sounds.listUnreferenced(named)) await damage.setAside('sounds', sha1);

  const lost = await texts.listUnreferenced(named);
  const filename = freeName('recovered.dsp', (name) => versionsByFile(workspace).has(name));
  damage.report(
    'A record of recent changes could not be read, and was set aside. ' +
      (lost.length > 0 ? `The code that it named is in ${filename}.` : 'No code was lost.'),
  );
  // Who wrote these texts was lost with the entry.
  return withVersions(
    withoutStalePointers(workspace),
    lost.map((sha1) => ({ filename, sha1, label: 'recovered', compiles: null })),
    { actor: { kind: 'assistant', name: 'Famulus' }, at: Date.now() },
  );
}
