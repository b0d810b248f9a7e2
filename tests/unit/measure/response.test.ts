import { expect, test } from 'vitest';
import { openWith, withPatch } from './with-patch';

const measure = async (code, args = {}) =>
  (await withPatch(code))('measure_response', { image: false, ...args });

const within = (value, wanted, tolerance) =>
  expect(Math.abs(value - wanted), `${value} against ${wanted}`).toBeLessThanOrEqual(tolerance);

test.each([48_000, 44_100])(
  'fi.lowpass(2, 1000) is a warped Butterworth at %d Hz',
  async (sampleRate) => {
    const reply = await measure('process = fi.lowpass(2, 1000);', { sampleRate });
    expect(reply.points).toHaveLength(31);
    for (const { hz, gainDb, phaseDeg } of reply.points) {
      const w = Math.tan((Math.PI * hz) / sampleRate) / Math.tan((Math.PI * 1000) / sampleRate);
      within(gainDb, -10 * Math.log10(1 + w ** 4), 0.1);
      within(phaseDeg, (-180 / Math.PI) * Math.atan2(Math.SQRT2 * w, 1 - w * w), 0.5);
    }
    expect(reply.points.find(({ hz }) => hz === 1000)).toEqual({
      hz: 1000,
      gainDb: -3.01,
      phaseDeg: -90,
    });
    expect(reply).toMatchObject({
      latencySamples: 0,
      rt60S: null,
      nonlinear: false,
      timeVarying: false,
      aliasing: null,
      worstAliasDb: null,
    });
    expect(reply.thdPercent).toBeLessThan(0.01);
    expect(reply.summary).toMatch(
      /low-pass: 0 dB in its passband, 3 dB down at 1 kHz and 24 dB down at 3\.\d+ kHz/,
    );
  },
);

test('a smoothed control has arrived, and what the patch gives by itself is subtracted', async () => {
  const code =
    'process = *(hslider("g", 1, 0, 1, 0.01) : si.smoo) : + ~ *(0.5) : +(0.1 * os.osc(300));';
  const reply = await measure(code, {
    paramSetup: { g: 0.25 },
    frequenciesHz: [300, 12_000, 24_000],
  });
  for (const { hz, gainDb } of reply.points) {
    within(
      gainDb,
      20 * Math.log10(0.25 / Math.sqrt(1.25 - Math.cos((2 * Math.PI * hz) / 48_000))),
      0.1,
    );
  }
  expect(reply).toMatchObject({ nonlinear: false, timeVarying: false });
  expect(reply.summary).toMatch(/-23 dBFS by itself/);
});

test.each([100, 240_001])(
  'a delay of %d samples is flat, and that is its latency',
  async (delay) => {
    const reply = await measure(`process = @(${delay});`, { frequenciesHz: [60] });
    expect(reply).toMatchObject({
      latencySamples: delay,
      rt60S: null,
      nonlinear: false,
      timeVarying: false,
    });
    expect(reply.points[0].gainDb).toBe(0);
    within(reply.points[0].phaseDeg, -(((360 * 60 * delay) / 48_000) % 360), 0.1);
  },
);

test.each([
  ['re.zita_rev1_stereo(20, 200, 6000, 2, 2, 48000)', 2],
  ['re.zita_rev1_stereo(20, 200, 12000, 6, 6, 48000)', 6],
  ['_ <: _, (_ <: re.zita_rev1_stereo(20, 200, 12000, 0.8, 0.8, 48000) :> *(0.02)) :> _', 0.8],
  ['+ ~ (@(2399) : *(10 ^ (-3 * 0.05 / 1.5)))', 1.5],
])('%s decays in %d s', async (code, seconds) => {
  const reply = await measure(`process = ${code};`);
  within(reply.rt60S, seconds, seconds / 10);
  expect(reply).toMatchObject({ nonlinear: false, timeVarying: false });
});

test('a tail that outlasts the take has no RT60, and says so', async () => {
  const reply = await measure('process = + ~ _;', { durationMs: 1000, sampleRate: 8000 });
  expect(reply.rt60S).toBeNull();
  expect(reply.summary).toMatch(/had not died away after 1 s/);
});

test('a single echo is no reverb', async () => {
  expect((await measure('process = _ <: _ + 0.5 * @(14400);')).rt60S).toBeNull();
});

test('x + 0.2x² - 0.3x³ has the harmonics and the gain that trigonometry gives it', async () => {
  const input = { type: 'sine', levelDb: -6 };
  const reply = await measure('process(x) = x + 0.2 * x * x - 0.3 * x * x * x;', { input });
  const a = 10 ** (-6 / 20);
  const [h1, h2, h3] = [a - 0.225 * a ** 3, 0.1 * a ** 2, 0.075 * a ** 3];
  within(reply.thdPercent, (100 * Math.hypot(h2, h3)) / h1, 0.005);
  for (const { gainDb } of reply.points) within(gainDb, 20 * Math.log10(h1 / a), 0.05);
  expect(reply).toMatchObject({ nonlinear: true, timeVarying: false });
  expect(reply.summary).toMatch(
    /nonlinear, so the curve is only indicative, for an input at -6 dB/,
  );
});

test.each([
  ['*(0.5 + 0.5 * os.osc(4))', { nonlinear: false, timeVarying: true }],
  ['*(1 + 0.1 * os.osc(0.1))', { nonlinear: false, timeVarying: true }],
  ['abs', { nonlinear: true, timeVarying: false }],
  ['co.compressor_mono(4, -30, 0.01, 0.1)', { nonlinear: true, timeVarying: false }],
])('%s is called %o', async (code, called) => {
  const reply = await measure(`process = ${code};`, { frequenciesHz: [1000] });
  expect(reply).toMatchObject(called);
  expect(reply.summary).toMatch(/only indicative/);
});

test.each([
  [
    'fi.highpass(4, 200)',
    /high-pass: 0 dB in its passband, 3 dB down at 200 Hz and 24 dB down at 100 Hz/,
  ],
  [
    'fi.resonlp(2000, 10, 1)',
    /low-pass: 0 dB in its passband, a peak of \+(19\.\d|20) dB at (1\.9|2)/,
  ],
  ['fi.resonbp(1000, 2, 0.5)', /band-pass: 0 dB at .*3 dB down at 78\d Hz and 1\.28 kHz/],
  ['fi.peak_eq(-9, 500, 200)', /a dip to -9 dB at (49|50|51)\d Hz/],
  ['fi.notchw(100, 3000)', /with a null at 3 kHz/],
  ['fi.notchw(2, 61)', /with a null at 61 Hz/],
  ['fi.peak_eq_cq(12, 1000, 20)', /a peak of \+12 dB at 1 kHz/],
  [
    'fi.peak_eq_cq(6, 217, 50) : fi.peak_eq_cq(-18, 7130, 90)',
    /a peak of \+6 dB at 217 Hz and a dip to -18 dB at 7\.13 kHz/,
  ],
  ['co.compressor_mono(4, -30, 0.0001, 0.2)', /^It is flat/],
  ['*(8) : ma.tanh', /^It is flat/],
  ['fi.low_shelf(6, 300)', /\+6 dB at 20 Hz and 0 dB at 20 kHz/],
  [
    '_ <: _ + @(48)',
    /comb that peaks at \+6 dB, with notches such as at 500 Hz, 1\.5 kHz and 2\.5 kHz/,
  ],
  ['*(0)', /Nothing of its input reaches its output/],
  ['log', /NaN or infinity/],
  ['+ ~ *(1.00001)', /unstable/],

  ['_ <: _, *(-1)', /flat, at 0 dB.*cancel in mono/],
])('%s is described', async (code, words) => {
  expect((await measure(`process = ${code};`)).summary).toMatch(words);
});

test('channel picks one output, and what cannot be measured is refused', async () => {
  const call = await withPatch('process = _ <: _, *(0.1);');
  const reply = await call('measure_response', { channel: 2, frequenciesHz: [1000] });
  expect(reply.points[0].gainDb).toBe(-20);
  await expect(call('measure_response', { channel: 3 })).rejects.toThrow(/no channel 3/);
  await expect(call('measure_response', { frequenciesHz: [30_000] })).rejects.toThrow(
    /above 24000/,
  );
  await expect(measure('process = os.osc(440);')).rejects.toThrow(/has no inputs/);
});

test('the curve that is drawn has a narrow peak and a notch at their true depth', async () => {
  const { person } = await openWith(
    'process = fi.peak_eq_cq(12, 1000, 20) : fi.notchw(100, 3000);',
  );
  const gains = (await person('measure_response_curve', {})).curve.map(({ gainDb }) => gainDb);
  within(Math.max(...gains), 12, 0.05);
  expect(Math.min(...gains)).toBeLessThan(-80);
});

test.each([44_100, 96_000])(
  'aliasing at %d Hz is that of the Fourier series',
  async (sampleRate) => {
    const input = { type: 'sine', levelDb: 0 };
    const shapers = {
      // The amplitude of each odd harmonic of a sine under a cube, and under a clipper at a tenth.
      '_ ^ 3': (k) => ({ 1: 3, 3: 1 })[k] ?? 0,
      'max(-0.1) : min(0.1)': (k, t = Math.asin(0.1)) =>
        ((k === 1 ? t : Math.sin((k - 1) * t) / (k - 1)) + Math.sin((k + 1) * t) / (k + 1)) / k,
    };
    for (const [code, amplitude] of Object.entries(shapers)) {
      const reply = await measure(`process = ${code};`, { sampleRate, input });
      expect(reply.aliasing).toHaveLength(7);
      for (const { hz, aliasDb } of reply.aliasing) {
        const power = [0, 0];
        for (let k = 1; k < 4000; k += 2)
          power[Number(k * hz > sampleRate / 2)] += amplitude(k) ** 2;
        if (power[1] > 0) within(aliasDb, 10 * Math.log10(power[1] / power[0]), 0.3);
        else expect(aliasDb).toBeLessThan(-120);
      }
      expect(reply.worstAliasDb).toBe(Math.max(...reply.aliasing.map(({ aliasDb }) => aliasDb)));
    }
  },
);

test('the sidebands of a tremolo, and hiss, are no aliasing', async () => {
  const code = 'process(x) = (x + x * x) * (1 + 0.5 * os.osc(37)) + x * no.noise * 0.01;';
  const { aliasing } = await measure(code);
  expect(aliasing.find(({ hz }) => hz > 900).aliasDb).toBeLessThan(-60);
});

test('a narrow notch after a distortion is found, though it lies between the third octaves', async () => {
  const call = await withPatch('process = *(8) : ma.tanh : fi.notchw(100, 2830);');
  const { summary, nonlinear } = await call('measure_response', { image: false });
  expect(nonlinear).toBe(true);
  expect(summary).toMatch(/a null at 2\.83 kHz/);
});
