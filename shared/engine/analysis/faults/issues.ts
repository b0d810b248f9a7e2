import type { Issue } from '../../../contract/tools/report';
import { sayList } from '../../../contract/wording';
import { type Audio, firstNonFinite, peakOf, peakOfAll, round, silenceDb, toDb } from '../audio';
import { findClicks } from '../clicks';
import type { Playback } from '../playback';
import { sayTime } from '../words';
import { aliasing } from './aliasing';
import { clipping, dcOffset, phaseCancellation, tooQuiet } from './level';
import { extendLazily, runaway, stuckNote } from './tail';

/** Some audio, with what has been measured of it already. */
export interface Evidence {
  /** As it was rendered. */
  raw: Audio;
  /** With 0 for each NaN and infinity. */
  audio: Audio;
  loudnessLufs: number;
  /** Where it sounds in full, in milliseconds. */
  body: [number, number];
}

const mostIssues = 8;
const severities = ['severe', 'warning', 'info'];

/** What is wrong, worst first. What only follows from a worse fault is left out. */
export function findIssues(
  { raw, audio, loudnessLufs, body }: Evidence,
  playback: Playback,
): Issue[] {
  const peak = peakOfAll(audio);
  const extended = extendLazily(audio, playback);
  const broken = [runaway(raw, playback, extended), nonFinite(raw)].filter(
    (issue) => issue !== null,
  );
  if (broken.length > 0) return broken;
  if (toDb(peak) <= silenceDb) return [silence(peak, playback)];
  return [
    clipping(audio),
    stuckNote(audio, playback, extended),
    click(audio, playback),
    dcOffset(audio),
    phaseCancellation(audio),
    aliasing(audio, body, playback),
    playback.hasQuietInput ? null : tooQuiet(loudnessLufs, peak),
    heavy(playback),
  ]
    .filter((issue) => issue !== null)
    .sort((a, b) => severities.indexOf(a.severity) - severities.indexOf(b.severity))
    .slice(0, mostIssues);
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
    hint: 'Look for a division by 0, log or sqrt or pow of a value at or below 0, or an unstable filter. Guard with max(ma.EPSILON); si.smoo starts from 0.',
    atMs,
  };
}

const clickHints = {
  on: 'Fade in: multiply by en.asr(0.005, 1, 0.05, gate) rather than by the gate itself.',
  off: 'Fade out: give the envelope a release of 10 ms or more, and do not multiply by the gate itself.',
  set: 'Smooth the control with si.smoo; for a delay time use de.sdelay.',
  none: 'Something jumps: a comparison, select2, a square LFO, a phase reset or a delay time. Smooth it with si.smoo, or crossfade.',
};

const longestLatencyMs = 50;

/** How the audio begins is no click, also where a limiter's look-ahead makes it begin late. */
function isLateStart({ channels, sampleRate }: Audio, atMs: number): boolean {
  const before = Math.floor(((atMs - 1) * sampleRate) / 1000);
  return atMs < longestLatencyMs && channels.every((it) => peakOf(it, 0, before) === 0);
}

function click(audio: Audio, { marks = [] }: Playback): Issue | null {
  const clicks = findClicks(audio)
    .map((found) => ({
      ...found,
      // A latency may put the click a little after its cause.
      cause: marks.findLast(({ atMs }) => found.atMs > atMs - 1 && found.atMs < atMs + 8),
    }))
    .filter(({ atMs, cause }) => cause ?? !isLateStart(audio, atMs));
  const [first] = clicks;
  if (!first) return null;
  const times = clicks
    .slice(0, 3)
    .map(({ atMs, cause }) => `${sayTime(atMs)}${cause ? ` (${cause.label})` : ''}`);
  const worst = clicks.reduce((a, b) => (b.size > a.size ? b : a));
  const count = clicks.length === 1 ? 'A click' : `${clicks.length} clicks`;
  return {
    kind: 'click',
    severity: 'warning',
    message: `${count}${clicks.length > 3 ? ', first' : ''} at ${sayList(times)}: the wave jumps by ${clicks.length > 1 ? 'up to ' : ''}${Number(worst.size.toPrecision(2))}.`,
    hint: clickHints[worst.cause?.kind ?? 'none'],
    atMs: round(first.atMs, 1),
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
