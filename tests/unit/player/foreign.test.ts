import { describe, expect, test } from 'vitest';
import { declaredPrecision, withPrecision } from '../../../shared/engine/compiler/syntax/precision';
import { Player } from '../../../shared/engine/player/player';
import { patch, play, rate, run } from './play';

const c = (signature) => `ffunction(${signature}, <math.h>, "")`;

/** Each function with arguments and results. The inexact results are those of glibc. */
const known = [
  ['ma.cbrt', [-27.0, 2.0], [-3.0000000000000004, 1.2599210498948734]],
  ['ma.hypot(3)', [4.0, 0.5], [5.0, 3.0413812651491097]],
  ['ma.log1p', [9.094947017729282e-13, 3.0], [9.094947017725146e-13, 1.3862943611198906]],
  ['ma.expm1', [9.094947017729282e-13, -3.0], [9.094947017733418e-13, -0.950212931632136]],
  ['ma.erf', [-0.5, 2.75, 3.5], [-0.5204998778130465, 0.9998993780778803, 0.9999992569016276]],
  [
    'ma.erfc',
    [-1.0, 1.25, 1.5, 6.0],
    [1.842700792949715, 0.07709987174354177, 0.033894853524689274, 2.1519736712498916e-17],
  ],
  [
    'ma.gamma',
    [0.5, 6.0, -2.5, 20.25],
    [1.772453850905516, 120.0, -0.9453087204829419, 2.5604013332847645e17],
  ],
  ['ma.lgamma', [0.5, -20.5, 1000.0], [0.5723649429247001, -42.70719597482576, 5905.220423209181]],
  ['ma.J0', [1.0, 20.0, 100.0], [0.7651976865579666, 0.16702466434058313, 0.01998585030422312]],
  ['ma.J1', [-1.0, 30.0], [-0.4400505857449335, -0.11875106261662292]],
  [
    'ma.Jn(5)',
    [0.5, 10.0, 50.0],
    [8.053627241357474e-6, -0.23406152818679363, -0.08140024769656966],
  ],
  ['ma.Y0', [0.125, 10.0, 40.0], [-1.3896806251438405, 0.055671167283599395, 0.12593641705826095]],
  ['ma.Y1', [0.125, 10.0, 40.0], [-5.1999361125347745, 0.2490154242069538, -0.005793505821549633]],
  ['ma.Yn(3)', [1.0, 30.0], [-5.821517605964729, -0.06803569025319871]],
  ['ma.ldexp(_, 3)', [1.5], [12]],
  ['ma.scalb(_, -1)', [3], [1.5]],
  ['ma.logb', [0.3125, 1024], [-2, 10]],
  ['ma.ilogb', [-9], [3]],
  ['(_ <: ma.nextafter(_, 9) > _)', [1, -1], [1, 1]],
  [c('int signbit(float)'), [-0, 0, -2], [1, 0, 1]],
  [c('int lrintf(float)'), [2.5, -3.5], [2, -4]],
  [c('float log2f|log2(float)'), [8, 3], [3, Math.log2(3)]],
  [c('float exp2(float)'), [-1], [0.5]],
  [c('float truncf(float)'), [-1.75], [-1]],
  [`${c('float fmaf|fma(float, float, float)')}(2, 3)`, [4], [10]],
  // Older programs name only the function for single precision.
  [c('float tanhf(float)'), [0.5], [Math.tanh(0.5)]],
];

describe.each([
  ['single', 2e-7],
  ['double', 2e-14],
])("C's maths in %s precision", (precision, tolerance) => {
  test('each function gives its known values', async () => {
    const cases = known.flatMap(([name, xs, ys]) => xs.map((x, i) => ({ name, x, y: ys[i] })));
    // The output has 32 bits, so the patch itself works out the error.
    const errors = cases.map(
      ({ name, y }) => `(${name} - ${y.toExponential()}) / ${(y || 1).toExponential()}`,
    );
    const program = await patch(`process = ${errors.join(', ')};`, { precision });
    const player = new Player(program, { sampleRate: rate, voices: 0 });
    const outputs = run(
      player,
      1,
      cases.map(({ x }) => Float32Array.of(x)),
    );
    expect(cases.filter((_, i) => !(Math.abs(outputs[i][0]) <= tolerance))).toEqual([]);
  });

  test('it works in a constant, on a control, in a table and in effect', async () => {
    const code = `process = ma.cbrt(ma.SR / 6000), ma.hypot(hslider("x", 3, 0, 9, 1), 4),
        rdtable(4, ma.ldexp(3, ba.time), 2);
      effect = _, _, ma.logb;`;
    const { channels } = await play(code, { precision, notes: [{ note: 60 }] });
    expect(channels.map((samples) => samples[0])).toEqual([2, 5, 3]);
  });
});

test.each([
  ['no.rnoise', /arc4random is foreign C code/],
  [`ma.cbrt : ${c('float lookup(float)')}`, /:2 : ERROR : lookup is foreign C code/],
  [c('float hypot(float)'), /:2 : ERROR : hypot is declared with other arguments/],
])('other C is named: %s', async (signal, message) => {
  await expect(patch(`process = ${signal};`)).rejects.toThrow(message);
});

describe('declare options "[precision:double]"', () => {
  const difference = 'process = (hslider("x", 1, 0, 1, 1) + 1e-10 : abs) - 1;';
  const declared = `declare options "[midi:on]"; declare options "[precision:double]"; ${difference}`;

  test('decides, unless the take names a precision', async () => {
    expect((await play(declared)).left[0] / 1e-10).toBeCloseTo(1, 5);
    expect((await play(declared, { precision: 'single' })).left[0]).toBe(0);
    expect((await play(`// declare options "[precision:double]";\n${difference}`)).left[0]).toBe(0);
  });

  test.each([
    ['process = _;\r\n', 'declare options "[precision:double]";\r\nprocess = _;\r\n'],
    ['declare options "[nvoices:8]";', 'declare options "[nvoices:8][precision:double]";'],
  ])('is added to %j, and taken out again', (single, double) => {
    expect([single, double].map(declaredPrecision)).toEqual(['single', 'double']);
    expect([single, double].map((code) => withPrecision(code, 'double'))).toEqual([double, double]);
    expect([single, double].map((code) => withPrecision(code, 'single'))).toEqual([single, single]);
  });
});
