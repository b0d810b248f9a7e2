import { describe, expect, test } from 'vitest';
import { spectrumSummary as schema } from '../../../shared/contract/tools/metrics';
import { sliceAudio } from '../../../shared/engine/analysis/audio';
import { findClicks } from '../../../shared/engine/analysis/clicks';
import {
  lightSummary,
  maxHold,
  spectrumSummary,
  withDeltas,
} from '../../../shared/engine/analysis/spectrum';
import { expectNear } from '../../support/near';
import {
  audioOf,
  lines,
  mix,
  naiveSaw,
  naiveSquare,
  noise,
  sawOf,
  signal,
  sine,
  sound,
  times,
} from './signals';

describe('the summary', () => {
  test('reads a sine as an AnalyserNode scales it', () => {
    const { peaks, features, audioQuality } = spectrumSummary(sound(0.2, sine(1000)));
    expect(peaks.filter(({ dbQ }) => dbQ > -75)).toHaveLength(1);
    expectNear(peaks[0].hz, 1000, 0.5);
    expect(peaks[0].dbQ).toBe(-20);
    // A Blackman window is 1.68 bins wide at −3 dB.
    expectNear(peaks[0].q, 1000 / (1.68 * 23.4375), 1.5);
    expect(features).toMatchObject({ rmsDbQ: -9, crestDbQ: 3, centroidHz: 1000, flatnessQ: 0 });
    expect(audioQuality).toMatchObject({ peakDbFSQ: -6, clipSampleCount: 0, dcOffsetQ: 0 });
  });

  test('leaves no hole where a band has no bin', () => {
    expect(Math.min(...spectrumSummary(sound(0.1, noise())).bandsDbQ)).toBeGreaterThan(-75);
  });

  test('gives silence no features', () => {
    const { features, peaks, bandsDbQ } = lightSummary(sound(0.2, () => 0));
    expect(features).toEqual({
      rmsDbQ: -110,
      centroidHz: 0,
      rolloff95Hz: 0,
      flatnessQ: 0,
      crestDbQ: 0,
    });
    expect(peaks).toEqual([]);
    expect(bandsDbQ).toEqual(Array(32).fill(-110));
  });

  test('reads peaks and offsets in every channel, past full scale', () => {
    const audio = audioOf(
      signal(0.2, () => 0.05),
      signal(0.2, sine(1000, 4)),
    );
    const { peakDbFSQ, clipRatioQ, dcOffsetQ } = spectrumSummary(audio).audioQuality;
    expect({ peakDbFSQ, dcOffsetQ }).toEqual({ peakDbFSQ: 12, dcOffsetQ: 50 });
    expectNear(clipRatioQ, 500 * (1 - (2 * Math.asin(0.25)) / Math.PI), 25);
  });

  test('reads the loudest channel where they cancel, and warns', () => {
    const summary = spectrumSummary(audioOf(signal(0.1, sine(440)), signal(0.1, sine(440, -0.5))));
    expectNear(summary.peaks[0].hz, 440, 0.5);
    expect(summary.warning).toMatch(/cancel in mono/);
  });

  test('takes its window at 80% of a render, or on a note that has ended by then', () => {
    expect(lightSummary(sound(1, sine(440))).windowAtMs).toBe(800);
    const note = times(sine(660), lines([0.1, 0], [0.15, 1], [0.3, 0]));
    const { peaks, windowAtMs } = lightSummary(sound(1, note));
    expectNear(peaks[0].hz, 660, 1);
    expectNear(windowAtMs, 180, 20);
  });

  test.each([1, 2, 100, 2047, 5000])('is valid for %i frames of anything', (frames) => {
    for (const at of [() => 0, () => NaN, () => 3e38, sine(440), noise()]) {
      expect(schema.safeParse(lightSummary(sound(frames / 48_000, at))).error).toBeUndefined();
    }
  });
});

describe('a series', () => {
  const audio = sound(0.6, (t) => (t < 0.2 ? 0 : t < 0.4 ? sine(500, 0.1)(t) : sine(2000, 0.4)(t)));
  const series = withDeltas(
    [200, 400, 600].map((tMs) => ({
      tMs,
      summary: spectrumSummary(sliceAudio(audio, tMs * 48 - 4096, tMs * 48)),
    })),
  );

  test('gives each frame after the first its changes', () => {
    expect(series[0].summary.delta).toBeUndefined();
    expect(series[2].summary.delta).toMatchObject({ rmsDbQ: 12, centroidHz: 1500, crestDbQ: 0 });
  });

  test('holds the most that its sounding frames reached', () => {
    const { summary } = maxHold([...series, series[2], series[0]]);
    expect(summary.peaks.map(({ hz }) => Math.round(hz))).toEqual([2000, 500]);
    expect(summary.features).toMatchObject({ rmsDbQ: -11, centroidHz: 2000, flatnessQ: 0 });
    expect(summary.delta).toBeUndefined();
    expect(maxHold([series[0]]).summary.features.rmsDbQ).toBe(-110);
  });
});

describe('clicks', () => {
  test.each([
    ['a loud 5 kHz sine', sine(5000, 0.8)],
    ['a 15 kHz sine', sine(15_000, 1)],
    ['a naive saw', naiveSaw(110)],
    ['a naive saw at 20 Hz', naiveSaw(20)],
    ['a band-limited saw', sawOf(220, 60)],
    ['a square', naiveSquare(30)],
    ['noise', noise()],
    ['a drum', (t) => (t < 0.3 ? 0 : Math.cos(900 * (t - 0.3)) * Math.exp(-20 * (t - 0.3)))],
    ['fades of 2 ms', times(sine(523), lines([0.2, 0], [0.202, 1], [0.9, 1], [0.902, 0]))],
  ])('%s has none', (_, at) => {
    expect(findClicks(sound(1, at))).toEqual([]);
  });

  test.each([50, 440, 5000, 12_000])('a sine of %i Hz cut off at its crest has one', (hz) => {
    const clicks = findClicks(sound(1, (t) => (t < 0.5 ? sine(hz, 0.5, Math.PI / 2)(t) : 0)));
    expect(clicks).toHaveLength(1);
    expectNear(clicks[0].atMs, 500, 0.1);
  });

  test('one wrong sample is found under a chord, and in one channel of two', () => {
    const chord = signal(1, mix(sine(262, 0.2), sine(330, 0.2), sine(392, 0.2), noise(0.002)));
    const clicks = findClicks(audioOf(chord, chord.with(12_000, chord[12_000] + 0.1)));
    expect(clicks.map(({ atMs }) => atMs)).toEqual([250]);
  });

  test('a window that shows one edge of a low saw does not blame it', () => {
    expect(spectrumSummary(sound(2048 / 48_000, naiveSaw(30))).audioQuality.clickCount).toBe(0);
  });
});
