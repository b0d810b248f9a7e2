import { describe, expect, test } from 'vitest';
import { nullTest } from '../../../shared/engine/analysis/null-test';
import { estimateNullTest, sketchAudio } from '../../../shared/engine/analysis/sketch';
import { encodeWav } from '../../../shared/engine/audio-files/wav';
import { createSignal } from '../../../shared/engine/player/signals';
import { openApp } from '../../support/app';

const mono = (samples, sampleRate = 48_000) => ({ sampleRate, channels: [samples] });
function signal(type, sampleRate = 48_000, hz = 440) {
  const samples = new Float32Array(2 * sampleRate);
  createSignal({ type, hz }, sampleRate)(samples);
  return samples;
}
const moved = (samples, lag, gain = 1) => samples.map((_, i) => gain * (samples[i - lag] ?? 0));
/** The same wave with an unrelated one added, this far down. */
const withHum = (samples, db) => {
  const hum = signal('sine', 48_000, 3000);
  return samples.map((x, i) => x + hum[i] * 10 ** (db / 20));
};

describe('the null test', () => {
  test.each([
    ['sine', 8000, 7, 1],
    ['sine', 44_100, 1000, -0.5],
    ['sweep', 48_000, 30_000, 2],
    ['noise', 96_000, 1, -1],
    ['phrase', 48_000, 480, 0.25],
  ])('finds that a %s at %d Hz is %d samples late, times %d', (type, rate, lag, gain) => {
    const a = signal(type, rate);
    const [early, late] = [mono(a, rate), mono(moved(a, lag, gain), rate)];
    const found = nullTest(early, late);
    expect(found).toMatchObject({ identical: false, lagSamples: lag, polarity: Math.sign(gain) });
    expect(found.gainDb).toBeCloseTo(20 * Math.log10(Math.abs(gain)), 4);
    expect(found.alignedResidualDb).toBeLessThan(-130);
    expect(nullTest(late, early).lagSamples).toBe(-lag);
  });

  test.each([-300, 5000])('finds a lag of %d where no onset shows it', (lag) => {
    const noise = signal('noise');
    const cut = (start) => mono(noise.slice(start, start + 60_000));
    expect(nullTest(cut(10_000), cut(10_000 - lag)).lagSamples).toBe(lag);
  });

  test('gives the residuals that arithmetic does', () => {
    const sine = signal('sine');
    const against = (b) => nullTest(mono(sine), mono(b));
    expect(against(moved(sine, 0, -1))).toMatchObject({
      residualDb: 6,
      polarity: -1,
      lagSamples: 0,
    });
    expect(against(moved(sine, 0, 0.9))).toMatchObject({ residualDb: -20, polarity: 1 });
    expect(against(withHum(sine, -53))).toMatchObject({
      residualDb: -53,
      alignedResidualDb: -53,
      lagSamples: 0,
    });
    expect(against(signal('noise'))).toMatchObject({ lagSamples: null, polarity: null });
    expect(against(sine.map((x, i) => (i === 4800 ? 0.5 : x))).firstDifferenceMs).toBe(100);
    expect(nullTest(mono(new Float32Array(9)), mono(sine)).residualDb).toBeNull();
    expect(nullTest(mono(sine), { sampleRate: 48_000, channels: [sine, sine] }).identical).toBe(
      true,
    );
  });

  test('is estimated from sketches to within a decibel', () => {
    const sine = signal('sine');
    const click = sine.map((x, i) => (i === 60_000 ? x + 1e-3 : x));
    const others = [
      click,
      moved(sine, 1),
      moved(sine, 0, 1.001),
      signal('noise'),
      ...[-20, -80, -110].map((db) => withHum(sine, db)),
    ];
    const estimates = others.map((b) =>
      estimateNullTest(sketchAudio(mono(sine)), sketchAudio(mono(b))),
    );
    others.forEach((b, i) => {
      expect(
        Math.abs(estimates[i].residualDb - nullTest(mono(sine), mono(b)).residualDb),
      ).toBeLessThan(1);
    });
    expect(estimates[0].firstDifferenceMs).toBe(1250);
  });
});

describe('compare', async () => {
  const { call } = await openApp();
  const submit = (filename, body, more = {}) =>
    call('submit', { filename, code: `import("stdfaust.lib"); ${body}`, ...more });
  const compare = (a, b, more = {}, options = {}) =>
    call('compare', { a, b, image: false, durationMs: 1000, ...more }, options);

  test('proves that a refactored effect nulls, and says what it saves', async () => {
    const echo = (size) => `process = + ~ (de.delay(${size}, hslider("n", 900, 0, 1e6, 1)) * 0.5)`;
    const waste = ' <: attach(_, seq(i, 40, sin : fi.pole(0.5)) : hbargraph("w", 0, 1));';
    const { sha1 } = await submit('echo.dsp', echo(2 ** 17 - 1) + waste);
    await submit('echo.dsp', `${echo(2 ** 10 - 1)};`);
    const pictures = [];
    const reply = await compare(
      { sha1 },
      {},
      { image: true },
      { attachPicture: (png) => pictures.push(png) },
    );
    expect(reply).toMatchObject({
      identical: true,
      residualDb: -200,
      lagSamples: 0,
      differences: [],
      filename: 'echo.dsp',
    });
    expect(reply.summary).toMatch(
      /^Against a \(echo.dsp, version 1\), b \(echo.dsp, version 2\) is identical.* less memory/,
    );
    expect(reply.memoryRatio).toBeCloseTo(2 ** -7, 3);
    expect(reply.cpuRatio).toBeLessThan(1);
    expect(pictures).toHaveLength(1);
  });

  test('takes presets, and files', async () => {
    await submit('dc.dsp', 'process = os.osc(440) * hslider("level", 0.5, -1, 1, 0.01);');
    await call('set_run_param', { path: 'level', value: -0.25 });
    await call('save_preset', { name: 'flipped' });
    const presets = await compare({ preset: 'default' }, { preset: 'flipped' });
    expect(presets).toMatchObject({ polarity: -1, residualDb: 3.5, alignedResidualDb: -200 });
    expect(presets.differences.map(({ message }) => message)).toEqual([
      'Inverted in polarity.',
      '6 dB quieter.',
    ]);

    await submit('wire.dsp', 'process = @(64);');
    const read = async () => encodeWav([signal('noise', 44_100)], 44_100);
    const take = { durationMs: undefined, input: { type: 'file', path: '/n.wav' } };
    const wire = await compare({ path: '/n.wav' }, { filename: 'wire.dsp' }, take, {
      files: { read },
    });
    expect(wire).toMatchObject({
      lagSamples: 64,
      alignedResidualDb: -200,
      cpuRatio: null,
      take: { sampleRate: 44_100, durationMs: 2000 },
    });
  });

  test('says when it proves nothing, and which side is at fault', async () => {
    await submit('off.dsp', 'process = os.osc(440) * checkbox("on");');
    expect((await compare({}, {})).summary).toMatch(/^Both are silent/);
    await expect(compare({}, { filename: 'of.dsp' })).rejects.toThrow(/^In b: /);
    await expect(compare({ sound: 'a.wav', preset: 'x' }, {})).rejects.toThrow(
      'a sound or a patch',
    );
  });

  test('an edit that no report shows is still told, with how far down it is', async () => {
    const edit = async (body) =>
      (await submit('tone.dsp', `process = ${body};`, { listen: true })).report.changes;
    await edit('os.osc(440) / 2');
    expect(await edit('os.osc(440) / -2')).toBe(
      'Inverted in polarity, with a residual 6 dB up, and otherwise the same.',
    );
    expect(await edit('(os.osc(440) + os.osc(1234) * ba.db2linear(-53)) / -2')).toBe(
      'Different, with a residual 53 dB down.',
    );
  });
});
