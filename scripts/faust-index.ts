import type { LibraryIndex } from '../app/faust/library/library.ts';
import { readModule } from '../app/faust/library/module.ts';
import { standardLibraries } from './faust-files.ts';

/** The index of the bundled compiler's own libraries, so that the two cannot disagree. */
export function libraryIndex(): LibraryIndex {
  return Object.entries(standardLibraries()).map(([file, code]) => readModule(file, code));
}
