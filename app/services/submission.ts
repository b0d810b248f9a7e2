import type { Submission } from '../../shared/contract/tools/editing';
import { describePatchProblems } from '../../shared/engine/measure/patch';
import { listSoundNames } from '../../shared/engine/player/controls';
import { settingsOf, type Workspace } from '../workspace/state';
import type { Committed } from './commit-text';
import type { Context } from './context';
import { buildPatch, countChannels, type Patch } from './patch';
import { compileProblems } from './source';

function draftNote({ builtOn, carriedOver }: NonNullable<Committed['keptDraft']>): string {
  if (builtOn)
    return 'The person had uncommitted typing. It was kept as a version, and this edit builds on it.';
  return (
    'The person had uncommitted typing. It was kept as a version, but this text starts from the ' +
    `last good one and lacks it. ${carriedOver ? 'It is still in their editor.' : 'Tell them, or work it in.'}`
  );
}

function warningsFor(patch: Patch, { sounds }: Workspace): string[] {
  const missing = listSoundNames(patch.program).filter((name) => !sounds.has(name));
  const lacking = `soundfile names what is not in the workspace: ${missing.join(', ')}.`;
  return [...describePatchProblems(patch), ...(missing.length > 0 ? [lacking] : [])];
}

/** The reply to a committed or refused text. */
export function describeSubmission(
  { store }: Context,
  committed: Committed,
  persistOnSuccessOnly: boolean,
): Submission {
  const { sha1, filename, checked, persisted, keptDraft } = committed;
  const { version, workspace } = store.get();
  const patch =
    checked.ok &&
    checked.program &&
    buildPatch(committed, checked.program, settingsOf(workspace, filename));
  return {
    sha1,
    filename,
    ...compileProblems(checked),
    persisted,
    persistOnSuccessOnly,
    version,
    ...(patch && { ...countChannels(patch), voices: patch.voices, params: patch.values }),
    warnings: patch ? warningsFor(patch, workspace) : [],
    ...(keptDraft && {
      keptDraft: { sha1: keptDraft.sha1, builtOn: keptDraft.builtOn, note: draftNote(keptDraft) },
    }),
  };
}
