import { crc32, inflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { soundReport } from '../../../shared/contract/tools/report';
import { sayChanges } from '../../../shared/engine/analysis/changes';
import { drawSound } from '../../../shared/engine/analysis/picture/picture';
import { analyzeSound } from '../../../shared/engine/analysis/report';
import { spectrogram } from '../../../shared/engine/analysis/spectrogram';
import { expectNear } from '../../support/near';
import {
  audioOf,
  harmonics,
  lines,
  mix,
  noise,
  sawOf,
  signal,
  sine,
  sound,
  times,
} from './signals';

const note = (tone, { attack = 0.1, release = 0.3 } = {}) =>
  analyzeSound(
    sound(2, times(tone, lines([0, 0], [attack, 1], [0.4, 0.5], [1, 0.5], [1 + release, 0]))),
    { releasedAtMs: 1000 },
  );

describe('a report', () => {
  test('measures a note, and says it in words', () => {
    const report = note(sine(445));
    expect(report).toMatchObject({ score: 100, issues: [], f0Hz: 445 });
    expect(report.pitch).toEqual({ kind: 'note', notes: ['A4'], cents: 20 });
    expectNear(report.centroidHz, 445, 10);
    expectNear(report.envelope.attackMs, 80, 6);
    expectNear(report.envelope.sustainDb, -6, 0.7);
    expectNear(report.envelope.releaseMs, 297, 6);
    expect(report.summary).toMatch(/^No faults\. The pitch is A4 \(445 Hz, \+20 cents\).*LUFS/);
  });

  test('times a decay, and gives no time to what the audio does not show', () => {
    const struck = analyzeSound(
      sound(
        1,
        times(sine(300), (t) => 10 ** (-4 * t)),
      ),
    );
    expectNear(struck.envelope.decayMs, 500, 25);
    const swell = analyzeSound(
      sound(
        1,
        times(sine(300), (t) => t),
      ),
    );
    expect(swell.envelope).toEqual({
      attackMs: null,
      decayMs: null,
      sustainDb: null,
      releaseMs: null,
    });
    expect(note(sine(300), { release: 5 }).envelope.releaseMs).toBeNull();
  });

  test('measures width and balance', () => {
    const [left, other] = [signal(0.5, sine(200)), signal(0.5, sine(300, 0.25))];
    expect(analyzeSound(audioOf(left, other)).stereo).toMatchObject({
      correlation: 0,
      balanceDb: -6,
      monoLossDb: 3,
    });
    expect(analyzeSound(audioOf(left, left)).stereo).toMatchObject({
      correlation: 1,
      balanceDb: 0,
      monoLossDb: 0,
    });
  });

  test('scores a warning above 50, a severe issue at most 50, and a remark not at all', () => {
    const scoreOf = (at) => analyzeSound(sound(1, at)).score;
    expect(scoreOf(mix(sine(200), () => 0.2))).toBe(85);
    expect(scoreOf(sine(200, 2))).toBe(50);
    expect(scoreOf(mix(sine(200, 2), () => 0.2))).toBe(35);
    expect(scoreOf(sine(200, 0.001))).toBe(100);
  });

  test.each([1, 2, 130, 3000, 20_000])('is valid for %i frames of anything', (frames) => {
    for (const sampleRate of [8000, 192_000]) {
      for (const at of [() => 0, () => 1, () => Infinity, sine(440, 3e38), noise()]) {
        const samples = signal(frames / sampleRate, at, sampleRate);
        const report = analyzeSound({ sampleRate, channels: [samples, samples.toReversed()] });
        expect(soundReport.safeParse(report).error).toBeUndefined();
        expect(JSON.stringify(report)).not.toMatch(/NaN (ms|s|Hz|dB)|Infinity|undefined/);
      }
    }
  });
});

describe('what changed', () => {
  const plain = note(sawOf(220, 5));

  test.each([
    [note(sawOf(220, 5)), /^No measured change\.$/],
    [note(sawOf(220, 5, 0.2 * Math.SQRT2)), /^3 dB louder\.$/],
    [note(sawOf(220, 20)), /brighter \(centroid/],
    [note(sawOf(440, 5)), /12 semitones higher \(A4, 440 Hz\)\.$/],
    [note(harmonics(220, [0.2, 0.03, 0.067, 0.05, 0.04])), /harmonic 2 is weaker \(-6 to -16 dB\)/],
    [note(sawOf(220, 5), { release: 0.6 }), /longer release \(29\d ms to 59\d ms\)/],
    [note(noise(0.1)), /now unpitched \(was A3\)/],
    [note(() => 0), /^New: silence\.$/],
  ])('is said in words: %#', (after, words) => {
    expect(sayChanges(plain, after)).toMatch(words);
  });

  test('leaves out a load that a busy machine caused', () => {
    const report = note(sine(220));
    const heavy = { ...report, issues: [...report.issues, { kind: 'heavy', severity: 'info' }] };
    expect(sayChanges(heavy, report)).toBe(sayChanges(report, report));
  });

  test('names a fault that is gone', () => {
    const tone = sine(220, 0.5, Math.PI / 2);
    expect(sayChanges(note(tone, { release: 1e-6 }), note(tone))).toMatch(/the click is gone\.$/);
  });
});

describe('the picture', () => {
  test('rests on a spectrogram that puts a tone at its frequency, level and time', () => {
    const samples = signal(1, (t) => (t < 0.5 ? 0 : sine(1100, 0.1)(t)));
    const levels = spectrogram(samples, 48_000, {
      columns: 10,
      rows: 20,
      lowHz: 100,
      highHz: 10_000,
    });
    const column = [...levels.subarray(8 * 20, 9 * 20)];
    expect(column.indexOf(Math.max(...column))).toBe(10);
    expectNear(column[10], -20, 1.1);
    expect(Math.max(...levels.subarray(0, 4 * 20))).toBe(-200);
  });

  function decode(png) {
    const file = Buffer.from(png);
    const chunks = {};
    for (let at = 8; at < file.length; at += 12 + file.readUInt32BE(at)) {
      const body = file.subarray(at + 4, at + 8 + file.readUInt32BE(at));
      expect(file.readUInt32BE(at + 4 + body.length)).toBe(crc32(body));
      chunks[body.toString('latin1', 0, 4)] = body.subarray(4);
    }
    const [width, height] = [0, 4].map((at) => chunks.IHDR.readUInt32BE(at));
    const rows = inflateSync(chunks.IDAT);
    const colourAt = (x, y) => chunks.PLTE.readUIntBE(3 * rows[y * (width + 1) + 1 + x], 3);
    return { width, height, colourAt };
  }

  test('is a small PNG, even of noise, with each issue marked at its time', () => {
    const png = drawSound(sound(2, noise()), { issues: [{ kind: 'click', atMs: 1000 }] });
    expect(png.length).toBeLessThan(150_000);
    const { width, height, colourAt } = decode(png);
    expect([width, height]).toEqual([900, 500]);
    const redColumns = [...Array(width).keys()].filter((x) => colourAt(x, 300) === 0xff5c5c);
    expect(redColumns).toEqual([452, 453]);
  });
});
