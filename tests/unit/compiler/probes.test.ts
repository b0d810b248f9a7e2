import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compileProbes } from '../../../shared/engine/compiler/probes/compile';
import { Targets } from '../../../shared/engine/compiler/probes/targets';
import { describeTraces, traceProbes } from '../../../shared/engine/measure/traces';
import { listControls } from '../../../shared/engine/player/controls';
import { planTake } from '../../../shared/engine/player/plan';
import { noMedia, render } from '../../../shared/engine/player/render';
import { openApp } from '../../support/app';
import { compile, compileService } from '../../support/faust';

const std = 'import("stdfaust.lib");\n';

/** Probes 10 ms of a patch, and checks that the probes have changed neither sound nor controls. */
async function probe(text, names, { files = {}, take = {}, voices = 0, reading = 'sample' } = {}) {
  const code = text.includes('stdfaust') ? text : std + text;
  const plain = await compile(code, { files });
  const source = { filename: 'test.dsp', code, files };
  const { program, probes } = await compileProbes(compileService, source, plain, names, {
    reading,
  });
  const { plan } = planTake(plain, take, { values: {}, voices, durationMs: 10 });
  const job = { program, plan, media: noMedia };
  const paths = (it) => listControls(it).map(({ path }) => path);
  expect(paths(program)).toEqual(expect.arrayContaining(paths(plain)));
  const [[ours], [theirs]] = [render(job).channels, render({ ...job, program: plain }).channels];
  expect(
    ours.findIndex((x, at) => Math.abs(x - theirs[at]) > 1e-4 || isNaN(x) !== isNaN(theirs[at])),
  ).toBe(-1);
  const { traces, frames } = traceProbes(job, probes, Infinity);
  return probes.map((it, at) => ({
    ...describeTraces(it, traces[at], frames, plan.sampleRate),
    samples: traces[at][0]?.samples,
    signals: it.signals,
    job,
  }));
}

test.each([
  ['at the top', 'n = ba.time; process = n * 2;', 'n', 0, 479],
  ['in with', 'process = f(2); f(k) = n + 1 with { n = k * ba.time; };', 'n', 0, 958],
  [
    'in a with in a with',
    'process = a with { a = b * 3 with { b = 0 - ba.time; }; };',
    'a.b',
    -479,
    0,
  ],
  ['in letrec', "process = y * 2 letrec { 'y = y + 1; };", 'y', 1, 480],
  [
    "among letrec's helpers",
    "process = y letrec { 'y = y + d; where d = ba.time > 9; };",
    'd',
    0,
    1,
  ],
  ['in a loop', 'process = step ~ _; step(x) = y + 1 with { y = x * 0.5; };', 'y', 0, 1],
  ['in an environment', 'e = environment { n = ba.time; }; process = e.n;', 'e.n', 0, 479],
  ['with an input', 'half = *(0.5); process = ba.time : half : -(9);', 'half', 0, 239.5],
  [
    'under a group',
    'g = hslider("g", 3, 0, 9, 1); process = hgroup("top", g * ba.time);',
    'g',
    3,
    3,
  ],
  [
    'outside the only group',
    'n = ba.time; process = n * hgroup("top", checkbox("on"));',
    'n',
    0,
    479,
  ],
  ['a spike of one sample', 'n = 7 * (ba.time == 201); process = n * 0.1;', 'n', 0, 7],
  ['a count', 'N = 3; process = sum(i, N, ba.time);', 'N', 3, 3],
  ['a count in with', 'process = sum(i, N, ba.time) with { N = 3; };', 'N', 3, 3],
  [
    'a constant that a pattern matches',
    'mode = 1; f(1) = 5; f(n) = 6; process = f(mode);',
    'mode',
    1,
    1,
  ],
  ['a list', 'hz = (3, 4, ba.time); process = ba.count(hz) + ba.take(3, hz);', 'hz', 0, 479],
  [
    'an integer past 2^24',
    'r = +(12345) ~ *(1103515245); process = (r & 1) * n; n = r & 3;',
    'n',
    0,
    3,
  ],
  ['unused', 'n = ba.time; process = 0.1;', 'n', 0, 479],
  ['process itself', 'process = ba.time // count\n;', 'process', 0, 479],
])('a name %s', async (_, code, name, min, max) => {
  const [reading] = await probe(code, [name]);
  expect(reading).toMatchObject({ name, kind: 'signal', min, max, firstNonFiniteMs: null });
});

test('a trace is the signal, sample for sample', async () => {
  const [{ samples }] = await probe(
    'lp = no.noise : fi.lowpass(2, 900); process = ma.tanh(lp * 9);',
    ['lp'],
  );
  const [{ job }] = await probe('process = no.noise : fi.lowpass(2, 900);', ['process']);
  expect(samples).toEqual(render(job).channels[0]);
});

test('the first NaN is found at its sample, though the output hides it', async () => {
  const code =
    'root = sqrt(100 - ba.time); ratio = 1 / (ba.time - 7); process = select2(ba.time < 5, 0, root + ratio);';
  expect(await probe(code, ['root', 'ratio'])).toMatchObject([
    { min: 0, max: 10, firstNonFiniteSample: 101, firstNonFiniteMs: 2.1042, firstNonFinite: 'NaN' },
    { min: -1, max: 1, firstNonFiniteSample: 7, firstNonFinite: 'Infinity' },
  ]);
});

test('a name in a library goes by its prefix or its file, and the patch comes first', async () => {
  const files = {
    'kit/my.lib': `${std}out = n + K with { n = 2 * ba.time; }; K = 4;`,
    'b.lib': "b = 1 - 1'; ",
  };
  const code =
    'import("b.lib"); mine = library("kit/my.lib"); n = ba.time; process = mine.out + n + b;';
  const readings = await probe(code, ['mine.out', 'my.lib:n', 'n', 'K', 'b'], { files });
  expect(readings.map(({ max }) => max)).toEqual([962, 958, 479, 4, 1]);
  expect(readings[1].source).toBe('kit/my.lib:2');
  expect(readings[2].note).toContain('also defined as kit/my.lib:out.n');
});

describe('it says so when a name', () => {
  test('is a function, or is used several times', async () => {
    const code = 'f(k) = n with { n = k * ba.time; }; process = f(1) + f(-2) + f(1);';
    const [f, n] = await probe(code, ['f', 'n']);
    expect(f).toMatchObject({
      kind: 'function',
      min: -958,
      max: 479,
      note: expect.stringContaining('is a function'),
    });
    expect(n.note).toContain('used 2 times');
    expect(n.parts.map(({ max }) => max).sort()).toEqual([0, 479]);
  });

  test('is defined twice, or has several outputs', async () => {
    const code =
      'a = n with { n = ba.time; }; b = n with { n = 0 - ba.time; }; both = a, b; process = both :> _ + a;';
    const [n, both] = await probe(code, ['n', 'both']);
    expect(n).toMatchObject({
      min: -479,
      max: 479,
      note: expect.stringContaining('test.dsp:a.n and test.dsp:b.n'),
    });
    expect(both.parts).toMatchObject([
      { label: 'output 1', max: 479 },
      { label: 'output 2', min: -479 },
    ]);
  });

  test('is a function of constants', async () => {
    const [count] = await probe('count(n) = n + 1; process = sum(i, count(2), ba.time);', [
      'count',
    ]);
    expect(count).toMatchObject({ max: null, note: expect.stringContaining('only constants') });
  });

  test('is no signal, and still probes the others', async () => {
    const code =
      'lp = fi.lowpass; e = environment { n = ba.time; }; idle(x) = x; process = e.n : lp(2, 500);';
    expect(await probe(code, ['lp', 'e', 'idle', 'n'])).toMatchObject([
      { max: null, note: expect.stringContaining('cannot be probed') },
      { max: null, note: expect.stringContaining('holds names') },
      { max: null, note: expect.stringContaining('never computed') },
      { max: 479 },
    ]);
  });

  test.each([
    ['envlope', 'Did you mean envelope?'],
    ['gain', 'It is a parameter of f.'],
    ['os.osc', 'Give the signal a name'],
  ])('is unknown: %s', async (name, hint) => {
    const probing = probe('envelope = 1; f(gain) = gain; process = f(envelope);', [name]);
    await expect(probing).rejects.toMatchObject({
      code: 'not_found',
      hint: expect.stringContaining(hint),
    });
  });
});

test('every bargraph is read, unclamped, also two with one path', async () => {
  const code = `m = hbargraph("level[unit:dB]", 0, 1);
    process = (ba.time : m) + (0 - ba.time : m) + (ba.time == 9 : vbargraph("hit", 0, 1));`;
  expect((await probe(code, ['hit'])).sort((a, b) => a.name.localeCompare(b.name))).toMatchObject([
    { name: 'hit', kind: 'bargraph', min: 0, max: 1 },
    { name: 'level', source: '/dsp/level', min: -479, max: 479, parts: [{}, {}] },
  ]);
});

test('a bargraph with no label keeps its number beside the probes', async () => {
  const code = 'n = 0 - ba.time; process = n + (ba.time : hbargraph("", 0, 1));';
  expect(await probe(code, ['n'])).toMatchObject([
    { min: -479 },
    { source: '/dsp/hbargraph0', max: 479 },
  ]);
});

test("with voices, the figures cover every note and the trace is the newest's", async () => {
  const code = `hz = hslider("freq", 1, 0, 9999, 1); bad = sqrt(hz - 300 - ba.time * 0.001);
    process = button("gate") * (hz + (bad > 0)); wet = *(2); effect = wet;`;
  const notes = [
    { note: 57, holdMs: 9 },
    { note: 69, atMs: 2, holdMs: 7 },
  ];
  const [hz, bad, wet] = await probe(code, ['hz', 'bad', 'wet'], { voices: 4, take: { notes } });
  expect([hz.min, hz.max, hz.samples[95], hz.samples[96]]).toEqual([220, 440, 220, 440]);
  expect([bad.firstNonFiniteSample, wet.max]).toEqual([0, 2 * (220 + 441)]);
  expect((await probe(code, ['wet']))[0].note).toContain('effect only with voices');
});

test('a range holds the extremes of its last whole window, and flags a NaN', async () => {
  const take = { durationMs: 50 };
  const [{ signals, job }] = await probe(
    'n = select2(ba.time == 1500, ba.time, sqrt(-1 - ba.time)); process = n > 1;',
    ['n'],
    { take, reading: 'range' },
  );
  const parts = ['low', 'high', 'flags'].map((part) => ({
    label: '',
    meters: { value: signals[0].meters[part] },
  }));
  const [traces] = traceProbes(job, [{ signals: parts }], Infinity).traces;
  expect(traces.map(({ samples }) => [1023, 1499, 1500, 2048].map((at) => samples[at]))).toEqual([
    [0, 0, 0, 1024],
    [0, 1023, 1023, 2047],
    [0, 1, 3, 3],
  ]);
});

test.each(['bass.dsp', 'echo.dsp', 'epiano.dsp'])(
  'every name in %s can be probed at once',
  async (name) => {
    const code = readFileSync(`public/examples/${name}`, 'utf8');
    const names = new Targets({ filename: 'test.dsp', code, files: {} }).all.map(
      ({ path }) => path,
    );
    const readings = await probe(
      code,
      names,
      name === 'echo.dsp' ? {} : { voices: 2, take: { notes: [{ note: 60, holdMs: 9 }] } },
    );
    expect(
      readings.flatMap(({ name, max, note }) => (max === null ? `${name}: ${note}` : [])),
    ).toEqual([]);
  },
);

describe('listen', () => {
  const code = `${std}env = en.ar(0.05, 0.2, ba.time == 0); tone = os.osc(3);
    edge = log(0.5 + tone); both = os.lf_sawpos(2), 1 - env;
    process = os.osc(220) * env * 0.3 + 0.01 * (edge > 0) * (both :> _) : hbargraph("out", -1, 1);`;

  test('probes change neither the report nor the history, and are drawn below the sound', async () => {
    const { call, store } = await openApp();
    await call('submit', { code });
    const { workspace } = store;
    const pictures = [];
    const listen = (args) =>
      call('listen', { durationMs: 600, ...args }, { attachPicture: (png) => pictures.push(png) });
    const { probes: bargraphs, ...plain } = await listen({});
    const { probes, ...probed } = await listen({ probe: ['env', 'edge', 'both'] });
    expect(probed).toEqual(plain);
    expect([store.workspace.versions, store.workspace.steps]).toEqual([
      workspace.versions,
      workspace.steps,
    ]);
    expect(probes.map(({ name }) => name)).toEqual(['env', 'edge', 'both', 'out']);
    expect(probes[3].max).toBeCloseTo(bargraphs[0].max, 5);
    // The sine falls below -0.5 at 7/12 of its period.
    expect(probes[1].firstNonFiniteMs).toBeCloseTo(7000 / 36, 1);
    expect(pictures.map((png) => Buffer.from(png).readUint32BE(20))).toEqual([588, 852]);
  });

  test('a trap comes with what the probes read before it', async () => {
    const { call } = await openApp();
    await call('submit', { code: `${std}n = 480 - ba.time; process = 1000 % n / 1000;` });
    await expect(call('listen', { probe: ['n'] })).rejects.toMatchObject({
      code: 'dsp_trap',
      message: expect.stringContaining('n went from 1 to 480'),
    });
  });
});
