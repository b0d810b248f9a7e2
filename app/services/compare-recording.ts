import { Failure } from '../../shared/contract/errors';
import { limits } from '../../shared/contract/limits';
import type { Difference } from '../../shared/contract/tools/measure';
import type { Report } from '../../shared/contract/tools/report';
import type { Take } from '../../shared/contract/tools/take';
import { sayList } from '../../shared/contract/wording';
import { type Audio, framesOf, round } from '../../shared/engine/analysis/audio';
import { sayCloseness, sayHz, sentence } from '../../shared/engine/analysis/words';
import { takeLikeRecording } from '../../shared/engine/measure/recording-take';
import { defaultSampleRate } from '../../shared/engine/player/plan';
import type { Call } from './call';
import type { Context } from './context';
import { echoTake, prepareListen } from './listening';
import type { Recording } from './open-recording';
import { loadPatch } from './patch';
import { type TimeBudget, startTimeBudget } from './time-budget';

/** Two minutes of stereo at 96 kHz. */
const mostSamples = 23_040_000;
/** Of that, at most this much is looked through for a sound to compare. */
const longestComparedMs = 30_000;

interface Span {
  fromMs?: number | undefined;
  toMs?: number | undefined;
}

/** The length in milliseconds. */
export const lengthMs = (audio: Audio) => (1000 * framesOf(audio)) / audio.sampleRate;

/** A copy, since a view of a long sound would take all of it to a worker. */
export function copySpan({ sampleRate, channels }: Audio, fromMs: number, toMs: number): Audio {
  const from = Math.floor((fromMs * sampleRate) / 1000);
  const to = Math.max(from + 1, Math.round((toMs * sampleRate) / 1000));
  return { sampleRate, channels: channels.map((channel) => channel.slice(from, to)) };
}

/** The part of a recording that was asked for, cut to what one call can measure. */
export function resolveSpan({ name, audio }: Recording, { fromMs = 0, toMs = Infinity }: Span) {
  const endMs = Math.min(toMs, lengthMs(audio));
  if (fromMs >= endMs) {
    throw new Failure(
      'invalid_args',
      `Nothing of ${name} lies after ${fromMs} ms and before ${round(endMs)} ms.`,
      'Give a fromMs before toMs and before the end of the recording.',
    );
  }
  const mostMs = (1000 * mostSamples) / audio.sampleRate / audio.channels.length;
  const keptMs = Math.min(endMs, fromMs + Math.min(limits.renderMs, mostMs));
  return { fromMs, toMs: keptMs, isCapped: keptMs < endMs };
}

/** How far a patch is from a recording. */
export interface Comparison extends Pick<Report, 'sha1' | 'take'> {
  distance: number;
  differences: Difference[];
  warnings: string[];
  /** What was compared of each, from its onset. */
  sounds: { patch: Audio; recording: Audio } | null;
}

/** Plays a patch as a recording was played, and says how they differ. */
export async function compareWith(
  app: Context,
  recording: Recording,
  take: Take,
  call: Pick<Call, 'files' | 'signal'>,
  {
    samples = false,
    job = startTimeBudget(call).job,
    ...span
  }: Span & Partial<Pick<TimeBudget, 'job'>> & { samples?: boolean } = {},
): Promise<Comparison> {
  const patch = await loadPatch(app, take, { signal: call.signal, precision: take.precision });
  const own = recording.audio.sampleRate;
  // At a low rate the patch's filters would be out of their range.
  const usual = own >= 44_100 && own <= 96_000 ? own : defaultSampleRate;
  const sampleRate = Math.round(take.sampleRate ?? usual);
  const { fromMs, toMs } = resolveSpan(recording, span);
  const whole = copySpan(
    await recording.at(sampleRate),
    fromMs,
    Math.min(toMs, fromMs + longestComparedMs),
  );
  const target = await app.render.run((worker) => worker.readTarget(whole), job());
  const imitation = takeLikeRecording(
    patch.program,
    { ...take, sampleRate },
    target.profile,
    recording,
  );
  const prepared = await prepareListen(app, patch, imitation.take, call);
  const { audio, ...compared } = await app.render.run(
    (worker) => worker.compare(prepared.renderJob, target, { highHz: 0.48 * own, samples }),
    job(),
  );
  const narrow = `The recording holds nothing above ${sayHz(own / 2)}, so the patch may seem brighter than it should.`;
  return {
    ...compared,
    sha1: patch.sha1,
    take: echoTake(prepared),
    warnings: [...imitation.warnings, ...prepared.warnings, ...(own < 32_000 ? [narrow] : [])],
    sounds: audio && { patch: audio, recording: target.audio },
  };
}

/** How close the two are, and in what they differ. */
export function sayComparison({ distance, differences }: Comparison): string {
  const aspects = sayList(differences.map(({ aspect }) => aspect));
  const rest = aspects ? `they differ in ${aspects}` : 'no single difference stands out';
  return sentence(
    `the patch and the recording are ${sayCloseness(distance)} (distance ${distance}); ${rest}`,
  );
}
