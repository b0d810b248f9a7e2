import { expect, test } from 'vitest';
import { centsBetween } from '../../../shared/engine/analysis/notes';
import { findExcerpt } from '../../../shared/engine/remake/excerpt';
import { bar, kick, mode, reed, snare } from '../../support/instruments';
import { audioOf, mix, noise, signal, sound } from '../analysis/signals';

const after = (delayS, at) => (t) => (t < delayS ? 0 : at(t - delayS));
const find = (seconds, at, name = 'a.wav') => findExcerpt(name, sound(seconds, at));
const click = (t) => (t > 0.05 && t < 0.0502 ? 0.2 : 0);

test.each([
  ['a clean note', sound(1.2, bar(220))],
  ['silence and a click before it', sound(1.7, mix(click, after(0.5, bar(220))))],
  ['room noise', sound(1.7, mix(noise(0.002), after(0.5, bar(220))))],
  [
    'an offset',
    sound(
      1.7,
      mix(() => 0.1, after(0.5, bar(220))),
    ),
  ],
  ['clipping', sound(1.2, (t) => Math.max(-0.3, Math.min(0.3, bar(220)(t))))],
  [
    'channels in opposite phase',
    audioOf(
      signal(1.2, bar(220)),
      signal(1.2, bar(220)).map((x) => -x),
    ),
  ],
  ['a level of -50 dB', sound(1.2, (t) => 0.003 * bar(220)(t))],
])('%s gives the note from its onset', (_, audio) => {
  const excerpt = findExcerpt('bar.wav', audio);
  expect(excerpt).toMatchObject({ isPitched: true, isHeld: false });
  expect(Math.abs(centsBetween(220, excerpt.rootHz))).toBeLessThan(5);
  expect(excerpt.samples.findIndex((x) => Math.abs(x) > 0.3)).toBeLessThan(200);
});

test('a held note is told from a struck one, with where it is let go', () => {
  const { isHeld, releaseAtS } = find(1.3, reed(330));
  expect(isHeld).toBe(true);
  expect(Math.abs(releaseAtS - 1.02)).toBeLessThan(0.04);
});

test('drums have no pitch', () => {
  expect([kick, snare()].map((drum) => find(0.6, drum).isPitched)).toEqual([false, false]);
});

test('of a melody the first note is taken, and a chord is named', () => {
  const melody = find(1.5, mix(bar(220), after(0.6, bar(294))));
  expect(melody.lengthS).toBeGreaterThan(0.5);
  expect(melody.lengthS).toBeLessThan(0.6);
  expect(melody.remarks).toEqual([expect.stringMatching(/^has more than one note/)]);
  const triad = mix(...[261.63, 329.63, 392].map(reed));
  expect(find(1.3, triad).remarks.join()).toMatch(/chord of C4, E4 and G4/);
});

test("a bell's note is a guess, or the one in its name, or the one that is given", () => {
  const bell = mix(mode(400, 0.4, 4), mode(1104, 0.2, 3), mode(2160, 0.1, 2));
  expect(find(1, bell).remarks.join()).toMatch(/G4, is a guess/);
  expect(find(1, bell, 'bell-C5.wav').rootHz).toBeCloseTo(523.25, 1);
  const given = findExcerpt('bell-C5.wav', sound(1, bell), 69);
  expect(given).toMatchObject({ rootHz: 440, remarks: [] });
});

test('silence and a file of 10 ms are refused with what to give', () => {
  expect(() => find(1, () => 0)).toThrow('a.wav is silent.');
  expect(() => find(0.01, bar(220))).toThrow(/too short to remake/);
});
