import { versionsByFile, freeName } from '../../workspace/sessions';
import type { Studio } from '../studio';

/** Typing in the empty slot has no session to be a draft of, so it waits here until it has one. */
const key = 'famulus.unfiled.v1';

/** The first version of a patch whose first typing does not compile. */
const silence = 'process = 0;\n';

export const unfiledText = (): string => localStorage.getItem(key) ?? '';

export function keepUnfiled(text: string): void {
  if (text) localStorage.setItem(key, text);
  else localStorage.removeItem(key);
}

/** Starts a patch from what `typed` gives. What is typed meanwhile becomes that patch's draft. */
export async function createPatchFromTyping(
  { store, run }: Studio,
  typed: () => string,
): Promise<void> {
  const filename = freeName('untitled.dsp', (name) => versionsByFile(store.workspace).has(name));
  const whole = await run('submit', { filename, code: typed() }).catch(() => null);
  const { sha1 } = whole?.persisted
    ? whole
    : await run('submit', { filename, code: silence, persistOnSuccessOnly: false });
  let stored;
  do await run('set_draft', { filename, sha1, text: (stored = typed()) });
  while (stored !== typed());
  keepUnfiled('');
}
