import type { Submission } from '../../shared/contract/tools/editing';
import { sayList } from '../../shared/contract/wording';
import { describePatchProblems } from '../../shared/engine/measure/patch';
import { settingsOf } from '../workspace/state';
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

function warningsFor(patch: Patch): string[] {
  const missing = new Map(patch.program.missingSounds);
  const [first] = missing.values();
  const names = sayList([...missing.keys()], 20);
  const lacking =
    first &&
    `soundfile names what is not in the workspace: ${names}. ${first.message} ${first.hint}`;
  return [
    ...describePatchProblems(patch),
    ...(patch.program.notes ?? []),
    ...(lacking ? [lacking] : []),
  ];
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
    warnings: patch ? warningsFor(patch) : [],
    ...(keptDraft && {
      keptDraft: { sha1: keptDraft.sha1, builtOn: keptDraft.builtOn, note: draftNote(keptDraft) },
    }),
  };
}
