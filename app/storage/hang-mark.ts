import type { HangMark } from '../services/hang-guard';

const key = 'famulus.under-way.v1';

/** In localStorage, the one store whose write is done before the work that may hang begins. */
export const hangMark: HangMark = {
  get: () => localStorage.getItem(key),
  set(sha1) {
    try {
      if (sha1 === null) localStorage.removeItem(key);
      else localStorage.setItem(key, sha1);
    } catch {
      // A full disk costs the guard, and must not cost the compile.
    }
  },
};
