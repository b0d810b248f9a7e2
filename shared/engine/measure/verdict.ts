import type { SoundReport } from '../../contract/tools/report';
import { type Audio, mixToMono, sliceAudio } from '../analysis/audio';
import { centroidHz } from '../analysis/features';
import { loudnessLufs } from '../analysis/loudness';
import type { Marker, Playback } from '../analysis/playback';
import { analyzeSound } from '../analysis/report';
import type { Plan } from '../player/plan';
import { type Rendered, type RenderJob, buildInputs, render } from '../player/render';
import { describePlayback } from './playback';
import { createReplay } from './trial';

const loadTestS = 0.1;

export interface ReportedRender {
  /** As the patch gave it, NaN included. */
  audio: Rendered;
  marks: Marker[];
  report: SoundReport;
}

function timed(work: () => Rendered) {
  const start = performance.now();
  const audio = work();
  const audioMs = (1000 * audio.channels[0]!.length) / audio.sampleRate;
  return { audio, share: (performance.now() - start) / audioMs };
}

/** Plays a render job and reports on it, playing it again where a fault needs more evidence. */
export function renderAndReport(job: RenderJob): ReportedRender {
  const { plan } = job;
  const inputs = buildInputs(job);
  const { audio, share } = timed(() => render(job, inputs));
  const playback = describePlayback(job);
  const fed = inputs.length > 0 && plan.input.type !== 'impulse' && !playback.isInstrument;
  const input = fed
    ? measureInput(sliceAudio({ ...audio, channels: inputs }, 0, plan.frames))
    : undefined;
  const report = analyzeSound(audio, {
    ...playback,
    input,
    hasQuietInput: input ? input.loudnessLufs < -40 : inputs.length > 0 && !playback.isInstrument,
    load: measureLoad(job, share),
    replay: createReplay(job, share),
  });
  return { audio, marks: playback.marks ?? [], report };
}

const measureInput = (input: Audio) => ({
  loudnessLufs: loudnessLufs(input),
  centroidHz: centroidHz(mixToMono(input).samples, input.sampleRate),
});

/** Times every voice at once, if the take's own cost suggests that they might be too slow. */
function measureLoad(job: RenderJob, share: number): Playback['load'] {
  const { sampleRate, voices } = job.plan;
  if (share * Math.max(1, voices) < 0.4) return undefined;
  const plan: Plan = {
    ...job.plan,
    frames: Math.round(loadTestS * sampleRate),
    events: Array.from({ length: voices }, (_, voice) => ({
      frame: 0,
      type: 'noteOn',
      note: 36 + voice,
      velocity: 0.8,
    })),
  };
  // The best of three, since a pause of the thread is no fault of the patch.
  let best = Infinity;
  for (let turn = 0; turn < 3 && best >= 1; turn++) {
    best = Math.min(best, timed(() => render({ ...job, plan })).share);
  }
  return { share: best, voices };
}
