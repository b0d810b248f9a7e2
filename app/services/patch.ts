import { Failure } from '../../shared/contract/errors';
import { isSongName } from '../../shared/contract/project-files';
import type { CompileOptions, Source } from '../../shared/engine/compiler/service';
import { buildPatch, type Patch } from '../../shared/engine/measure/patch';
import type { Precision } from '../../shared/engine/player/program';
import { activePatch, requireSession, type SessionQuery } from '../workspace/sessions';
import { isLibrary, settingsOf, type Session } from '../workspace/state';
import type { Context } from './context';
import { releaseHeldPatch } from './hang-guard';
import { readSource } from './source';

export { buildPatch, resolveStoredValues, type Patch } from '../../shared/engine/measure/patch';

/** A patch's numbers of audio channels. */
export interface Channels {
  inputs: number;
  outputs: number;
}

/** The outputs are those of `effect` while the patch has voices, and otherwise those of `process`. */
export function countChannels({ program: { process, effect }, voices }: Patch): Channels {
  const last = (voices > 0 && effect) || process;
  return { inputs: process.description.inputs, outputs: last.description.outputs };
}

/** The patch that a call names; by default the active one, or the last while a library or a song is open. */
export async function readPatchSource(
  app: Context,
  query: SessionQuery,
): Promise<Session & { source: Source }> {
  const { filename, sha1 } = requireSession(app.store.workspace, query, activePatch);
  if (isLibrary(filename)) {
    throw new Failure(
      'invalid_args',
      `${filename} is a library, which has no process of its own.`,
      `Name a patch that has import("${filename}");`,
    );
  }
  if (isSongName(filename)) {
    const hint = 'render_song plays a song and judges it. For this, name one of its patches.';
    throw new Failure('invalid_args', `${filename} is a song, not a patch.`, hint);
  }
  releaseHeldPatch(app, sha1);
  return { filename, sha1, source: await readSource(app, filename, await app.texts.get(sha1)) };
}

/** Compiles that patch against today's libraries, or fails with `compile_error`. */
export async function loadPatch(
  app: Context,
  query: SessionQuery,
  options: CompileOptions & { precision?: Precision },
): Promise<Patch> {
  const { source, ...session } = await readPatchSource(app, query);
  const compiled = await app.compiler.compile(source, options);
  if (!compiled.ok) {
    throw new Failure(
      'compile_error',
      `${session.filename} does not compile: ${compiled.errors}`,
      compiled.diagnostics[0]?.hint || 'Mend it with edit_code, or undo.',
    );
  }
  return buildPatch(session, compiled.program, settingsOf(app.store.workspace, session.filename));
}
