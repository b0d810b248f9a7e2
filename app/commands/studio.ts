import { Failure } from '../../shared/contract/errors';
import type { Params } from '../../shared/contract/tools/fields';
import type { Take } from '../../shared/contract/tools/take';
import type { Keyboard } from '../../shared/engine/measure/scan-notes';
import type { Call } from '../services/call';
import { commitAndListen } from '../services/commit-and-listen';
import type { FileState } from '../services/commit-text';
import { compareWith, sayComparison } from '../services/compare-recording';
import type { Context } from '../services/context';
import { recentJobs } from '../services/jobs';
import { listenTo } from '../services/listening';
import { measureDynamics, measureResponse } from '../services/measure-effect';
import { openRecording } from '../services/open-recording';
import { buildPatch, countChannels, loadPatch, readPatchSource } from '../services/patch';
import { checkText } from '../services/source';
import type { Place } from '../workspace/buffers';
import { select } from '../workspace/selection';
import { requireSession } from '../workspace/sessions';
import { type Session, settingsOf } from '../workspace/state';
import { compareWithAudio } from './compare';
import { sharingHandlers } from './exchange';
import { probeHandlers } from './probes';
import { songViewHandlers } from './song-view';
import { draftHandlers } from './typing';

/** A candidate of a search. `frames` cuts it from its onset, as it is compared with a recording. */
export interface CandidateTake {
  jobId: number;
  params: Params;
  frames?: number | undefined;
}

/** What the studio draws unasked must not hold up a compile that somebody waits for. */
const inBackground = ({ signal }: Call) => ({ signal, background: true });

/**
 * The commands that only the studio calls, most of them because they reply with samples. They are
 * no part of the contract. Arguments and replies must survive a structured clone.
 */
export const studioHandlers = {
  ...sharingHandlers,
  ...probeHandlers,
  ...songViewHandlers,
  ...draftHandlers,

  /** Commits the draft as it is when its turn comes, so with every edit that came before it. */
  async commit_draft({ filename, sha1, isCurrent }: Place, call, app) {
    if (!isCurrent) {
      await app.store.commit((workspace) =>
        select(workspace, requireSession(workspace, { filename, sha1 }), Date.now()),
      );
    }
    const rewrite = ({ text = '', draft = text }: FileState) => ({ code: draft, base: draft });
    return commitAndListen(app, call, { filename, persistOnSuccessOnly: true, rewrite });
  },

  async listen_with_audio(take: Take, call, app) {
    const patch = await loadPatch(app, take, call);
    return listenTo(app, patch, take, call, { samples: true });
  },

  measure_response_curve: (take: Take, call, app) =>
    measureResponse(app, { ...take, image: false }, call),

  measure_dynamics_charts: (take: Take, call, app) =>
    measureDynamics(app, { ...take, image: false }, call),

  scan_notes_charts: async (args: Take & Keyboard, call, app) =>
    (await import('../services/scan-notes')).scanPatchNotes(app, args, call),

  async compare_with_sound({ sound, take }: { sound: string; take: Take }, call, app) {
    const recording = await openRecording(app, { sound }, call);
    const comparison = await compareWith(app, recording, take, call, { samples: true });
    return { ...comparison, summary: sayComparison(comparison) };
  },

  compare_with_audio: compareWithAudio,

  render_candidate({ jobId, params, frames }: CandidateTake, { signal }, { jobs, render }) {
    const played = recentJobs(jobs.get()).find(({ id }) => id === jobId)?.renderJob;
    if (!played) {
      throw new Failure('not_found', 'Another search has replaced this one.', 'Start it again.');
    }
    return render.run((worker) => worker.playCandidate(played, params, frames), {
      signal,
    });
  },

  async draw_diagrams(session: Partial<Session>, call, app) {
    const { source } = await readPatchSource(app, session);
    return app.compiler.diagrams(source, inBackground(call));
  },

  async draw_graphs(session: Session, call, app) {
    const { source } = await readPatchSource(app, session);
    return app.compiler.graphs(source, inBackground(call));
  },

  async lay_out_graph({ dot }: { dot: string }, { signal }, { layout }) {
    return { svg: await layout(dot, signal) };
  },

  async check_text({ text, ...session }: Session & { text: string }, call, app) {
    const checked = await checkText(app, session.filename, text, inBackground(call));
    if (!checked.ok) return checked;
    const settings = settingsOf(app.store.workspace, session.filename);
    const patch = checked.program && buildPatch(session, checked.program, settings);
    return { ok: checked.ok, channels: patch && countChannels(patch) };
  },
} satisfies Record<string, (args: never, call: Call, app: Context) => Promise<object>>;
