import { Failure } from '../../shared/contract/errors';
import type { LivePatch } from '../live/live';
import type { Context } from './context';
import { readSource } from './source';

async function compile(app: Context, patch: LivePatch, names: string[], signal: AbortSignal) {
  const { filename, sha1, program } = patch;
  const source = await readSource(app, filename, await app.texts.get(sha1));
  const { compileProbes } = await import('../../shared/engine/compiler/probes/compile');
  const probed = await compileProbes(app.compiler, source, program, names, {
    reading: 'range',
    signal,
  });
  return { ...probed, plainKey: program.key };
}

/** Compiles the live patch with its probes whenever either changes. Another patch starts with none. */
export function followProbes(app: Context): () => void {
  const { probes, patch: livePatch } = app.live;
  let followed = { filename: '', key: '' };
  let attempt = new AbortController();

  function follow(): void {
    const patch = livePatch.get();
    const isAnother = followed.filename !== (patch?.filename ?? '');
    const names = isAnother ? [] : probes.state.get().names;
    const key = JSON.stringify([patch?.program.key, names]);
    if (!isAnother && key === followed.key) return;
    followed = { filename: patch?.filename ?? '', key };
    attempt.abort();
    const { signal } = (attempt = new AbortController());

    const settle = (compiled: Awaited<ReturnType<typeof compile>> | Failure | null) => {
      if (signal.aborted) return;
      const isFailure = compiled instanceof Failure;
      const next = isFailure ? null : compiled;
      const notes = Object.fromEntries(
        next?.probes.map((it) => [it.name, it.notes.join(' ')]) ?? [],
      );
      probes.state.set({ names, notes, failure: isFailure ? compiled.toJSON() : null });
      if (next !== probes.compiled.get()) probes.compiled.set(next);
    };
    if (!patch || names.length === 0) settle(null);
    else
      compile(app, patch, names, signal).then(settle, (thrown: unknown) =>
        settle(Failure.from(thrown)),
      );
  }

  const stops = [livePatch.subscribe(follow), probes.state.subscribe(follow)];
  return () => {
    for (const stop of stops) stop();
    attempt.abort();
  };
}
