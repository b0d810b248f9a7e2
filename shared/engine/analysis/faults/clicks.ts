import type { Issue } from '../../../contract/tools/report';
import { sayList } from '../../../contract/wording';
import { type Audio, framesOf, peakOf, round, withoutNonFinite } from '../audio';
import { findClicks } from '../clicks';
import type { Playback } from '../playback';
import { sayTime } from '../words';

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

function describeClicks(audio: Audio, { marks = [] }: Playback): Issue | null {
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

const fadeMs = 10;

/** The audio with a short, smooth dip to silence at each of some times. */
function withDips({ sampleRate, channels }: Audio, timesMs: number[]): Audio {
  const reach = Math.round((fadeMs * sampleRate) / 1000);
  const dip = (samples: Float32Array) => {
    const dipped = samples.slice();
    for (const at of timesMs.map((ms) => Math.round((ms * sampleRate) / 1000))) {
      for (let i = Math.max(0, at - reach); i < Math.min(dipped.length, at + reach); i++) {
        dipped[i]! *= Math.sin((Math.PI / 2) * ((i - at) / reach)) ** 4;
      }
    }
    return dipped;
  };
  return { sampleRate, channels: channels.map(dip) };
}

/**
 * The clicks of a sound. Where a recording was fed in, it is fed again with its own clicks and its
 * two ends faded out: only what still clicks then is the patch's doing.
 */
export function click(audio: Audio, playback: Playback): Issue | null {
  const heard = describeClicks(audio, playback);
  const { recording } = playback;
  if (!heard || !recording) return heard;
  const endMs = (1000 * framesOf(recording.audio)) / audio.sampleRate;
  const timesMs = [0, ...findClicks(recording.audio).map(({ atMs }) => atMs), endMs];
  const again = recording.play(withDips(recording.audio, timesMs));
  if (!again) return heard;
  return (
    describeClicks(withoutNonFinite(again), playback) ?? {
      ...heard,
      severity: 'info',
      message: `${heard.message} That comes from the input, not from the patch.`,
      hint: 'Mend the recording there, or fade it in and out.',
    }
  );
}
