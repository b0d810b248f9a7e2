import { type Audio, distinctChannels, peakOf, rmsOf, silenceDb, toDb } from '../analysis/audio';
import { stuckNote } from '../analysis/faults/tail';
import type { NoteReading } from '../analysis/keyboard/judge';
import { loudnessLufs } from '../analysis/loudness';
import { findBody, measureContour } from '../analysis/shape';
import { measureTuning } from '../analysis/tuning';
import type { RenderJob } from '../player/render';
import { playForFault } from './trial';

/** Several cycles of any vibrato. */
const longestBodyMs = 680;

/** Detuned sides may cancel in their mean, so one channel is read. */
function loudestChannel(audio: Audio): Float32Array {
  const channels = distinctChannels(audio);
  if (channels.length === 1) return channels[0]!;
  const levels = channels.map((channel) => rmsOf(channel));
  return channels[levels.indexOf(Math.max(...levels))]!;
}

/** Plays a job that holds one note, and measures what a scan of the keyboard compares. */
export function runNoteTrial(job: RenderJob): NoteReading & { ms: number } {
  const start = performance.now();
  const { note, velocity, frame } = job.plan.events.find((it) => it.type === 'noteOn')!;
  const { fault, played } = playForFault(job);
  const done = (found: Partial<NoteReading>) => ({
    ...{ note, velocity, fault, sound: null, ...found },
    ms: performance.now() - start,
  });
  if (!played) return done({});

  const { audio, playback, extended } = played;
  const { sampleRate } = audio;
  const samples = loudestChannel(audio).subarray(frame);
  const contour = measureContour(samples, sampleRate);
  const { levels, stepMs } = contour;
  const peak = peakOf(levels);
  if (toDb(Math.SQRT2 * peak) <= silenceDb) {
    const hint = 'Look for a cutoff, a delay or a table index that leaves its range at this key.';
    return done({ fault: fault ?? { kind: 'silence', message: 'It is silent.', hint } });
  }
  const [from, to] = findBody(contour, longestBodyMs).map((ms) =>
    Math.round((ms * sampleRate) / 1000),
  );
  const last = levels.findLastIndex((level) => level >= 0.01 * peak);
  const lasts = last >= levels.length - 2;
  const stuck = !fault && lasts && stuckNote(audio, playback, extended);
  return done({
    ...(stuck && { fault: { kind: 'stuck_note', message: stuck.message, hint: stuck.hint } }),
    sound: {
      tuning: measureTuning(samples.subarray(from, to), sampleRate, note),
      loudnessLufs: loudnessLufs(audio),
      lengthMs: (last + 1) * stepMs,
      lasts,
    },
  });
}
