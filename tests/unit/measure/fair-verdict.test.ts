import { describe, expect, test } from 'vitest';
import { encodeWav } from '../../../shared/engine/audio-files/wav';
import { parseTake } from '../../../shared/engine/measure/take-flags';
import { kindsOf, listenToCode } from './listen';
import { openWith, withPatch } from './with-patch';

const kit = `key = nentry("key", 60, 0, 127, 1); pad(n) = button("gate") * (key == n);
  process = os.osc(60) * en.ar(0.002, 0.2, pad(36)) * 0.5 + no.noise * en.ar(0.001, 0.1, pad(38) + pad(42)) * 0.2;`;
const filter = 'process(x, cutoff, q) = x : fi.resonlp(cutoff, q, 1);';
const constant = (value) => ({ type: 'constant', value });
const quiet = { image: false };

describe('before it is called broken', () => {
  test('a switch is switched on, and the report says so', async () => {
    const report = await listenToCode('process = os.osc(440) * 0.2 * checkbox("on");');
    expect(report).toMatchObject({
      score: 100,
      issues: [],
      f0Hz: 440,
      take: { paramSetup: { '/dsp/on': 1 } },
    });
    expect(report.summary).toMatch(
      /^It is silent as it starts, so it was played with on switched on\./,
    );
  });

  test('the volume that silences it is found by trying', async () => {
    const report = await listenToCode(
      'process = os.osc(440) * (1 + checkbox("boost")) * hslider("a", 0, 0, 1, 0.01);',
    );
    expect(report.issues).toMatchObject([
      { kind: 'silence', severity: 'info', message: 'It is silent until /dsp/a is moved.' },
    ]);
    expect(report.take.paramSetup).toEqual({ '/dsp/a': 0.5 });
  });

  test("a kit's keys are found", async () => {
    const report = await listenToCode(kit);
    expect(report.score).toBe(100);
    expect(report.take.notes.map(({ note }) => note)).toEqual([36, 38, 42]);
  });

  test('control inputs are told from audio', async () => {
    const report = await listenToCode(filter);
    expect(report).toMatchObject({ score: 100, f0Hz: 220, issues: [{ severity: 'info' }] });
    expect(report.issues[0].message).toMatch(/^Inputs 2 and 3 look like controls/);
    expect(report.issues[0].hint).toContain(
      '--input phrase --input constant:1000 --input constant:1',
    );
  });

  test('a meter is not blamed for its silent outputs', async () => {
    const { issues } = await listenToCode(
      'process(x) = attach(0, abs(x) : hbargraph("in", 0, 1));',
    );
    expect(issues).toMatchObject([{ kind: 'silence', severity: 'info' }]);
  });

  test('double precision is tried before feedback is blamed', async () => {
    const { issues } = await listenToCode('process = no.noise * 0.3 : fi.bandpass(2, 200, 300);');
    expect(issues).toMatchObject([
      {
        kind: 'precision',
        severity: 'severe',
        hint: expect.stringContaining('[precision:double]'),
      },
    ]);
  });

  test.each([
    [
      'process = os.osc(440) * checkbox("on") * (hslider("a", 0, 0, 1, 0.1) > 1.5 + no.noise * 0.1);',
      {},
      'silence',
    ],
    ['process = os.osc(440) * 0.2 * checkbox("on");', { paramSetup: { on: 0 } }, 'silence'],
    [kit, { notes: [{ note: 60 }] }, 'silence'],
    [filter, { input: { type: 'phrase' } }, 'non_finite'],
    ['process(l, r) = l, sqrt(r);', {}, 'non_finite'],
    ['process = sqrt(os.osc(440) * checkbox("on"));', {}, 'non_finite'],
    ['process = no.noise * 0.01 : + ~ *(1.001);', {}, 'runaway'],
  ])('%s with %j is still severe', async (code, take, kind) => {
    const { issues } = await listenToCode(code, take);
    expect(issues.find((issue) => issue.kind === kind)).toMatchObject({ severity: 'severe' });
  });

  test('what the person or a preset has set stays', async () => {
    const { call, person } = await openWith('process = os.osc(440) * 0.2 * checkbox("on");');
    await call('save_preset', { name: 'Off' });
    expect((await call('listen', { ...quiet, preset: 'Off' })).score).toBe(50);
    expect((await call('listen', quiet)).score).toBe(100);
    for (const on of [1, 0]) await person('set_run_params', { params: { on } });
    const { issues } = await call('listen', quiet);
    expect(issues).toMatchObject([
      { severity: 'severe', hint: expect.stringMatching(/^It sounds with on switched on/) },
    ]);
    expect((await call('listen', { ...quiet, preset: 'default' })).score).toBe(100);
  });

  test.each([kit, filter])(
    'the amended take gives render_audio the same file: %#',
    async (code) => {
      const files = new Map();
      const put = async (name, wav) => (files.set(name, wav), { path: name, url: name });
      const call = await withPatch(code, { renderFolder: () => ({ put }) });
      const { take, path } = await call('listen', quiet);
      const heard = files.get(path);
      expect((await call('render_audio', { ...take, detail: 'wav' })).path).toBe(path);
      expect(Buffer.compare(files.get(path), heard)).toBe(0);
    },
  );
});

describe('inputs', () => {
  test('each gets its own signal, and those that name one file get its channels in turn', async () => {
    const call = await withPatch('process(l, k, r) = (l - r) * k;');
    const wav = encodeWav(
      [0.5, 0.125].map((x) => new Float32Array(4800).fill(x)),
      48_000,
    );
    const file = { type: 'file', path: '/a.wav' };
    const take = { detail: 'light', durationMs: 100, inputs: [file, constant(2), file] };
    const { render } = await call('render_audio', take, { files: { read: async () => wav } });
    expect(render.peakDbFS).toBeCloseTo(20 * Math.log10(0.75), 1);
  });

  test('a response holds the constants', async () => {
    const call = await withPatch(filter);
    const inputs = [{ type: 'noise' }, constant(1000), constant(10)];
    const { points } = await call('measure_response', { ...quiet, inputs, frequenciesHz: [1000] });
    expect(points).toEqual([{ hz: 1000, gainDb: 20, phaseDeg: -90 }]);
  });

  test.each([
    [{ inputs: [constant(1)] }, /has 3 inputs, and the take gives 1/],
    [{ input: { type: 'constant' } }, /needs a value/],
    [{ input: constant(1), inputs: [1, 2, 3].map(constant) }, /both input and inputs/],
  ])('%j is refused', async (take, message) => {
    await expect(listenToCode(filter, take)).rejects.toThrow(message);
  });

  test('the command line gives one for all, or one for each', () => {
    expect(parseTake({ input: ['constant:-2'] })).toEqual({ input: constant(-2) });
    expect(parseTake({ input: ['phrase', 'constant:1e3'] })).toEqual({
      inputs: [{ type: 'phrase' }, constant(1000)],
    });
  });
});

describe('declare take', () => {
  const declared = `declare take "--note 36@0+0.1,38@0.5+0.1 --set 'a_b=0.25' --duration=1.5";
    key = nentry("key", 60, 0, 127, 1);
    process = os.osc(ba.midikey2hz(key)) * en.ar(0.01, 0.2, button("gate")) * hslider("a b", 0.5, 0, 1, 0.01);`;

  test('is the default take of listen and the scan, but not of render_audio', async () => {
    const call = await withPatch(declared);
    const take = {
      durationMs: 1500,
      notes: [{ note: 36 }, { note: 38, atMs: 500 }],
      paramSetup: { '/dsp/a_b': 0.25 },
    };
    expect((await call('listen', quiet)).take).toMatchObject(take);
    expect((await call('scan_params', {})).take).toMatchObject(take);
    expect((await call('render_audio', { detail: 'light', durationMs: 1500 })).warnings[0]).toMatch(
      /silence/,
    );
  });

  test('gives way to the call and to the person', async () => {
    const { call, person } = await openWith(declared);
    const { take } = await call('listen', {
      ...quiet,
      notes: [{ note: 70 }],
      paramSetup: { a_b: 0.1 },
    });
    expect(take).toMatchObject({
      notes: [{ note: 70 }],
      paramSetup: { '/dsp/a_b': 0.1 },
      durationMs: 2000,
    });
    await person('set_run_params', { params: { a_b: 0.7 } });
    expect((await call('listen', quiet)).take.paramSetup).toEqual({ '/dsp/a_b': 0.7 });
  });

  test('feeds the inputs', async () => {
    const report = await listenToCode(
      `declare take "--input sine:500 --input constant:500 --input constant:2"; ${filter}`,
    );
    expect(kindsOf(report)).toEqual([]);
    expect(report.summary).toMatch(/a constant 500 on input 2.*\+6 against the input/);
  });

  test.each([
    ['--input ../a.wav', /not the path/],
    ['--input /tmp/a.wav', /not the path/],
    ['--output a.wav', /--output is not one of its flags/],
    ['--note', /needs a value/],
    ['--note 200', /notes/],
    ['--set nope=1', /no control "nope"/],
  ])('%s is refused', async (words, message) => {
    const refusal = listenToCode(`declare take "${words}"; process = _;`);
    await expect(refusal).rejects.toThrow(message);
    await expect(refusal).rejects.toThrow(/^The declare take of test\.dsp is wrong/);
  });
});
