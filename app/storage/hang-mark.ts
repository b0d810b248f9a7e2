/** The sha1 of the patch that is being compiled or judged. It outlives a crash. */
export interface HangMark {
  get(): string | null;
  set(sha1: string | null): void;
}

const key = 'famulus.under-way.v1';

/** In localStorage, the one store whose write is done before the work that may hang begins. */
export const hangMark: HangMark = {
  get: () => localStorage.getItem(key),
  set(sha1) {
    try {
      if (sha1 === null) localStorage.removeItem(key);
      else localStorage.setItem(key, sha1);
    } catch {
      // On a full disk the patch is compiled without the mark.
    }
  },
};
