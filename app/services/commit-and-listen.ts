import { Failure } from '../../shared/contract/errors';
import { isSongName } from '../../shared/contract/project-files';
import type { Submission } from '../../shared/contract/tools/editing';
import type { Call } from './call';
import { type Committed, type TextCommit, commitText } from './commit-text';
import { describeEdit } from './compare';
import type { Context } from './context';
import type { CurrentPatch } from './current-patch';
import { warnOfLibraries } from './library-warnings';
import { listenTo } from './listening';
import { type Patch, buildPatch, loadPatch } from './patch';
import { describeSubmission } from './submission';
import { isLibrary, settingsOf } from '../workspace/state';

/** The compile may have taken 30 s of the 50 in which a tool answers. */
const afterEditMs = 15_000;

/** What a committed text replaced. For a library, that is the active patch as it was compiled. */
async function patchBefore(
  app: Context,
  { filename, previous }: Committed,
  playing: CurrentPatch,
  signal: AbortSignal,
): Promise<Patch | null> {
  const { workspace, tab } = app.store.get();
  if (isLibrary(filename)) {
    if (playing.status !== 'ready') return null;
    return buildPatch(playing, playing.program, settingsOf(workspace, playing.filename));
  }
  if (!previous || previous.sha1 === tab.heldBack) return null;
  const { sha1 } = previous;
  return loadPatch(app, { filename, sha1 }, { signal });
}

/** Commits a text and replies; with `listen`, also with how it sounds and what changed. */
export async function commitAndListen(
  app: Context,
  call: Call,
  commit: TextCommit,
  listen = false,
): Promise<Submission> {
  const playing = app.patch.get();
  const before = app.store.workspace;
  const committed = await commitText(app, call, commit);
  const submission = describeSubmission(app, committed, commit.persistOnSuccessOnly);
  submission.warnings.push(...(await warnOfLibraries(app, before, [commit.filename], call.signal)));
  if (!listen || !committed.checked.ok) return submission;
  const { warnings, ...heard } = isSongName(commit.filename)
    ? await (await import('./songs/listen')).listenToSongText(app, call, committed)
    : await listenToEdit(app, call, committed, playing);
  return { ...submission, ...heard, warnings: [...submission.warnings, ...warnings] };
}

/** `playing` is the active patch from before. The edit is stored, so a failure is only a warning. */
async function listenToEdit(
  app: Context,
  call: Call,
  committed: Committed,
  playing: CurrentPatch,
): Promise<Pick<Submission, 'report' | 'warnings'>> {
  const { filename, sha1 } = committed;
  const timeout = AbortSignal.timeout(afterEditMs);
  const signal = AbortSignal.any([call.signal, timeout]);
  const options = { files: null, signal };
  const before = patchBefore(app, committed, playing, signal)
    .then((patch) => patch && listenTo(app, patch, {}, options, { samples: true }))
    .catch(() => null);
  try {
    const patch = await loadPatch(app, isLibrary(filename) ? {} : { filename, sha1 }, { signal });
    // The verdict finds these kept, and draws its picture from the samples.
    const outputs = { wav: true, samples: true };
    const { report, audio } = await listenTo(app, patch, {}, options, outputs);
    const earlier = await before;
    const changes = earlier && {
      changes: await describeEdit(app, earlier, { report, audio }, { signal }),
    };
    return { report: { ...report, ...changes }, warnings: [] };
  } catch (thrown) {
    const { message, hint } = timeout.aborted
      ? {
          message: `It took over ${afterEditMs / 1000} s.`,
          hint: 'Call listen, with a short durationMs.',
        }
      : Failure.from(thrown);
    return { warnings: [`The edit is stored, but could not be listened to. ${message} ${hint}`] };
  }
}
