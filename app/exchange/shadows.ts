import type { Bundle } from './bundle';
import { versionsByFile } from '../workspace/sessions';
import { isLibrary } from '../workspace/state';
import type { Context } from '../services/context';

/** A library that arrives under the name of a standard one changes the patches that are here. */
export async function shadowWarnings({ store, library }: Context, bundle: Bundle) {
  const here = versionsByFile(store.workspace);
  const warnings: string[] = [];
  for (const { filename } of here.size === 0 ? [] : bundle.files) {
    if (!isLibrary(filename) || here.has(filename)) continue;
    // For want of a warning, no load should fail.
    if ((await library.text(filename).catch(() => null)) === null) continue;
    warnings.push(
      `${filename} stands in for Faust's own ${filename} in every patch, until it is deleted.`,
    );
  }
  return warnings;
}
