import type { Issue } from '../../../contract/tools/report';
import {
  type Audio,
  firstNonFinite,
  framesOf,
  meanOf,
  peakOfAll,
  rmsOf,
  round,
  toDb,
  withoutNonFinite,
} from '../audio';
import type { Playback } from '../playback';
import { sayTime, signed } from '../words';

/** How much longer a patch is played where its end leaves a doubt: past any swell or release. */
const onwardMs = 16_000;

/** The same audio played on for longer. It is rendered only if asked for, and only once. */
export type ExtendedRender = () => Audio | null;

/** Gives the means to play the audio on for longer, should its end be unclear. */
export function extendLazily(audio: Audio, { replay }: Playback): ExtendedRender {
  let extended: Audio | null | undefined;
  const durationMs = (1000 * framesOf(audio)) / audio.sampleRate + onwardMs;
  return () => (extended === undefined ? (extended = replay?.({ durationMs }) ?? null) : extended);
}

/** The peak over every channel in each of some equal parts of a stretch. */
function peaksOver(audio: Audio, from: number, to: number, parts: number): number[] {
  const edge = (part: number) => Math.round(from + (part * (to - from)) / parts);
  return Array.from({ length: parts }, (_, part) => peakOfAll(audio, edge(part), edge(part + 1)));
}

const climbs = (peaks: number[], factor: number) =>
  peaks.every((peak, part) => part === 0 || peak > factor * peaks[part - 1]!);

/** The last peak of audio whose level grows to its end, or to its overflow; else null. */
function findGrowth(
  audio: Audio,
  { releasedAtMs }: Playback,
  end = firstNonFinite(audio) ?? framesOf(audio),
): { peak: number; atMs: number } | null {
  const overflows = end < framesOf(audio);
  const released = ((releasedAtMs ?? Infinity) * audio.sampleRate) / 1000;
  const isLongAfter = end - released > 10 * audio.sampleRate;
  if (!isLongAfter && peakOfAll(audio, Math.floor(0.75 * end), end) <= 2) return null;
  const passes = (size: number) =>
    Math.min(
      ...audio.channels.map((channel) => {
        const at = channel.findIndex((sample) => Math.abs(sample) > size);
        return at < 0 ? end : at;
      }),
    );
  const quarters = peaksOver(audio, Math.min(end, passes(1e-4)), end, 4);
  const peak = quarters[3]!;
  // A swell levels off under full scale, and a loud sound is steady. Only feedback does neither.
  const exploded = peak > 1e6 && climbs(peaksOver(audio, passes(10), end, 3), 3);
  const swelled = !overflows && peak > 2 && climbs(quarters, 1.1);
  const feedsItself = isLongAfter && climbs(peaksOver(audio, released, end, 4), 1.05);
  if (!exploded && !swelled && !(feedsItself && peak > 0.01)) return null;
  return { peak, atMs: (1000 * Math.min(end, passes(1))) / audio.sampleRate };
}

/** Whether the last quarter is above the one before, and is not merely back where it has been. */
function isRising(audio: Audio, { marks = [] }: Playback): boolean {
  const quarter = framesOf(audio) / 4;
  const peakIn = (part: number) =>
    peakOfAll(audio, Math.round(part * quarter), Math.round((part + 1) * quarter));
  const last = peakIn(3);
  // A note or an input may have been louder than what grows after it.
  return last > 1e-3 && last > 1.01 * peakIn(2) && (marks.length > 0 || last > 1.01 * peakIn(1));
}

/** A level that grows without end. `audio` is as it was rendered, with any NaN and infinity. */
export function runaway(audio: Audio, playback: Playback, extended: ExtendedRender): Issue | null {
  const frames = framesOf(audio);
  const end = firstNonFinite(audio) ?? frames;
  let grown = findGrowth(audio, playback, end);
  if (end === frames && (grown?.peak ?? 0) < 1e6 && isRising(audio, playback)) {
    const longer = extended();
    if (longer) grown = findGrowth(longer, playback);
  }
  if (!grown) return null;
  const { peak, atMs } = grown;
  const reach = peak > 1e10 ? 'overflows' : `goes on to ${signed(toDb(peak))} dBFS`;
  return {
    kind: 'runaway',
    severity: 'severe',
    message:
      peak > 1
        ? `The level grows without end: it passes full scale at ${sayTime(atMs)} and ${reach}.`
        : `The level keeps growing with nothing to drive it, and is still rising at ${sayTime(atMs)}.`,
    hint: 'Keep the gain around every ~ loop under 1, filters included. Keep cutoffs under ma.SR/2 and Q above 0.',
    ...(peak > 1 && atMs < (1000 * frames) / audio.sampleRate && { atMs: round(atMs) }),
  };
}

/** The level of the loudest channel between two times, without its DC. */
function levelBetween({ channels, sampleRate }: Audio, fromMs: number, toMs: number): number {
  const [from, to] = [fromMs, toMs].map((ms) => Math.round((ms * sampleRate) / 1000));
  const powers = channels.map((it) => rmsOf(it, from, to) ** 2 - meanOf(it, from, to) ** 2);
  return Math.sqrt(Math.max(0, ...powers));
}

/** An instrument that still sounds, and is not decaying, long after its last note ended. */
export function stuckNote(
  audio: Audio,
  playback: Playback,
  extended: ExtendedRender,
): Issue | null {
  const { releasedAtMs, isInstrument } = playback;
  if (!isInstrument || releasedAtMs === undefined) return null;
  const endMs = (1000 * framesOf(audio)) / audio.sampleRate;
  const third = (endMs - releasedAtMs) / 3;
  const held = levelBetween(audio, 0, releasedAtMs);
  // Hiss far below the note is part of the sound.
  const audible = Math.max(3e-4, 0.03 * held);
  const atEnd = levelBetween(audio, endMs - third, endMs);
  if (atEnd < audible || atEnd < 0.6 * levelBetween(audio, endMs - 2 * third, endMs - third)) {
    return null;
  }
  const longer = extended();
  if (!longer) return null;
  const [midway, last] = [0.5, 1].map((share) => {
    const toMs = endMs + share * onwardMs;
    return levelBetween(withoutNonFinite(longer), toMs - 4000, toMs);
  }) as [number, number];
  if (last < audible || last < 0.8 * midway) return null;
  return {
    kind: 'stuck_note',
    severity: 'warning',
    message: `The note does not end: ${round((endMs + onwardMs - releasedAtMs) / 1000)} s after note-off it still sounds at ${round(toDb(last))} dBFS.`,
    hint: 'Multiply the whole voice by an envelope that gate drives, such as en.adsr(0.01, 0.1, 0.8, 0.3, gate), and keep any feedback under 1.',
    atMs: round(releasedAtMs),
  };
}
