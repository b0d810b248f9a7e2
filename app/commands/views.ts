import { Failure } from '../../shared/contract/errors';
import type { viewTools } from '../../shared/contract/tools/views';
import { summarizeDiagrams, type Diagrams } from '../../shared/engine/compiler/drawings/diagrams';
import type { PatchGraphs } from '../../shared/engine/compiler/drawings/graphs';
import { buildUiTree } from '../../shared/engine/player/controls';
import { withHead } from '../workspace/changes';
import {
  activeSession,
  activeSong,
  describeSelection,
  requireSession,
} from '../workspace/sessions';
import type { Handlers } from '../services/context';
import { loadPatch, readPatchSource } from '../services/patch';
import { liveSpectrum } from './spectra';

const listDiagrams = (diagrams: Diagrams) =>
  Object.entries(diagrams).map(([name, content]) => ({
    name,
    mime: 'image/svg+xml',
    content,
    summarize: () => summarizeDiagrams(diagrams, name),
  }));

const listGraphs = (patch: PatchGraphs, view: 'signals' | 'tasks') =>
  (['process', 'effect'] as const).flatMap((name) => {
    const graphs = patch[name];
    if (!graphs) return [];
    const summarize = () => graphs.summaries[view];
    return [{ name, mime: 'text/vnd.graphviz', content: graphs[view], summarize }];
  });

export const viewHandlers: Handlers<typeof viewTools> = {
  async get_state(_args, _call, app) {
    const { store, drafts, verdicts, notices } = app;
    const song =
      activeSong(store.workspace) &&
      (await (await import('../services/songs/status')).describeSong(app));
    const { version, workspace, tab } = store.get();
    const active = activeSession(workspace);
    return {
      ...describeSelection(workspace),
      view: workspace.head.view,
      version,
      hasDraft: active !== undefined && drafts.textOf(active) !== undefined,
      audio: tab.audio,
      input: tab.input,
      tab: tab.kind,
      verdict: tab.verdict && { ...tab.verdict, stale: verdicts.get().due },
      job: tab.job,
      ...(song && { song }),
      ...(tab.projects.length > 0 && { projects: [...tab.projects] }),
      ...(notices.get().length > 0 && { notices: [...notices.get()] }),
    };
  },

  async set_view({ view }, _call, { store }) {
    await store.commit((workspace) => withHead(workspace, { view }));
    return { view };
  },

  async get_view_content({ diagram = 'process', summary, ...query }, call, app) {
    const view = query.view ?? app.store.workspace.head.view;
    if (view === 'run') {
      const content = await liveSpectrum(app, call);
      return { view, mime: 'application/json', content, sha1: app.live.patch.get()?.sha1 };
    }
    if (view === 'dsp') {
      const { sha1, filename } = requireSession(app.store.workspace, query);
      const content = await app.texts.get(sha1);
      app.typing.buffers.find({ sha1, filename })?.noteRead();
      return {
        view,
        mime: 'text/plain',
        content,
        sha1,
        filename,
        draft: app.drafts.textOf({ sha1, filename }),
      };
    }
    const { source, ...session } = await readPatchSource(app, query);
    const drawings =
      view === 'svg'
        ? listDiagrams(await app.compiler.diagrams(source, call))
        : listGraphs(await app.compiler.graphs(source, call), view);
    const stem = (name: string) => name.replace(/\.svg$/, '');
    const found = drawings.find(({ name }) => stem(name) === stem(diagram));
    if (!found) {
      throw new Failure(
        'not_found',
        `${session.filename} has no diagram ${JSON.stringify(diagram)}.`,
        'Call without `diagram`: the reply lists their names.',
      );
    }
    const listed = drawings.filter(
      ({ name }) => !summary || /^(?:process|effect)$/.test(stem(name)),
    );
    const diagrams = listed.map(({ name }) => name);
    const { mime, content } = summary ? { mime: 'text/plain', content: found.summarize() } : found;
    return { view, mime, content, ...session, diagrams };
  },

  async get_run_ui(query, call, app) {
    const { sha1, program } = await loadPatch(app, query, call);
    return { sha1, ui: buildUiTree(program).map((item) => ({ ...item })) };
  },
};
