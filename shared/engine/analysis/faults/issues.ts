import type { Issue } from '../../../contract/tools/report';
import { type Audio, firstNonFinite, peakOfAll, round, silenceDb, toDb } from '../audio';
import { truePeakDb } from '../loudness';
import type { Playback } from '../playback';
import { sayTime } from '../words';
import { aliasing } from './aliasing';
import { click } from './clicks';
import { clipping, dcOffset, phaseCancellation, tooQuiet, truePeak } from './level';
import { extendLazily, runaway, stuckNote } from './tail';

/** Some audio, with what has been measured of it already. */
export interface Evidence {
  /** As it was rendered. */
  raw: Audio;
  /** With 0 for each NaN and infinity. */
  audio: Audio;
  loudnessLufs: number;
  truePeakDb: number;
  /** Where it sounds in full, in milliseconds. */
  body: [number, number];
}

const mostIssues = 8;
const severities = ['severe', 'warning', 'info'];

/** What is wrong, worst first. What only follows from a worse fault is left out. */
export function findIssues({ raw, audio, body, ...levels }: Evidence, playback: Playback): Issue[] {
  const peak = peakOfAll(audio);
  const extended = extendLazily(audio, playback);
  const broken = [runaway(raw, playback, extended), nonFinite(raw)].filter(
    (issue) => issue !== null,
  );
  if (broken.length > 0) return broken;
  if (toDb(peak) <= silenceDb) return [silence(peak, playback)];
  return [
    ...blameRecording(levelFaults(audio, levels.truePeakDb), levels.truePeakDb, playback),
    stuckNote(audio, playback, extended),
    click(audio, playback),
    aliasing(audio, body, playback),
    playback.hasQuietInput ? null : tooQuiet(levels.loudnessLufs, peak),
    heavy(playback),
  ]
    .filter((issue) => issue !== null)
    .sort((a, b) => severities.indexOf(a.severity) - severities.indexOf(b.severity))
    .slice(0, mostIssues);
}

const levelFaults = (audio: Audio, peakDb: number) =>
  [clipping(audio) ?? truePeak(peakDb), dcOffset(audio), phaseCancellation(audio)].filter(
    (issue) => issue !== null,
  );

/** A fault that the recording which was fed in has too is only a remark, unless the peak has risen. */
function blameRecording(issues: Issue[], peakDb: number, { recording }: Playback): Issue[] {
  if (!recording || issues.length === 0) return issues;
  const fedDb = truePeakDb(recording.audio);
  const fed = levelFaults(recording.audio, fedDb).map(({ kind }) => kind);
  return issues.map((issue) => {
    const isWorse =
      (issue.kind === 'clipping' || issue.kind === 'true_peak') && peakDb > fedDb + 0.5;
    if (isWorse || !fed.includes(issue.kind)) return issue;
    return { ...issue, severity: 'info', message: `${issue.message} So does the input.` };
  });
}

/** 100, less 50 for the first severe issue and 15 for each other that is more than `info`. */
export function scoreIssues(issues: Issue[]): number {
  const faults = issues.filter(({ severity }) => severity !== 'info');
  const severe = faults.some(({ severity }) => severity === 'severe');
  return Math.max(0, 100 - 15 * faults.length - (severe ? 35 : 0));
}

function silence(peak: number, { silenceHint }: Playback): Issue {
  return {
    kind: 'silence',
    severity: 'severe',
    message:
      peak === 0
        ? 'It is silent: every sample is 0.'
        : `It is silent: nothing passes ${silenceDb} dBFS (the peak is ${round(toDb(peak))}).`,
    hint: silenceHint ?? 'Check that this is the sound that you meant.',
  };
}

function nonFinite(audio: Audio): Issue | null {
  const frame = firstNonFinite(audio);
  if (frame === null) return null;
  const atMs = round((1000 * frame) / audio.sampleRate, 1);
  const what = audio.channels.some((channel) => Number.isNaN(channel[frame])) ? 'NaN' : 'infinity';
  return {
    kind: 'non_finite',
    severity: 'severe',
    message: `It gives ${what}, first at ${sayTime(atMs)}.`,
    hint: 'Look for a division by 0, log or sqrt or pow of a value at or below 0, or an unstable filter. Guard with max(ma.EPSILON); si.smoo starts from 0. A probe on a named signal shows where it begins.',
    atMs,
  };
}

function heavy({ load }: Playback): Issue | null {
  if (!load || load.share < 1) return null;
  const voices = load.voices > 1 ? ` with ${load.voices} voices sounding` : '';
  return {
    kind: 'heavy',
    severity: 'info',
    message: `It is too slow for real time here: it needs ${round(100 * load.share)}% of a core${voices}.`,
    hint: 'Use fewer voices, move reverbs from the voice to effect, and smooth after pow, exp or tan rather than before.',
  };
}
