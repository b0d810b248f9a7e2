import { transfer } from 'comlink';
import type { Issue } from '../../contract/tools/report';
import type { Audio } from '../analysis/audio';
import type { Lane } from '../analysis/picture/lanes';
import { drawSound } from '../analysis/picture/picture';
import type { Marker } from '../analysis/playback';
import type { Probe } from '../compiler/probes/compile';
import type { RenderJob } from '../player/render';
import { describeTraces, traceProbes } from './traces';

/** What is wanted beside the probes' figures. */
export interface TraceOutputs {
  /** The take's own sound, for a picture of it with the traces below. */
  sound?: { audio: Audio; marks: Marker[]; issues: Issue[] } | undefined;
  /** Each probe's samples. */
  lanes?: boolean | undefined;
}

const mostDrawnLanes = 8;

/** The worker's jobs for probes. */
export const traceJobs = {
  /** Plays a probed program for at most `budgetMs`, and reports on each probe. */
  readProbes(job: RenderJob, probes: Probe[], budgetMs: number, outputs: TraceOutputs) {
    const { traces, frames, stopped } = traceProbes(job, probes, budgetMs);
    const { sampleRate } = job.plan;
    const lanes = probes.map(({ name }, at): Lane => ({
      title: name,
      signals: traces[at]!.flatMap(({ samples, firstFrame }) =>
        samples && firstFrame !== null ? [samples] : [],
      ),
    }));
    const drawn = lanes.filter(({ signals }) => signals.length > 0).slice(0, mostDrawnLanes);
    const { sound } = outputs;
    const why =
      stopped === 'time'
        ? 'there was no time for more: give a shorter take, or fewer voices'
        : 'the patch then trapped';
    const result = {
      readings: probes.map((probe, at) => describeTraces(probe, traces[at]!, frames, sampleRate)),
      warning:
        stopped &&
        `The probes cover only the first ${Math.floor((1000 * frames) / sampleRate)} ms, since ${why}.`,
      picture: sound ? drawSound(sound.audio, { ...sound, lanes: drawn }) : null,
      lanes: outputs.lanes ? lanes : [],
    };
    return transfer(
      result,
      result.lanes.flatMap(({ signals }) => signals.map(({ buffer }) => buffer)),
    );
  },
};
