import type { fileTools } from '../../shared/contract/tools/files';
import { deleteFile, duplicateFile, renameFile } from '../workspace/edits';
import { versionsByFile, freeName, requireSession } from '../workspace/sessions';
import type { Context, Handlers } from '../services/context';
import { keepDrafts } from '../services/keep-drafts';
import { stampNow } from '../services/stamp';

const draftsIn = ({ drafts }: Context, filename: string) =>
  [...drafts.get().values()].filter((draft) => draft.filename === filename);

export const fileHandlers: Handlers<typeof fileTools> = {
  rename_file: ({ filename, to }, call, app) =>
    app.memory.textEdits.run(async () => {
      const { sha1 } = requireSession(app.store.workspace, { filename });
      if (to === filename) return { sha1, filename };
      const copies: Promise<void>[] = [];
      await app.store.commit(
        (workspace) => renameFile(workspace, filename, to, stampNow(call)),
        () =>
          copies.push(
            ...draftsIn(app, filename).map((draft) =>
              app.drafts.set({ ...draft, filename: to }, draft.text),
            ),
          ),
      );
      await Promise.all(copies);
      await Promise.all(draftsIn(app, filename).map((draft) => app.drafts.set(draft, null)));
      return { sha1, filename: to };
    }, filename),

  async duplicate_file({ filename, to }, call, { store }) {
    const { workspace } = await store.commit((workspace) => {
      const name = to ?? freeName(filename, (name) => versionsByFile(workspace).has(name));
      return duplicateFile(
        workspace,
        requireSession(workspace, { filename }),
        name,
        stampNow(call),
      );
    });
    const copy = requireSession(workspace, {});
    return { sha1: copy.sha1, filename: copy.filename };
  },

  async delete_file({ filename }, call, app) {
    requireSession(app.store.workspace, { filename });
    // As versions, the drafts go with the file and come back with an undo.
    await keepDrafts(app, draftsIn(app, filename));
    await app.store.commit((workspace) => deleteFile(workspace, filename, stampNow(call)));
    return { filename, deleted: true };
  },
};
