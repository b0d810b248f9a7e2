import { Failure } from '../../shared/contract/errors';
import { computeSha1 } from '../../shared/engine/sha1';
import { addVersion } from '../workspace/edits';
import { withRestoredOnDisk } from '../workspace/on-disk';
import { currentVersion } from '../workspace/sessions';
import {
  keptTypingLabel,
  person,
  type Session,
  type Version,
  type Workspace,
} from '../workspace/state';
import { changedLines } from '../workspace/text';
import { withKeptTyping, withVersion, withVersions } from '../workspace/versions';
import { stampNow, type Call } from './call';
import { planCarry } from './carry-settings';
import type { Context } from './context';
import { releaseHeldPatch } from './hang-guard';
import { checkText, type Checked } from './source';
import { alertOfOutsideFiles } from './sync/outside-files';

/** A file as an edit finds it when its turn comes. */
export interface FileState {
  version: Version | undefined;
  /** Undefined for a new file, and for a text that is damaged. */
  text: string | undefined;
  draft: string | undefined;
  /** The draft lacks an earlier edit that overlapped it, and the person has not chosen yet. */
  isOverlapped: boolean;
}

/** The new text of a file, and how it relates to the old. */
export interface Rewrite {
  code: string;
  /** The text that `code` was made from, if that is known. Typing beyond it is carried over. */
  base?: string;
  /** The person's draft, to keep as a version first. */
  keep?: { text: string; compiles: boolean | null } | undefined;
  /** Refuse if the file no longer shows the version that the edit found. */
  exclusive?: boolean;
}

/** An edit of one file. `rewrite` is called when its turn comes. */
export interface TextCommit {
  filename: string;
  label?: string | undefined;
  persistOnSuccessOnly: boolean;
  rewrite: (file: FileState) => Rewrite | Promise<Rewrite>;
}

/** The outcome of `commitText`. */
export interface Committed extends Session {
  checked: Checked;
  persisted: boolean;
  /** The version that the file showed before. */
  previous: Session | undefined;
  /** What became of the patch's values, presets and voices. */
  settingsNotes?: string[];
  keptDraft?: { sha1: string; builtOn: boolean } | undefined;
  /** The person's typing changes the same code, so their editor does not show this text. */
  overlaps?: boolean;
}

/** The `conflict` for an edit of a text that is no longer current. */
export function fileChangedFailure(filename: string, current: Session | undefined): Failure {
  return new Failure(
    'conflict',
    `${filename} has changed: ${current ? `its current text is ${current.sha1}` : 'it was deleted'}. Nothing was edited.`,
    'Read it again with get_view_content {"view":"dsp"}, and edit that text.',
  );
}

async function readFileState(
  { store, texts, drafts, typing }: Context,
  filename: string,
): Promise<FileState> {
  const version = currentVersion(store.workspace, filename);
  const text = version && (await texts.get(version.sha1).catch(() => undefined));
  const buffer = version && (await typing.buffers.open(version));
  buffer?.noteRead();
  const draft = version && drafts.textOf(version);
  const isOverlapped = Boolean(buffer?.overlappedBy);
  return { version, text, draft: draft === text ? undefined : draft, isOverlapped };
}

function stepLabel(
  { filename, label }: TextCommit,
  before: string | undefined,
  code: string,
): string {
  const what =
    before === undefined
      ? `created ${filename}`
      : `edited ${filename}, ${changedLines(before, code)}`;
  return label ? `${what}: ${label}` : what;
}

/**
 * The one way in which a text becomes a version. Edits of a file take turns, each starting from
 * the result of the one before. One that is refused leaves the workspace and the draft untouched.
 */
export function commitText(app: Context, call: Call, commit: TextCommit): Promise<Committed> {
  const { filename, label = '' } = commit;
  return app.memory.textEdits.run(async () => {
    call.signal.throwIfAborted();
    const file = await readFileState(app, filename);
    const { version: previous, text } = file;
    const rewrite = await commit.rewrite(file);
    const { code, base, keep } = rewrite;
    const checked = await checkText(app, filename, code, { signal: call.signal, isEdit: true });
    if (!checked.ok && commit.persistOnSuccessOnly) {
      const sha1 = await computeSha1(code);
      app.memory.refused.set(sha1, { filename, code });
      return { filename, sha1, checked, persisted: false, previous };
    }

    const session = { filename, sha1: await app.texts.put(code) };
    releaseHeldPatch(app, session.sha1);
    const kept = keep && {
      filename,
      sha1: await app.texts.put(keep.text),
      compiles: keep.compiles,
    };
    const fresh = { ...session, label, compiles: checked.ok };
    const edited = withVersion(app.store.workspace, fresh, stampNow(call));
    const carry = await planCarry(app, edited, [filename], call.signal);
    const examples = await Promise.all(
      ((checked.ok && checked.examples) || []).map(async (example) => ({
        ...{ filename: example.filename, sha1: await app.texts.put(example.code) },
        ...{ label: 'example', compiles: true },
      })),
    );
    const alongside = (added: Workspace) => {
      const lacking = examples.filter((example) => !currentVersion(added, example.filename));
      return carry.apply(withVersions(added, lacking, stampNow(call)));
    };
    const builtOn = keep !== undefined && keep.text === base;
    const edit = (workspace: Workspace) => {
      call.signal.throwIfAborted();
      const current = currentVersion(workspace, filename);
      if (rewrite.exclusive && current?.sha1 !== previous?.sha1)
        throw fileChangedFailure(filename, current);
      let withDraft = workspace;
      if (kept && builtOn) {
        const typed = { ...kept, label: keptTypingLabel, kept: true } as const;
        withDraft = addVersion(
          workspace,
          typed,
          stampNow({ actor: person }),
          `typed in ${filename}`,
        );
      } else if (kept && previous) withDraft = withKeptTyping(workspace, kept, previous);
      return addVersion(
        withRestoredOnDisk(withDraft, filename),
        fresh,
        stampNow(call),
        stepLabel(commit, builtOn ? base : text, code),
        alongside,
      );
    };

    const { overlaps } = await app.typing.commit(edit, {
      actor: call.actor,
      selects: true,
      edited: previous && { filename, sha1: previous.sha1, base },
    });
    await alertOfOutsideFiles(app, filename, text ?? '', code);
    return {
      ...session,
      checked,
      persisted: true,
      previous,
      keptDraft: kept && { sha1: kept.sha1, builtOn },
      overlaps: overlaps.includes(filename),
      settingsNotes: carry.notes,
    };
  }, filename);
}
