import { Cell, type Watched } from '../../shared/contract/cell';
import { Failure } from '../../shared/contract/errors';
import type { CompileService, Rejection } from '../../shared/engine/compiler/service';
import type { Program } from '../../shared/engine/player/program';
import { activePatch, versionsByFile, importedVersion } from '../workspace/sessions';
import type { Session } from '../workspace/state';
import type { State } from '../workspace/store';
import type { WorkspaceStorage } from '../storage/open';
import { readSource } from './source';

/** How the compile of the active patch stands. `held`: it hung last time, and is not tried. */
export type CurrentPatch =
  | { status: 'none' }
  | (Session & { status: 'held' | 'compiling' })
  | (Session & { status: 'ready'; program: Program })
  | (Session & { status: 'rejected'; rejection: Rejection })
  | (Session & { status: 'failed'; failure: Failure });

type Needs = Pick<WorkspaceStorage, 'store' | 'texts'> & { compiler: CompileService };

/** Changes whenever the active patch's compile could come out differently. */
function compileInputsKey({ workspace, tab }: State): string {
  const patch = activePatch(workspace);
  const importable = [...versionsByFile(workspace).keys()].map((name) => [
    name,
    importedVersion(workspace, name)?.sha1,
  ]);
  const sounds = [[...workspace.sounds.keys()], [...workspace.missing.keys()]];
  return JSON.stringify(
    patch && [
      patch.filename,
      patch.sha1,
      patch.sha1 === tab.heldBack,
      importable,
      sounds,
      [...workspace.projects],
    ],
  );
}

async function compile(app: Needs, session: Session, signal: AbortSignal): Promise<CurrentPatch> {
  try {
    const source = await readSource(app, session.filename, await app.texts.get(session.sha1));
    const compiled = await app.compiler.compile(source, { signal });
    return compiled.ok
      ? { ...session, status: 'ready', program: compiled.program }
      : { ...session, status: 'rejected', rejection: compiled };
  } catch (thrown) {
    return { ...session, status: 'failed', failure: Failure.from(thrown) };
  }
}

/** The active patch, compiled again whenever it or a file that it may import changes. */
export function followPatch(app: Needs, lifetime: AbortSignal): Watched<CurrentPatch> {
  const current = new Cell<CurrentPatch>({ status: 'none' });
  let inputs: string | null = null;
  let attempt = new AbortController();

  const follow = (state: State) => {
    const next = compileInputsKey(state);
    if (next === inputs) return;
    inputs = next;
    attempt.abort();
    const { signal } = (attempt = new AbortController());

    const patch = activePatch(state.workspace);
    if (!patch) {
      current.set({ status: 'none' });
      return;
    }
    const session = { filename: patch.filename, sha1: patch.sha1 };
    const held = session.sha1 === state.tab.heldBack;
    current.set({ ...session, status: held ? 'held' : 'compiling' });
    if (held) return;
    void compile(app, session, signal).then((outcome) => {
      if (!signal.aborted) current.set(outcome);
    });
  };

  const stop = app.store.subscribe(follow);
  lifetime.addEventListener('abort', () => {
    stop();
    attempt.abort();
  });
  follow(app.store.get());
  return current;
}
