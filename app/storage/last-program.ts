import { createStore, get, set } from 'idb-keyval';
import type { CacheEntry, ProgramStore } from '../../shared/engine/compiler/cached-service';
import { compileModule } from '../../shared/engine/player/math/inline';
import type { DspCode, Program } from '../../shared/engine/player/program';

/** A burst of edits writes only its last program. */
const restMs = 1000;
const key = 'program';

/** A browser stores no compiled module, so it is made again from the wasm. */
const storable = (code: DspCode | null) => code && { ...code, module: null };
const revived = async (code: DspCode) => ({ ...code, module: await compileModule(code.wasm) });

/**
 * Keeps the program that was last asked for, so that the next start need not wait for the compiler.
 * It is only a cache: it serves no other build, and whatever goes wrong with it costs a compile.
 */
export function openProgramCache(build: string): ProgramStore {
  const store = createStore('famulus-cache', 'cache');
  let kept: CacheEntry<Program> | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function read(): Promise<CacheEntry<Program> | undefined> {
    const stored = await get<{ build: string; entry: CacheEntry<Program> }>(key, store);
    if (stored?.build !== build) return undefined;
    const { value } = stored.entry;
    const process = await revived(value.process);
    const effect = value.effect && (await revived(value.effect));
    return (kept = { ...stored.entry, value: { ...value, process, effect } });
  }

  async function write({ value, ...entry }: CacheEntry<Program>): Promise<void> {
    const program = { ...value, process: storable(value.process), effect: storable(value.effect) };
    await set(key, { build, entry: { ...entry, value: program } }, store);
  }

  return {
    stored: read().catch(() => undefined),
    save(entry) {
      if (entry.value === kept?.value) return;
      kept = entry;
      clearTimeout(timer);
      timer = setTimeout(() => void write(entry).catch(() => undefined), restMs);
    },
  };
}
