import fc from 'fast-check';
import { expect, test } from 'vitest';
import { centsBetween, nearestNote } from '../../../shared/engine/analysis/notes';
import { detectPitch } from '../../../shared/engine/analysis/pitch';
import { expectNear } from '../../support/near';
import { hzOf } from '../../support/tones';
import { harmonics, mix, noise, rate, sawOf, signal, sine } from './signals';

const pitch = (at, seconds = 0.7, sampleRate = rate) =>
  detectPitch(signal(seconds, at, sampleRate), sampleRate);

test.each([25, 41.2, 440, 3000, 7999])('finds a sine at %f Hz', (hz) => {
  for (const sampleRate of [22_050, 48_000, 96_000])
    expectNear(pitch(sine(hz), 1, sampleRate).hz, hz, 0.05);
});

test('finds any harmonic tone to a cent', () => {
  const amplitudes = fc.array(fc.integer({ min: 5, max: 100 }), { minLength: 1, maxLength: 6 });
  const property = fc.property(
    fc.integer({ min: 230, max: 1050 }),
    amplitudes,
    (tenths, levels) => {
      const hz = hzOf(tenths / 10);
      const found = pitch(
        harmonics(
          hz,
          levels.map((level) => level / 500),
        ),
        0.5,
      );
      expect(found.kind).toBe('note');
      expect(Math.abs(centsBetween(hz, found.hz))).toBeLessThan(1);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 40 });
});

const vibrato = (k) => (t) =>
  (0.3 / k) * Math.sin(k * (2 * Math.PI * 330 * t + 1.5 * Math.sin(35 * t)));

test.each([
  ['a missing fundamental', harmonics(200, [0, 0.2, 0.2, 0.2]), 200, 0.1],
  ['a dominant second harmonic', harmonics(150, [0.03, 0.5]), 150, 0.1],
  ['a dominant third harmonic', harmonics(150, [0.03, 0.02, 0.5]), 150, 0.1],
  ['a bright tone, high up', sawOf(5274, 4), 5274, 0.1],
  ['a tone in as much noise', mix(sine(220, 0.4), noise(0.5)), 220, 0.2],
  ['vibrato', mix(...[1, 2, 3, 4, 5].map(vibrato)), 330, 1],
  ['another note at its end', (t) => sine(t < 0.56 ? 261.63 : 440)(t), 261.63, 0.1],
  ['two detuned saws', mix(sawOf(219, 10), sawOf(221, 10)), 220, 1],
])('is right with %s', (_, at, hz, tolerance) => {
  const found = pitch(at);
  expect(found.kind).toBe('note');
  expectNear(found.hz, hz, tolerance);
});

test.each([
  [[60, 64, 67], 1],
  [[60, 64, 67], 8],
  [[45, 52], 8],
  [[57, 60, 64, 67], 5],
  [[48, 55, 58, 62], 3],
  [[72, 73], 1],
])('names the notes of the chord %j, of %i harmonics each', (keys, count) => {
  const found = pitch(mix(...keys.map((key) => sawOf(hzOf(key), count))));
  const notes = found.notesHz?.map((hz) => nearestNote(hz).note);
  expect(notes).toEqual(keys.map((key) => nearestNote(hzOf(key)).note));
});

test('gives no pitch to noise of any colour', () => {
  for (const pole of [0, 0.9, 0.99, 0.999]) {
    for (const seed of [1, 2, 3]) {
      const white = noise(0.5, seed);
      let state = 0;
      expect(pitch(() => (state = pole * state + white()))).toEqual({ kind: 'none' });
    }
  }
});

test('gives a bell its strongest partial, and a melody its range', () => {
  const bell = pitch(mix(sine(400, 0.4), sine(1104, 0.2), sine(2160, 0.1)));
  expect(bell.kind).toBe('inharmonic');
  expectNear(bell.strongestHz, 400, 0.1);
  const melody = pitch((t) => sine(hzOf([60, 64, 67, 72][Math.floor(t * 4)]))(t), 1);
  expect(melody.kind).toBe('moving');
  expect([melody.lowHz, melody.highHz].map((hz) => nearestNote(hz).note)).toEqual(['C4', 'C5']);
});

test('names a note with its cents', () => {
  expect(nearestNote(440)).toEqual({ note: 'A4', cents: 0 });
  expect(nearestNote(27.5 * 2 ** (-30 / 1200))).toEqual({ note: 'A0', cents: -30 });
  expect(nearestNote(3000)).toEqual({ note: 'F#7', cents: 23 });
});

const struck = (tone, seconds) => (t) => tone(t) * Math.exp(-t / seconds);
const chords = [
  [57, 61, 64],
  [57, 62, 66],
  [57, 60, 64],
  [57, 59, 64],
].map((keys) => mix(...keys.map((key) => sawOf(hzOf(key), 6, 0.1))));

test.each([
  ['a few echoes of an impulse', (t) => (Math.round(t * rate) % 1200 ? 0 : 0.7 ** (40 * t)), 0.12],
  ['a snare', struck(mix(sine(180, 0.3), sine(227, 0.2), noise(0.3)), 0.06), 0.15],
  [
    'chords over a bass and a drum',
    (t) => chords[Math.floor(t * 3)](t) + sine(55, 0.1)(t) + sine(143, 0.08)(t),
    1.3,
  ],
])('%s has neither a note nor a chord', (_, at, seconds) => {
  expect(['none', 'inharmonic']).toContain(pitch(at, seconds).kind);
});

test('a stiff string with a weak fundamental is one note, and a short stab is a chord', () => {
  const partials = [
    [82.4, 0.03],
    [164.7, 0.3],
    [246.7, 0.2],
    [412.4, 0.1],
  ];
  expectNear(pitch(mix(...partials.map(([hz, size]) => sine(hz, size)))).hz, 82.4, 0.1);
  expect(pitch(struck(chords[2], 0.08), 0.19).kind).toBe('chord');
});

test.each([3 / 2, 4 / 3])(
  'a faint mode at %f times a strong one is no sign of a lower note',
  (ratio) => {
    expectNear(pitch(mix(sine(370, 0.5), sine(370 * ratio, 0.025))).hz, 370, 0.1);
  },
);
