import type { Submission } from '../../shared/contract/tools/editing';
import { sayList } from '../../shared/contract/wording';
import { describePatchProblems } from '../../shared/engine/measure/patch';
import { settingsOf } from '../workspace/state';
import type { Committed } from './commit-text';
import type { Context } from './context';
import { buildPatch, countChannels, type Patch } from './patch';
import { compileProblems } from './source';

const overlapWarning =
  'The person has uncommitted changes to the same code. This version is stored and current, but their editor still shows their own text, and their next commit would replace yours. They have been told; agree with them which to keep.';

function draftNote(builtOn: boolean, overlaps: boolean): string {
  const start = 'The person had uncommitted typing. It was kept as a version';
  if (builtOn) return `${start}, and this edit builds on it.`;
  return `${start}, but this edit does not build on it. It is still in their editor, ${overlaps ? 'without' : 'together with'} this edit.`;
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
  const {
    sha1,
    filename,
    checked,
    persisted,
    keptDraft,
    overlaps = false,
    settingsNotes = [],
  } = committed;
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
    warnings: [
      ...(overlaps ? [overlapWarning] : []),
      ...(patch ? warningsFor(patch) : []),
      ...((checked.ok && checked.warnings) || []),
      ...settingsNotes,
    ],
    ...(settingsNotes.length > 0 && { settingsNotes }),
    ...(keptDraft && {
      keptDraft: { ...keptDraft, note: draftNote(keptDraft.builtOn, overlaps) },
    }),
  };
}
