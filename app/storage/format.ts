import { Failure } from '../../shared/contract/errors';
import type { FileStore } from './file-store';

/** docs/reference/formats.md specifies it. Raise it, with a migration here, when old code would misread. */
const workspaceFormat = 1;

const fileName = 'format';

/** Marks a new workspace with its format, and refuses to touch one from a later release. */
export async function checkFormat(meta: FileStore): Promise<void> {
  const { format } = (await meta.readJson<{ format: number }>(fileName)) ?? {};
  if (!format) {
    await meta.writeJson(fileName, { format: workspaceFormat });
  } else if (format > workspaceFormat) {
    throw new Failure(
      'contract_mismatch',
      `This workspace was stored by a newer Famulus (format ${format}; this one reads ${workspaceFormat}). It was left untouched.`,
      'Update Famulus and reload.',
    );
  }
}
