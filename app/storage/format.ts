import { Failure } from '../../shared/errors';
import { toBytes, toText, type Folder } from './disk';

/** docs/formats.md specifies it. Raise it, with a migration here, when old code would misread. */
const workspaceFormat = 1;

const fileName = 'format.json';

/** Marks a new workspace with its format, and refuses to touch one from a later release. */
export async function checkFormat(meta: Folder): Promise<void> {
  const bytes = await meta.read(fileName);
  const format = bytes && /^\{"format":(\d+)\}$/.exec(toText(bytes))?.[1];
  if (!format) {
    await meta.write(fileName, toBytes(JSON.stringify({ format: workspaceFormat })));
  } else if (Number(format) > workspaceFormat) {
    throw new Failure(
      'contract_mismatch',
      `This workspace was stored by a newer Famulus (format ${format}; this one reads ${workspaceFormat}). It was left untouched.`,
      'Update Famulus and reload.',
    );
  }
}
