// What `listen` and `render_audio` do with a prepared take, in the tab and on the command line.
import type { Report } from '../../contract/tools/report';
import { computeFingerprint } from '../player/fingerprint';
import type { JobOptions } from '../workers/pool';
import type { RenderService } from '../workers/render-service';
import type { ListenOutputs, ListenResult } from './listen-jobs';
import { type PreparedTake, echoTake } from './take';

/** The channels of a take's WAV, unless a caller asks for a number: mono goes to both sides. */
export const wavChannels = ({ performance: { plan } }: PreparedTake): number =>
  Math.max(2, plan.channels);

/** What a reply says about a render with this many channels, apart from its levels. */
export async function describeRender(prepared: PreparedTake, channels: number, durationMs: number) {
  const { patch, performance } = prepared;
  const { sampleRate, voices } = performance.plan;
  const fingerprint = await computeFingerprint(performance, channels);
  return { sha1: patch.sha1, fingerprint, sampleRate, channels, durationMs, polyVoices: voices };
}

/** A patch's report, with the outputs that were asked for. */
export type ListenOutcome = ListenResult & { report: Report };

/** Plays a take in a worker, and reports on it. */
export async function listenToTake(
  render: RenderService,
  prepared: PreparedTake,
  outputs: ListenOutputs,
  options: Partial<JobOptions>,
): Promise<ListenOutcome> {
  const { patch, performance, warnings } = prepared;
  const result = await render.run((worker) => worker.listen(performance, outputs), options);
  const played = { sha1: patch.sha1, take: echoTake(prepared) };
  return {
    ...result,
    report: { ...result.report, ...played, ...(warnings.length > 0 && { warnings }) },
  };
}
