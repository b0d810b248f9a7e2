import { expect, test } from 'vitest';
import { SongMixer } from '../../../app/live/song/mixer';
import { fadeFrames, Schedule } from '../../../app/live/song/schedule';
import { toSong } from '../../../shared/engine/song/parse';

/** A bar of one beat at 240 bpm. */
const bar = 12_000;
const faders = (a = 1, b = 1) => ({
  strips: new Map(Object.entries({ a: [a, a], b: [b, b] })),
  master: 1,
  feeds: new Map(),
});

/** A render of three bars whose master is a function of its frame. Its strips are constant. */
function render(
  master,
  {
    tail = 0,
    tempo = 240,
    sections = [
      { name: 'A', bars: 1 },
      { name: 'B', bars: 2 },
    ],
  } = {},
) {
  const song = toSong({ tempo, meter: 1, sections });
  const frames = (sections.reduce((sum, it) => sum + it.bars, 0) * bar * 240) / tempo + tail;
  const reader = (sample) => (from, into) => {
    for (const side of into)
      for (const i of side.keys()) side[i] = from + i < frames ? sample(from + i) : 0;
  };
  const strips = [
    { name: 'a', read: reader(() => 0.25) },
    { name: 'b', read: reader(() => 0.5) },
  ];
  return { song, frames, faders: faders(), levelling: 1, readMaster: reader(master), strips };
}

/** Plays as the page does, a second ahead. Frame 0 of the result is the start of the first bar. */
function play(source, length, changes = {}, looping = { loop: true, section: null }) {
  const [schedule, mixer] = [new Schedule(), new SongMixer()];
  schedule.looping = looping;
  schedule.setSource(source);
  schedule.jump(0, 0);
  const heard = new Float32Array(length + fadeFrames + 128);
  let sent = 0;
  for (let frame = 0; frame < length + fadeFrames; frame += 128) {
    if (changes[frame]) {
      changes[frame]({ schedule, mixer, frame });
      schedule.reopen((sent = frame));
    }
    for (; sent < frame + 48_000; sent += 5000)
      mixer.handle({ type: 'play', from: sent, clips: schedule.clips(sent, sent + 5000) });
    schedule.barAt(frame);
    mixer.process(frame, [heard.subarray(frame, frame + 128), new Float32Array(128)]);
  }
  return { heard: heard.subarray(fadeFrames, fadeFrames + length), schedule };
}

const ramp = (frame) => frame + 1;
const expected = (length, sample) => Float32Array.from({ length }, (_, frame) => sample(frame));
const firstDifference = (heard, sample) =>
  heard.findIndex((it, frame) => it !== Math.fround(sample(frame)));

test('a song loops to the sample, with its tail ringing over its start', () => {
  const { heard } = play(render(ramp, { tail: 5000 }), 7 * bar);
  const looped = (frame) => {
    const at = frame % (3 * bar);
    return ramp(at) + (frame >= 3 * bar && at < 5000 ? ramp(at + 3 * bar) : 0);
  };
  expect(firstDifference(heard, looped)).toBe(-1);
});

test('a new render comes in at the next bar, in a fade that ends there', () => {
  const next = render(() => 2);
  const { heard } = play(
    render(() => 1),
    3 * bar,
    { 14_080: ({ schedule }) => schedule.setSource(next) },
  );
  const wanted = expected(
    3 * bar,
    (frame) => 1 + Math.max(0, Math.min(1, 1 - (2 * bar - frame) / fadeFrames)),
  );
  expect(heard.findIndex((it, frame) => Math.abs(it - wanted[frame]) > 1e-6)).toBe(-1);
});

test('renders that come at any moment leave no gap', () => {
  const swap = ({ schedule }) => schedule.setSource(render(() => 1));
  const moments = Array.from({ length: 20 }, (_, i) => [128 * (31 * i + 3), swap]);
  const { heard } = play(
    render(() => 1),
    7 * bar,
    Object.fromEntries(moments),
  );
  expect(heard.findIndex((it) => Math.abs(it - 1) > 1e-6)).toBe(-1);
});

test('another tempo goes on at the same bar, and a shorter song from its start', () => {
  const slower = render(ramp, { tempo: 120 });
  const { heard } = play(render(ramp), 2 * bar, {
    128: ({ schedule }) => schedule.setSource(slower),
  });
  expect(heard[bar]).toBe(ramp(2 * bar));
  const shorter = render(ramp, { sections: [{ name: 'A', bars: 1 }] });
  const cut = play(render(ramp), 3 * bar, {
    14_080: ({ schedule }) => schedule.setSource(shorter),
  });
  expect(cut.heard[2 * bar + 10]).toBe(ramp(10));
});

test('one section loops by itself', () => {
  const { heard } = play(render(ramp), 5 * bar, {}, { loop: true, section: 'B' });
  expect([0, 1, 2, 3, 4].map((n) => (heard[n * bar] - 1) / bar)).toEqual([1, 2, 1, 2, 1]);
});

test('with no loop the song ends after its tail', () => {
  const { heard, schedule } = play(
    render(ramp, { tail: 100 }),
    4 * bar,
    {},
    { loop: false, section: null },
  );
  expect(firstDifference(heard, (frame) => (frame < 3 * bar + 100 ? ramp(frame) : 0))).toBe(-1);
  expect(schedule.barAt(4 * bar)).toBeNull();
});

test('a fader is heard at once and smoothly, and the master returns with its render', () => {
  const moved = { ...render(() => 0.9), faders: faders(1, 0) };
  const { heard } = play(
    render(() => 0.7),
    2 * bar,
    {
      1280: ({ mixer }) => mixer.handle({ type: 'faders', faders: faders(1, 0) }),
      6400: ({ schedule }) => schedule.setSource(moved),
    },
  );
  expect(heard[1000]).toBeCloseTo(0.7, 6);
  expect(heard[1280 - fadeFrames + 960]).toBeCloseTo(0.25, 1);
  expect(heard[8000]).toBe(0.25);
  expect(heard[bar + 1]).toBeCloseTo(0.9, 6);
  expect(Math.max(...heard.map((it, i) => Math.abs(it - (heard[i - 1] ?? it))))).toBeLessThan(
    0.005,
  );
});
