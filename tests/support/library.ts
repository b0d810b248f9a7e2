import { openLibrary } from '../../shared/engine/compiler/library/library';
import type { LibraryService } from '../../shared/engine/compiler/library/service';
import { standardLibraries } from '../../scripts/faust-files';
import { libraryIndex } from '../../scripts/faust-index';

let library;

/** The real library index, in this process. It is built on the first call. */
export const libraryService = new Proxy({} as LibraryService, {
  get: (_, method) =>
    method === 'text'
      ? async (file) => standardLibraries()[file] ?? null
      : async (...args) => (library ??= openLibrary(libraryIndex()))[method](...args),
});
