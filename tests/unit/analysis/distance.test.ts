import { expect, test } from 'vitest';
import { findDifferences } from '../../../shared/engine/analysis/differences';
import { Target } from '../../../shared/engine/analysis/distance';
import { measureProfile, trimToOnset } from '../../../shared/engine/analysis/profile';
import { mix, noise, sawOf, sine, sound, times } from './signals';

const sampleRate = 24_000;

/** A tone of eight harmonics that fall as 1/k^slope, in a straight attack and an exponential decay. */
function tone({ hz = 220, slope = 1, gain = 0.2, attack = 0.005, decay = 0.15, delay = 0 } = {}) {
  const samples = Float32Array.from({ length: (1 + delay) * sampleRate }, (_, i) => {
    const t = i / sampleRate - delay;
    let sum = 0;
    for (let k = 1; k <= 8; k++) sum += Math.sin(2 * Math.PI * k * hz * t) / k ** slope;
    return t < 0 ? 0 : gain * sum * Math.min(t / attack, Math.exp((attack - t) / decay));
  });
  return { sampleRate, channels: [samples] };
}

const target = new Target(tone());

test('a sound is at no distance from itself, however late it starts and on however many channels', () => {
  expect(target.distanceTo(tone())).toBeCloseTo(0, 9);
  const [late] = tone({ delay: 0.25 }).channels;
  expect(target.distanceTo({ sampleRate, channels: [late, late] })).toBeCloseTo(0, 5);
  expect(target.distanceTo({ sampleRate, channels: [late, late.map((x) => -x)] })).toBeCloseTo(
    0,
    5,
  );
});

test('a level alone costs its own term: half of a tenth at 12 dB', () => {
  expect(target.distanceTo(tone({ gain: 0.2 * 10 ** (-12 / 20) }))).toBeCloseTo(0.05, 4);
});

test.each([
  ['hz', [221, 223, 228, 240]],
  ['slope', [1.1, 1.4, 2, 3]],
  ['decay', [0.16, 0.2, 0.3, 1]],
  ['attack', [0.01, 0.03, 0.1, 0.3]],
])('the distance rises as %s moves away', (name, values) => {
  const distances = [0, ...values.map((value) => target.distanceTo(tone({ [name]: value })))];
  distances.slice(1).forEach((distance, i) => expect(distance).toBeGreaterThan(distances[i]));
  expect(distances.at(-1)).toBeLessThan(1);
});

test('silence and NaN are as far as can be, and leave no trace', () => {
  const broken = tone();
  broken.channels[0][5000] = NaN;
  expect(target.distanceTo(broken)).toBe(1);
  expect(target.distanceTo(tone({ gain: 0 }))).toBe(1);
  expect(target.distanceTo(tone())).toBeCloseTo(0, 9);
  expect(
    new Target({ sampleRate, channels: [Float32Array.of(1)] }).distanceTo(tone()),
  ).toBeLessThan(1);
});

const wanted = measureProfile(trimToOnset(tone()));
const differences = (change) => findDifferences(measureProfile(trimToOnset(tone(change))), wanted);

test('a sound does not differ from itself', () => {
  expect(differences({ delay: 0.25 })).toEqual([]);
});

test.each([
  [{ gain: 0.1 }, 'loudness', /6 dB quieter/, /by 2(\.0\d)?,/],
  [{ hz: 440 }, 'pitch', /12 semitones higher/, /by 0\.5, to 220 Hz/],
  [{ slope: 2 }, 'brightness', /darker/, /Raise the cutoff/],
  [
    { slope: 2 },
    'harmonics',
    /harmonic 5 is too weak \(-28 dB against -14\)/,
    /1, 0\.5, 0\.33, 0\.25/,
  ],
  [{ attack: 0.2 }, 'attack', /slower/, /attack to about 0\.00\d s/],
  [{ decay: 0.05 }, 'length', /dies sooner/, /Lengthen .* about (2\.[6-9]|3)/],
  [{ gain: 0 }, 'fault', /patch cannot be compared. It is silent/, /the sound that you meant/],
])('%o is told as %s, with what to change', (change, aspect, message, hint) => {
  const found = differences(change).find((it) => it.aspect === aspect);
  expect(found?.message).toMatch(message);
  expect(found?.hint).toMatch(hint);
});

test('hiss in place of partials is told as noise, and so is its lack', () => {
  const hiss = noise(0.1);
  const channels = tone({ slope: 3 }).channels.map((it) =>
    it.map((x, i) => x + hiss() * Math.exp(-i / sampleRate / 0.15)),
  );
  const hissing = measureProfile(trimToOnset({ sampleRate, channels }));
  const said = (a, b) => findDifferences(a, b).find(({ aspect }) => aspect === 'noise')?.message;
  expect(said(hissing, wanted)).toMatch(/^The patch is noisier: .* at -[789] dB against/);
  expect(said(wanted, hissing)).toMatch(/^The patch is less noisy/);
  expect(said(measureProfile(trimToOnset(tone({ slope: 3 }))), wanted)).toBeUndefined();
});

test.each([110, 262, 523])('hiss in place of the upper partials of %d Hz earns nothing', (hz) => {
  const note = (count, hissLevel) => {
    const [white, saw] = [noise(hissLevel), sawOf(hz, count)];
    let last = 0;
    // A difference of white noise leaves the low partials clear.
    return sound(0.6, (t) => (saw(t) - last + (last = white())) * Math.exp(-t / 0.3));
  };
  const whole = new Target(note(24, 0));
  const bare = whole.distanceTo(note(5, 0));
  for (const level of [0.001, 0.003, 0.01, 0.03]) {
    expect(whole.distanceTo(note(5, level))).toBeGreaterThan(bare - 0.005);
  }
  expect(whole.distanceTo(note(12, 0))).toBeLessThan(0.6 * bare);
});

test('other noise of the same kind is nearer than any change that could be heard', () => {
  const burst = (seed, decay = 0.2) =>
    sound(
      1,
      times(noise(0.5, seed), (t) => Math.exp(-t / decay)),
    );
  const first = new Target(burst(1));
  expect(first.distanceTo(burst(2))).toBeLessThan(0.025);
  expect(first.distanceTo(burst(2, 0.22))).toBeGreaterThan(2 * first.distanceTo(burst(2)));
});

test('oscillators that beat at other moments are nearer than ones that do not beat', () => {
  const pair = (shiftS, ratio = 1.006) =>
    sound(
      1.5,
      mix(sawOf(220, 8), (t) => sawOf(220 * ratio, 8)(t + shiftS)),
    );
  const beating = new Target(pair(0));
  const still = beating.distanceTo(pair(0, 1));
  for (const shiftS of [0.0013, 0.0023]) {
    expect(beating.distanceTo(pair(shiftS))).toBeLessThan(0.7 * still);
  }
});

test('the click of an onset at another phase is no hiss', () => {
  const startedAt = (phase) => sound(0.5, (t) => sine(330, 0.3, phase)(t) * Math.min(1, t / 0.002));
  const first = new Target(startedAt(0));
  for (const phase of [0.8, 1.6, 4.1]) {
    expect(first.distanceTo(startedAt(phase))).toBeLessThan(0.016);
  }
});
