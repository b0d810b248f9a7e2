import type { Program } from '../player/program';
import type { Issue } from '../../contract/tools/report';
// What `listen` and `render_audio` do with a prepared take, in the tab and on the command line.
import type { Report } from '../../contract/tools/report';
import { computeFingerprint } from '../player/fingerprint';
import type { JobOptions } from '../workers/pool';
import type { RenderService } from '../workers/render-service';
import type { ListenOutputs, ListenResult } from './listen-jobs';
import { type PreparedTake, echoTake } from './take';

/** The channels of a take's WAV, unless a caller asks for a number: mono goes to both sides. */
export const wavChannels = ({ renderJob: { plan } }: PreparedTake): number =>
  Math.max(2, plan.channels);

/** What a reply says about a render with this many channels, apart from its levels. */
export async function describeRender(prepared: PreparedTake, channels: number, durationMs: number) {
  const { patch, renderJob } = prepared;
  const { sampleRate, voices } = renderJob.plan;
  const fingerprint = await computeFingerprint(renderJob, channels);
  return { sha1: patch.sha1, fingerprint, sampleRate, channels, durationMs, polyVoices: voices };
}

/** A patch's report, with the outputs that were asked for. */
export type ListenOutcome = ListenResult & { report: Report };

/** The issue of a patch that fails in single precision and not in double. */
const precisionIssue = ({ message, atMs }: Issue): Issue => ({
  kind: 'precision',
  severity: 'severe',
  message: `${message} In double precision it does not, so rounding is the cause.`,
  hint: 'Add declare options "[precision:double]"; or use a filter that bears rounding, such as fi.svf.bp, or a high-pass and a low-pass in series.',
  ...(atMs !== undefined && { atMs }),
});

/** The take that a listen played in the end, which may have been amended. */
export const asListened = (
  prepared: PreparedTake,
  { plan, take = prepared.take }: ListenResult,
): PreparedTake => ({
  ...prepared,
  take,
  renderJob: { ...prepared.renderJob, plan },
});

/**
 * Plays a take in a worker, and reports on it. A patch that runs away or gives NaN is tried in
 * double precision, if `compileDouble` gives that program.
 */
export async function listenToTake(
  render: RenderService,
  prepared: PreparedTake,
  outputs: ListenOutputs,
  options: Partial<JobOptions>,
  compileDouble?: () => Promise<Program>,
): Promise<ListenOutcome> {
  const { patch, renderJob, open, warnings } = prepared;
  let result = await render.run((worker) => worker.listen(renderJob, outputs, { open }), options);
  const listened = asListened(prepared, result);
  const job = listened.renderJob;

  const fault = result.report.issues.find(
    ({ kind, severity }) => severity === 'severe' && (kind === 'runaway' || kind === 'non_finite'),
  );
  if (fault && compileDouble && job.program.precision === 'single') {
    const trial = await compileDouble()
      .then((program) =>
        render.run((worker) => worker.trial({ ...job, program }, {}, false), options),
      )
      // The report stands without this.
      .catch(() => null);
    options.signal?.throwIfAborted();
    if (trial && (trial.fault?.kind ?? 'clipping') === 'clipping') {
      const cause = precisionIssue(fault);
      result = {
        ...(await render.run((worker) => worker.listen(job, outputs, { cause }), options)),
        take: result.take,
      };
    }
  }
  const played = { sha1: patch.sha1, take: echoTake(listened) };
  return {
    ...result,
    report: { ...result.report, ...played, ...(warnings.length > 0 && { warnings }) },
  };
}
