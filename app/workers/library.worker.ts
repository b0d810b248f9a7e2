import {
  openLibrary,
  type Library,
  type LibraryIndex,
} from '../../shared/engine/compiler/library/library';
import { serve } from '../../shared/engine/workers/port';

const api = {
  open(json: ArrayBuffer): void {
    Object.assign(api, openLibrary(JSON.parse(new TextDecoder().decode(json)) as LibraryIndex));
  },
};

/** It has the library's methods once it is open. */
export type LibraryWorker = typeof api & Library;

serve(api);
