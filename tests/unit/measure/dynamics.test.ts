import { expect, test } from 'vitest';
import { expectNear } from '../../support/near';
import { withPatch } from './with-patch';

/** Processors whose curve is that of a textbook, and whose gain in dB follows one pole each way. */
const parts = `
  level = abs : ba.slidingMax(int(ma.SR / 2000) + 2, 128) : max(1e-9) : ba.linear2db;
  over(w, x) = select2(2 * abs(x) < w, max(0, x), (x + w / 2) ^ 2 / (2 * max(w, 1e-9)));
  follow(up, down) = si.lag_ud(up / 1000, down / 1000);
  apply(x, cut) = x * ba.db2linear(0 - cut);
  compressor(t, r, w, a, d, x) = apply(x, over(w, level(x) - t) * (1 - 1 / r) : follow(a, d));
  expander(t, r, range, a, d, x) = apply(x, over(0, t - level(x)) * (r - 1) : min(range) : follow(d, a));`;

const measure = async (code, args = {}) =>
  (await withPatch(`${parts} process = ${code};`))('measure_dynamics', { image: false, ...args });

/** The detector holds a peak for half a millisecond, which a release takes longer. */
function expectFigures(reply, wanted) {
  for (const [name, value] of Object.entries(wanted)) {
    const tolerance = name.endsWith('Ms')
      ? 0.02 * value + (name === 'releaseMs' ? 0.6 : 0.03)
      : name === 'ratio'
        ? 0.02 * value
        : name === 'kneeDb'
          ? 0.6
          : 0.2;
    if (typeof value === 'number') expectNear(reply[name], value, tolerance, name);
    else expect(reply[name], name).toBe(value);
  }
}

test.each([
  [44_100, -20, 4, 0, 10, 100],
  [48_000, -31.5, 2.5, 12, 1, 40],
  [96_000, -8, 8, 6, 0.3, 250],
  [16_000, -24, 3, 0, 80, 1500],
])(
  'at %d Hz, a compressor of %d dB, %d:1, a knee of %d dB, %d ms and %d ms measures so',
  async (sampleRate, ...settings) => {
    const [thresholdDb, ratio, kneeDb, attackMs, releaseMs] = settings;
    const reply = await measure(`compressor(${settings}) * 2`, { sampleRate });
    expectFigures(reply, {
      kind: 'compressor',
      thresholdDb,
      ratio,
      kneeDb,
      attackMs,
      releaseMs,
      gainDb: 6,
      ceilingDbTp: null,
    });
    expectNear(reply.curve.at(-1).outDb, 6.02 + thresholdDb + (12 - thresholdDb) / ratio, 0.15);
  },
);

test('a look-ahead or a filter after it changes no figure', async () => {
  const wanted = { thresholdDb: -20, ratio: 4, attackMs: 20, releaseMs: 100 };
  const ahead = await measure(
    '_ <: @(240), (level - (-20) : over(0) * 0.75 : follow(20, 100)) : apply',
  );
  expectFigures(ahead, wanted);
  expect(ahead.summary).toMatch(/delays the sound by 240 samples/);
  expectFigures(
    await measure('compressor(-20, 4, 0, 20, 100) : fi.lowpass(1, 8000) : @(100)'),
    wanted,
  );
});

test('a limiter has a ceiling, which a tone between the samples passes by 3 dB', async () => {
  const reply = await measure('compressor(-6, 1e9, 0, 0, 50)');
  expectFigures(reply, {
    kind: 'limiter',
    thresholdDb: -6,
    ratio: 100,
    releaseMs: 50,
    ceilingDbTp: -3,
  });
});

test('an expander and a gate', async () => {
  const expander = await measure('expander(-30, 2, 24, 5, 80)');
  expectFigures(expander, {
    kind: 'expander',
    thresholdDb: -30,
    ratio: 2,
    attackMs: 5,
    releaseMs: 80,
  });
  expect(expander.summary).toMatch(/takes off at most 24 dB/);
  const gate = await measure('_ <: _ * (level > -40.5 : follow(2, 30))');
  expectFigures(gate, {
    kind: 'gate',
    thresholdDb: -40.5,
    ratio: null,
    kneeDb: null,
    attackMs: 2,
    releaseMs: 30,
  });
});

test('a gate before a compressor is named too, and a sidechain can be held', async () => {
  const both = await measure(
    '_ <: _ * (level > -50.5 : follow(1, 20)) : compressor(-20, 4, 0, 5, 60)',
  );
  expectFigures(both, { kind: 'compressor', thresholdDb: -20, ratio: 4 });
  expect(both.summary).toMatch(/also gates under -50\.5 dB/);
  const ducker = '_, (level + 20 : over(0) * 0.5 : follow(5, 60)) : apply';
  expectFigures(await measure(ducker), { thresholdDb: -20, ratio: 2 });
  const held = await measure(ducker, {
    inputs: [{ type: 'sine' }, { type: 'constant', value: 1 }],
  });
  expectFigures(held, { kind: 'none', gainDb: -10 });
});

test.each([
  ['fi.lowpass(2, 1000)', 'none', /no dynamics: its gain at 1 kHz is -3 dB/],
  ['*(0.5 + 0.5 * os.osc(3))', 'none', /no dynamics/],
  ['max(-0.5) : min(0.5)', 'waveshaper', /no attack or release.* threshold of -6 dB/],
  ['*(0)', 'none', /Nothing of a 1 kHz sine/],
  ['log', 'none', /NaN/],
])('%s is %s, with no times', async (code, kind, words) => {
  const reply = await measure(code);
  expect(reply).toMatchObject({ kind, attackMs: null, releaseMs: null });
  expect(reply.summary).toMatch(words);
});

test('a patch with no input is refused', async () => {
  await expect(measure('os.osc(440)')).rejects.toThrow(/has no inputs/);
});
