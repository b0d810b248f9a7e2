import { clamp, framesOf, type Audio } from '../../../shared/engine/analysis/audio';

/** A stretch of a sound. */
export interface Span {
  fromMs: number;
  toMs: number;
}

const shortestMs = 2;

export const wholeSpan = (audio: Audio): Span => ({
  fromMs: 0,
  toMs: (1000 * framesOf(audio)) / audio.sampleRate,
});

export const lengthOf = ({ fromMs, toMs }: Span): number => toMs - fromMs;

/** Where a time lies in a span, from 0 to 1. */
export const shareOf = (span: Span, ms: number): number => (ms - span.fromMs) / lengthOf(span);

export const percent = (share: number): string => `${100 * share}%`;

/** A span of this length that has `atMs` at `share` of its way, as far as the whole allows. */
export function placeSpan(whole: Span, lengthMs: number, atMs: number, share: number): Span {
  const length = clamp(lengthMs, shortestMs, whole.toMs);
  const fromMs = clamp(atMs - share * length, 0, whole.toMs - length);
  return { fromMs, toMs: fromMs + length };
}

/** A copy of a span's samples and of a margin round them, with the span's own place in it. */
export function excerpt({ sampleRate, channels }: Audio, span: Span, marginMs = 0) {
  const frameAt = (ms: number) => Math.max(0, Math.round((ms * sampleRate) / 1000));
  const [start, end] = [frameAt(span.fromMs - marginMs), frameAt(span.toMs + marginMs)];
  return {
    audio: { sampleRate, channels: channels.map((channel) => channel.slice(start, end)) },
    from: frameAt(span.fromMs) - start,
    to: frameAt(span.toMs) - start,
  };
}

/** Places what was drawn for one span within another, until its own drawing has come. */
export const overlay = (drawn: Span, shown: Span) => ({
  left: percent(shareOf(shown, drawn.fromMs)),
  width: percent(lengthOf(drawn) / lengthOf(shown)),
});
