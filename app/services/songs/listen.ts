// A song's verdict, for calls that must answer in time however long the render takes.
import { Failure } from '../../../shared/contract/errors';
import { longestWaitMs } from '../../../shared/contract/tools/jobs';
import type { SongReport } from '../../../shared/contract/tools/songs';
import { round } from '../../../shared/engine/analysis/audio';
import { asPatchReport } from '../../../shared/engine/song/render/export';
import type { Call } from '../call';
import type { Context } from '../context';
import { renderSong, writeMaster } from './render';

/** What is left of a call's time is for writing the files. */
const waitMs = longestWaitMs - 15_000;

/** The song's render, or how far it has come when time is up. It then goes on, for a later call to join. */
export async function awaitRender(
  app: Context,
  call: Call,
  filename: string,
  started = performance.now(),
) {
  const [stop, answered] = [new AbortController(), new AbortController()];
  call.signal.addEventListener('abort', () => stop.abort(call.signal.reason), {
    signal: answered.signal,
  });
  let progress = { done: 0, total: 1, message: `Rendering ${filename}` };
  const onProgress = (done: number, total: number) => {
    progress = { ...progress, done, total };
    if (!answered.signal.aborted) call.reportProgress(progress);
  };
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<null>((resolve) => {
    timer = setTimeout(resolve, started + waitMs - performance.now(), null);
  });
  try {
    const done = await Promise.race([
      renderSong(app, filename, { signal: stop.signal, onProgress }),
      late,
    ]);
    return (
      done ?? { status: `The render is ${round((100 * progress.done) / progress.total)}% done.` }
    );
  } finally {
    clearTimeout(timer);
    answered.abort();
  }
}

async function listen(app: Context, call: Call, filename: string, started?: number) {
  try {
    const done = await awaitRender(app, call, filename, started);
    if ('status' in done) return { warnings: [`${done.status} Call render_song for its verdict.`] };
    const { render } = done;
    return {
      render,
      report: { ...render.report, ...(await writeMaster(app, render)) },
      warnings: render.warnings,
    };
  } catch (thrown) {
    const { message, hint } = Failure.from(thrown);
    return { warnings: [`The edit is stored, but could not be listened to. ${message} ${hint}`] };
  }
}

/** The verdict after an edit. The edit is stored, so a failure is only a warning. */
export async function listenToSong(
  ...args: Parameters<typeof listen>
): Promise<{ report?: SongReport; warnings: string[] }> {
  const { report, warnings } = await listen(...args);
  return { ...(report && { report }), warnings };
}

/** The same for `submit` and `edit_code`, whose report has a patch's fields too. */
export async function listenToSongText(
  app: Context,
  call: Call,
  text: { filename: string; sha1: string },
) {
  const { render, report, warnings } = await listen(app, call, text.filename);
  return { ...(render && { report: asPatchReport({ ...render, report }, text.sha1) }), warnings };
}
