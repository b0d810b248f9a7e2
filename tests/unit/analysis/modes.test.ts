import { expect, test } from 'vitest';
import { measurePartials } from '../../../shared/engine/analysis/modes';
import { mode } from '../../support/instruments';
import { mix, noise, signal, sine } from './signals';

const modes = [
  [211.3, -8, 2.5],
  [587, -20, 1.1],
  [1190.5, -14, 0.4],
  [3301, -30, 0.25],
];
const bell = mix(...modes.map(([hz, db, t60S]) => mode(hz, 10 ** (db / 20), t60S)));
const measure = (at, count, sampleRate = 48_000) =>
  measurePartials({ sampleRate, channels: [signal(1.5, at, sampleRate)] }, count);

test.each([22_050, 96_000])('at %d Hz, a late bell over noise gives its modes', (sampleRate) => {
  const late = mix(noise(1e-4), (t) => (t < 0.2 ? 0 : bell(t - 0.2)));
  const found = measure(late, 4, sampleRate);
  expect(found).toHaveLength(4);
  modes.forEach(([hz, db, t60S], i) => {
    expect(Math.abs(found[i].hz - hz)).toBeLessThan(0.5);
    expect(Math.abs(found[i].levelDb - db)).toBeLessThan(1);
    expect(found[i].t60S / t60S).toBeCloseTo(1, 1);
  });
});

test('a count keeps the loudest, a held partial has no decay, and silence has no partials', () => {
  expect(measure(bell, 2).map(({ hz }) => Math.round(hz))).toEqual([211, 1191]);
  expect(measure(sine(440, 0.1), 1)).toEqual([{ hz: 440, levelDb: -20, t60S: null }]);
  expect(measure(() => 0, 8)).toEqual([]);
});
