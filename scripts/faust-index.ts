import type { LibraryIndex } from '../shared/engine/compiler/library/library.ts';
import { readModule } from '../shared/engine/compiler/library/module.ts';
import { standardLibraries } from './faust-files.ts';

/** The index of the bundled compiler's own libraries, so that the two cannot disagree. */
export function libraryIndex(): LibraryIndex {
  return Object.entries(standardLibraries()).map(([file, code]) => readModule(file, code));
}
