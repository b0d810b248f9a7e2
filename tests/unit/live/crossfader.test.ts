import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Crossfader } from '../../../app/live/crossfader';
import { OutputHistory } from '../../../app/live/output-history';
import { Limiter, OutputMixer } from '../../../app/live/output-mixer';
import { preparePlayer } from '../../../shared/engine/player/prepare';
import { amplitudeAt } from '../../support/tones';
import { patch, peakOf, rate } from '../player/play';

/** A load as the worklet gets it: prepared, and moved from another thread. */
function loadOf(program, voices = 0, sounds = {}) {
  const setup = preparePlayer(program, { sampleRate: rate, voices, sounds });
  return { program, setup: structuredClone(setup, { transfer: [setup.image.buffer] }), values: {} };
}

function run(crossfader, quanta, channel = 0) {
  const samples = new Float32Array(quanta * 128);
  for (let i = 0; i < quanta; i++) {
    const channels = crossfader.process([]);
    samples.set(channels[channel % channels.length], i * 128);
  }
  return samples;
}

const sine = (hz, peak, frames) =>
  new Float32Array(frames).map((_, i) => peak * Math.sin((2 * Math.PI * hz * i) / rate));

test('200 swaps keep the level, and reuse two memories', async () => {
  const programs = [await patch('process = 0.5 + _@40000;'), await patch('process = 0.5, 0.5;')];
  const loads = Array.from({ length: 201 }, (_, i) => loadOf(programs[i % 2]));
  const { Memory } = WebAssembly;
  const made = vi.spyOn(WebAssembly, 'Memory').mockImplementation(function (size) {
    return new Memory(size);
  });
  const crossfader = new Crossfader(rate);
  const done = vi.fn();
  for (const load of loads) {
    crossfader.load(load, done);
    expect(new Set(run(crossfader, 20))).toEqual(new Set([0.5]));
  }
  expect(done).toHaveBeenCalledTimes(201);
  expect(made.mock.calls.length).toBeLessThanOrEqual(2);
  made.mockRestore();
});

test.each(['0.2', '0.2, 0.2'])(
  'a swap between %s and eight outputs keeps the level',
  async (few) => {
    const crossfader = new Crossfader(rate);
    const mixer = new OutputMixer(rate);
    const [left, right] = [new Float32Array(128), new Float32Array(128)];
    for (const outputs of [few, 'par(i, 8, 0.05)', few]) {
      crossfader.load(loadOf(await patch(`process = ${outputs};`)), vi.fn());
      for (let i = 0; i < 20; i++) {
        mixer.levels.fill(0);
        mixer.process(crossfader.process([]), [], left, right);
        expect(mixer.levels).toEqual([expect.closeTo(0.2, 5), expect.closeTo(0.2, 5)]);
      }
    }
  },
);

test('a large patch comes in over many quanta, while the old one plays', async () => {
  const crossfader = new Crossfader(rate);
  crossfader.load(loadOf(await patch('process = 0.25;')), vi.fn());
  const overtaken = vi.fn();
  crossfader.load(loadOf(await patch('process = 1 + _@1000000;')), overtaken);
  expect(new Set(run(crossfader, 10))).toEqual(new Set([0.25]));

  crossfader.load(loadOf(await patch('process = 0.5 + _@1000000;')), vi.fn());
  expect(overtaken).toHaveBeenCalledOnce();
  const samples = run(crossfader, 40);
  expect([samples[1280], peakOf(samples), samples.at(-1)]).toEqual([0.25, 0.5, 0.5]);
});

test('a swap keeps the pedal, and the notes that it holds', async () => {
  const program = await patch('process = hslider("key", 0, 0, 127, 1) * button("gate");');
  const crossfader = new Crossfader(rate);
  crossfader.load(loadOf(program, 2), vi.fn());
  crossfader.apply({ type: 'midi', bytes: [0xb0, 64, 127] });
  crossfader.apply({ type: 'noteOn', note: 60, velocity: 1 }, 10);
  crossfader.apply({ type: 'noteOn', note: 7, velocity: 1 });
  run(crossfader, 1);
  crossfader.load(loadOf(program, 4), vi.fn());
  expect(run(crossfader, 20).at(-1)).toBe(67);
  crossfader.apply({ type: 'midi', bytes: [0xb0, 64, 0] });
  expect(run(crossfader, 1).at(-1)).toBe(7);
});

test('a note that is struck again outlives its earlier hold', async () => {
  const crossfader = new Crossfader(rate);
  crossfader.load(loadOf(await patch('process = button("gate");')), vi.fn());
  crossfader.apply({ type: 'noteOn', note: 60, velocity: 1 }, 200);
  run(crossfader, 1);
  crossfader.apply({ type: 'noteOn', note: 60, velocity: 1 });
  expect(run(crossfader, 4).at(-1)).toBe(1);
});

test('the limiter only delays what is quiet, and turns down what is loud without distortion', () => {
  const quiet = sine(440, 0.9, 4800);
  const [left, right] = [quiet.slice(), quiet.slice()];
  new Limiter(rate).process(left, right);
  expect(left.subarray(63)).toEqual(quiet.subarray(0, -63));

  const loud = sine(50, 4, rate);
  new Limiter(rate).process(loud, new Float32Array(rate));
  expect(amplitudeAt(loud.subarray(rate / 2), 50)).toBeCloseTo(0.98, 2);
  expect(amplitudeAt(loud.subarray(rate / 2), 150)).toBeLessThan(0.001);
});

test('nothing gets past the limiter', () => {
  const bursts = fc.array(
    fc.tuple(fc.nat(5999), fc.oneof(fc.float(), fc.integer({ min: -9, max: 9 }))),
  );
  const property = fc.property(bursts, (spikes) => {
    const [left, right] = [sine(300, 0.5, 6100), sine(200, 0.9, 6100)];
    for (const [at, value] of spikes) (at % 2 ? left : right)[at] = value;
    new Limiter(rate).process(left, right);
    expect(Math.max(peakOf(left), peakOf(right))).toBeLessThan(1);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('channels fold to two speakers, and a preview takes their place', () => {
  const level = (value) => new Float32Array(1024).fill(value);
  const [left, right] = [level(0), level(0)];
  const mixer = new OutputMixer(rate);
  const channels = [0.125, 0.25, 0.5].map(level);
  mixer.process(channels, [], left, right);
  expect([left.at(-1), right.at(-1)]).toEqual([0.625, 0.25]);
  mixer.process(channels, [level(-0.5)], left, right);
  expect([left.at(-1), right.at(-1)]).toEqual([-0.5, -0.5]);
});

test('a capture starts in the past, and may be longer than the history', async () => {
  const history = new OutputHistory();
  const write = (frame) =>
    history.write({ frame, channels: [new Float32Array(640).map((_, i) => frame + i)] });
  write(0);
  const capture = history.capture(100, 100_000, new AbortController().signal);
  for (let frame = 640; frame < 101_000; frame += 640) write(frame);
  const [samples] = (await capture).channels;
  expect(samples.findIndex((sample, i) => sample !== 100 + i)).toBe(-1);
});
