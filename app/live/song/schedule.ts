import type { Song } from '../../../shared/engine/song/song';
import { beatsPerBar, createClock, sectionSpans } from '../../../shared/engine/song/timing';
import { songBars, type Clock } from '../../../shared/engine/song/timing';
import { liveRate } from '../protocol';
import type { Clip, Faders, Stereo } from './protocol';

/** A render as playback reads it. A reader fills its arrays from a frame on, with silence past the end. */
export interface PlayableSong {
  song: Song;
  /** With the tail after the last bar. */
  frames: number;
  faders: Faders;
  levelling: number;
  readMaster(from: number, into: Stereo): void;
  strips: { name: string; read(from: number, into: Stereo): void }[];
}

/** What is played again and again: the song, one section by its name, or nothing. */
export interface Looping {
  loop: boolean;
  section: string | null;
}

/** Two renders, or two places in one, meet in a fade this long, which ends on the bar line. */
export const fadeFrames = 240;

interface Source extends PlayableSong {
  id: number;
  clock: Clock;
}

/** One bar of one render, on the context's frames from `from` up to `to`. */
interface ScheduledBar {
  source: Source;
  bar: number;
  from: number;
  to: number;
  /** The context's frame at which the render's first frame would be. */
  origin: number;
  fadesIn: boolean;
  /** The last bar rings out, also over the first when the song loops. */
  exit: 'joins' | 'fades' | 'rings';
}

const frameOf = ({ song, clock }: Source, bar: number) =>
  Math.round(clock.secondsAt(bar * beatsPerBar(song)) * liveRate);

const soundsUntil = ({ exit, to, origin, source }: ScheduledBar) =>
  exit === 'rings' ? Math.max(to, origin + source.frames) : to;

function barRange(song: Song, { loop, section }: Looping): [first: number, end: number] {
  const span = loop && sectionSpans(song).find((it) => it.section.name === section);
  const first = span ? span.beat / beatsPerBar(song) : 0;
  return [first, span ? first + span.section.bars : songBars(song)];
}

function cutClip(scheduled: ScheduledBar, start: number, end: number): Clip[] {
  const { source, from, to, origin, fadesIn, exit } = scheduled;
  const at = Math.max(start, origin, fadesIn ? from - fadeFrames : from);
  const frames = Math.min(end, soundsUntil(scheduled)) - at;
  if (frames <= 0) return [];
  const read = (reader: PlayableSong['readMaster']): Stereo => {
    const both = new Float32Array(2 * frames);
    const channels: Stereo = [both.subarray(0, frames), both.subarray(frames)];
    reader(at - origin, channels);
    for (const samples of channels) {
      for (let i = 0; i < Math.min(frames, from - at); i++)
        samples[i]! *= 1 - (from - at - i) / fadeFrames;
      if (exit !== 'fades') continue;
      for (let i = Math.max(0, to - fadeFrames - at); i < frames; i++)
        samples[i]! *= (to - at - i) / fadeFrames;
    }
    return channels;
  };
  const strips = source.strips
    .map((strip) => [strip.name, read(strip.read.bind(strip))] as const)
    .filter(([, channels]) => channels.some((samples) => samples.some(Boolean)));
  const { id: render, faders: rendered, levelling } = source;
  const master = read(source.readMaster.bind(source));
  return [{ at, frames, render, rendered, levelling, master, strips: new Map(strips) }];
}

/**
 * Lays a song's bars on the audio clock, one after the other. Each bar is taken from the render and
 * the looping that were the latest when it was laid, so a change comes in on a bar line.
 */
export class Schedule {
  looping: Looping = { loop: true, section: null };
  #source: Source | null = null;
  #bars: ScheduledBar[] = [];
  #renders = 0;

  get isEmpty(): boolean {
    return this.#bars.length === 0;
  }

  /** Makes this the render of the bars that are laid from now on. */
  setSource(playable: PlayableSong): void {
    this.#source = { ...playable, id: ++this.#renders, clock: createClock(playable.song) };
  }

  /** Takes back the bars whose sound starts at this frame or later, so that they are laid anew. */
  reopen(frame: number): void {
    const first = this.#bars[0];
    this.#bars = this.#bars.filter((bar) => bar === first || bar.from - fadeFrames < frame);
  }

  /** Goes to a bar, with the first of its sound at this frame. There must be a source. */
  jump(bar: number, frame: number): void {
    const from = frame + fadeFrames;
    this.#bars = this.#bars.filter((it) => it.from < from);
    const last = this.#bars.at(-1);
    if (last && last.to >= from) Object.assign(last, { to: from, exit: 'fades' });
    const [first, end] = barRange(this.#source!.song, this.looping);
    this.#lay(bar >= first && bar < end ? bar : first, from, true);
  }

  clear(): void {
    this.#bars = [];
  }

  /** What sounds from one frame up to another. */
  clips(start: number, end: number): Clip[] {
    while (!this.isEmpty && this.#bars.at(-1)!.to - fadeFrames < end && this.#layNext(start));
    return this.#bars.flatMap((bar) => cutClip(bar, start, end));
  }

  /** The bar that is played at a frame, with its fraction; null once the song has rung out. */
  barAt(frame: number): number | null {
    this.#bars = this.#bars.filter(
      (bar, at, all) => soundsUntil(bar) > frame || at === all.length - 1,
    );
    const now = this.#bars.findLast(({ from }) => from <= frame) ?? this.#bars[0];
    if (!now || (now.exit !== 'joins' && frame >= soundsUntil(now))) return null;
    const { source, origin, from, to } = now;
    const seconds = (Math.max(from, Math.min(frame, to)) - origin) / liveRate;
    return source.clock.beatAt(seconds) / beatsPerBar(source.song);
  }

  #layNext(earliest: number): boolean {
    const [last, source] = [this.#bars.at(-1)!, this.#source!];
    const [first, end] = barRange(source.song, this.looping);
    const goesOn = last.bar + 1 >= first && last.bar + 1 < end;
    const bar = goesOn ? last.bar + 1 : this.looping.loop ? first : null;
    const wasLast = last.bar + 1 === songBars(last.source.song);
    const from = last.exit === 'rings' ? Math.max(last.to, earliest) : last.to;
    if (wasLast && !bar) last.exit = 'rings';
    else last.exit = goesOn && source === last.source ? 'joins' : 'fades';
    if (bar === null) return false;
    this.#lay(bar, from, last.exit !== 'joins');
    return true;
  }

  #lay(bar: number, from: number, fadesIn: boolean): void {
    const source = this.#source!;
    const origin = from - frameOf(source, bar);
    const to = origin + frameOf(source, bar + 1);
    this.#bars.push({ source, bar, from, to, origin, fadesIn, exit: 'joins' });
  }
}
