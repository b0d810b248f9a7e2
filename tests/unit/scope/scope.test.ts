import { describe, expect, test } from 'vitest';
import { evenTicks, frequencyAxis, pitchText } from '../../../app/ui/scope/axes';
import { selectTrace } from '../../../app/ui/scope/trace';
import { levelBetween, measureLevels, findStrongestPartial } from '../../../app/ui/scope/levels';
import { findCrossings, Trigger, type TriggerSettings } from '../../../app/ui/scope/trigger';

const sampleRate = 48_000;
const sine = (hz: number) => (frame: number) => Math.sin((2 * Math.PI * hz * frame) / sampleRate);
const trace = (signal: (frame: number) => number, end: number, length = 16_384) => ({
  samples: Float32Array.from({ length }, (_, i) => signal(end - length + i)),
  sampleRate,
  end,
});
const auto: TriggerSettings = { mode: 'auto', slope: 'rising', threshold: 0, holdoffMs: 0 };

describe('the trigger', () => {
  test('finds a sine at half its height after 30° rising and 150° falling', () => {
    const { samples } = trace(sine(100), 1200, 1200);
    const at = (slope: 'rising' | 'falling') => findCrossings(samples, { slope, threshold: 0.5 });
    expect(at('rising')).toEqual([40, 520, 1000].map((frame) => expect.closeTo(frame, 2)));
    expect(at('falling')).toEqual([200, 680, 1160].map((frame) => expect.closeTo(frame, 2)));
  });

  test('is not fired again by a ripple on the slope', () => {
    const rippled = (frame: number) => sine(10)(frame) + 0.02 * sine(9000)(frame);
    expect(findCrossings(trace(rippled, 16_384).samples, auto)).toHaveLength(3);
  });

  /** Where in the stream each of ten pictures of 960 frames was triggered. */
  function firings(signal: (frame: number) => number, settings: TriggerSettings) {
    const trigger = new Trigger();
    return Array.from({ length: 10 }, (_, picture) => {
      const heard = trace(signal, 20_000 + 1024 * picture);
      return heard.end - 16_384 + trigger.sweep(heard, 960, settings)!.start + 96;
    });
  }

  test('holds a period that is no whole number of frames still', () => {
    for (const frame of firings(sine(440), auto)) expect(sine(440)(frame)).toBeCloseTo(0, 3);
  });

  test('with a holdoff, always takes the same one of two pulses', () => {
    const pairs = (frame: number) => Number(frame % 800 === 0 || frame % 800 === 240);
    const phases = (holdoffMs: number) =>
      new Set(firings(pairs, { ...auto, threshold: 1, holdoffMs }).map((at) => at % 800));
    expect(phases(0)).toEqual(new Set([0, 240]));
    expect(phases(14).size).toBe(1);
  });

  test('with no crossing, auto runs free and normal keeps its last sweep', () => {
    const [tone, steady] = [trace(sine(440), 20_000), trace(() => 0.3, 60_000)];
    const after = (mode: 'auto' | 'normal') => {
      const trigger = new Trigger();
      trigger.sweep(tone, 960, { ...auto, mode });
      return trigger.sweep(steady, 960, { ...auto, mode })!;
    };
    expect(after('auto').samples).toBe(steady.samples);
    expect(after('normal').samples).toBe(tone.samples);
    expect(new Trigger().sweep(steady, 960, { ...auto, mode: 'normal' })).toBeNull();
  });
});

test('the axes', () => {
  const [log, linear] = [frequencyAxis('log', 40_000), frequencyAxis('linear', 40_000)];
  expect([log.shareOf(200), log.hzAt(2 / 3)]).toEqual([1 / 3, 2000].map((n) => expect.closeTo(n)));
  expect([linear.shareOf(5000), linear.hzAt(0.5)]).toEqual([0.25, 10_000]);
  expect(log.ticks).toEqual([50, 100, 200, 500, 1000, 2000, 5000, 10_000]);
  expect(evenTicks(-0.25, 0.7, 5)).toEqual([-0.2, 0, 0.2, 0.4, 0.6]);
  expect([440, 256, 0].map(pitchText)).toEqual([
    '440.0 Hz · A4 +0¢',
    '256.0 Hz · C4 −38¢',
    '0.0 Hz',
  ]);
});

test('a sine between two bins reads its frequency and level, also within a wide pixel', () => {
  const { samples } = trace((frame) => 0.1 * sine(1234.5)(frame), 16_384);
  const levels = measureLevels(samples, samples.length, 8192, sampleRate);
  expect(findStrongestPartial(levels)).toEqual({
    hz: expect.closeTo(1234.5, 1),
    db: expect.closeTo(-20, 1),
  });
  expect(levelBetween(levels, 1000, 2000)).toBeCloseTo(-20, 0);
  expect(levelBetween(levels, 2000, 24_000)).toBeLessThan(-110);
  expect(
    findStrongestPartial(measureLevels(new Float32Array(8192), 8192, 8192, sampleRate)),
  ).toBeNull();
});

test('a trace is one channel or their mean, with what is not finite as silence', () => {
  const heard = { sampleRate, end: 2, channels: [Float32Array.of(1, NaN), Float32Array.of(0, 1)] };
  expect([...selectTrace(heard, 1).samples, ...selectTrace(heard, 'mix').samples]).toEqual([
    0, 1, 0.5, 0.5,
  ]);
});
