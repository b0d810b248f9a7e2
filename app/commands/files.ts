import type { fileTools } from '../../shared/contract/tools/files';
import { deleteFile, duplicateFile, renameFile } from '../workspace/edits';
import { versionsByFile, freeName, requireSession } from '../workspace/sessions';
import type { Workspace } from '../workspace/state';
import type { Handlers } from '../services/context';
import { commitStep, draftsIn } from '../services/keep-drafts';
import { stampNow } from '../services/stamp';

export const fileHandlers: Handlers<typeof fileTools> = {
  rename_file: ({ filename, to }, call, app) =>
    app.memory.textEdits.run(async () => {
      const { sha1 } = requireSession(app.store.workspace, { filename });
      await commitStep(app, (workspace) => renameFile(workspace, filename, to, stampNow(call)));
      return { sha1, filename: to };
    }, filename),

  async duplicate_file({ filename, to }, call, app) {
    let copy = { sha1: '', filename };
    const duplicate = (workspace: Workspace) => {
      const source = requireSession(workspace, { filename });
      const name = to ?? freeName(filename, (name) => versionsByFile(workspace).has(name));
      copy = { sha1: source.sha1, filename: name };
      return duplicateFile(workspace, source, name, stampNow(call), app.drafts.textOf(source));
    };
    await commitStep(app, duplicate, { selector: call.actor });
    return copy;
  },

  async delete_file({ filename }, call, app) {
    requireSession(app.store.workspace, { filename });
    await commitStep(app, (workspace) =>
      deleteFile(workspace, filename, stampNow(call), draftsIn(app, filename)),
    );
    return { filename, deleted: true };
  },
};
