import { afterEach, expect, test, vi } from 'vitest';
import { renderApi } from '../../../shared/engine/workers/render-api';
import { withPatch } from './with-patch';

const quick = { sampleRate: 16_000, durationMs: 600 };
const byName = ({ controls }) =>
  Object.fromEntries(controls.map((control) => [control.path.split('/').at(-1), control]));

afterEach(() => vi.restoreAllMocks());

test('each control is told by what it does', async () => {
  const call = await withPatch(`
    freq = hslider("freq", 440, 20, 2000, 1); gate = button("gate");
    tune = hslider("tune", 1, 1, 2, 0.01); volume = hslider("volume", 0.2, 0, 0.4, 0.01);
    cutoff = hslider("cutoff[scale:log]", 4000, 300, 6000, 1); decay = hslider("decay", 0.2, 0.1, 0.4, 0.01);
    depth = hslider("depth", 0, 0, 1, 0.01); rate = hslider("rate", 5, 1, 9, 0.1);
    process = os.sawtooth(freq * tune) : fi.lowpass(1, cutoff)
      : *(volume * en.ar(0.005, decay, gate) * (1 - depth * os.osc(rate) ^ 2))
      : attach(_, hslider("unused", 0, 0, 1, 0.1)) : sp.panner(hslider("pan", 0.5, 0, 1, 0.01));`);
  const reply = await call('scan_params', quick);
  const { tune, volume, cutoff, decay, pan, rate, unused, freq } = byName(reply);
  expect(tune.effect).toMatch(
    /^Pitch: higher as it rises, from 261\.\d Hz at 1 to 523\.\d Hz at 2\./,
  );
  expect(volume.changes).toEqual(['level']);
  expect(volume.effect).toMatch(/louder as it rises.*silent at 0\./);
  expect(cutoff.effect).toMatch(/Brightness: brighter as it rises/);
  expect(decay.effect).toMatch(/^Length: longer as it rises/);
  expect(pan.effect).toMatch(/^Pan: further right as it rises, from left only at 0/);
  expect(rate.effect).toMatch(/^Nothing at these values, but it acts once/);
  expect(unused.effect).toMatch(/^Nothing: /);
  expect(freq.effect).toBe('Not scanned: the notes set it.');
  expect(reply.summary).toMatch(/Unused does nothing/i);
  expect(reply.failures).toEqual([]);
});

test.each([
  ['non_finite', 'process = 0.01 * os.osc(440) / a;', { a: 0 }],
  ['clipping', 'process = os.osc(440) * (0.1 + a);', { a: 1 }],
  ['runaway', 'process = 0.01 * no.noise : + ~ *(1.002 * a);', { a: 1 }],
  ['dsp_trap', 'process = 0.1 * (ba.time % int(4 * a));', { a: 0 }],
  ['non_finite', 'process = 0.1 * os.osc(440) * sqrt(1.7 - a - b);', { a: 1, b: 1 }],
])('%s is found in %s, and its params reproduce it', async (kind, code, at) => {
  const call =
    await withPatch(`a = hslider("a", 0.5, 0, 1, 0.01); b = hslider("b", 0.5, 0, 1, 0.01);
    c = hslider("c", 1, 0.9, 1, 0.01); ${code.replace(/;$/, ' : *(c);')}`);
  const { failures } = await call('scan_params', quick);
  const params = Object.fromEntries(Object.entries(at).map(([name, to]) => [`/dsp/${name}`, to]));
  expect(failures).toEqual([expect.objectContaining({ kind, params })]);
  const found = await call('listen', {
    ...quick,
    paramSetup: failures[0].params,
    image: false,
  }).then(
    ({ issues }) => issues.map((issue) => issue.kind),
    ({ code }) => [code],
  );
  expect(found).toContain(kind);
});

test('a failure carries the values that the scan started from', async () => {
  const call = await withPatch(
    'process = os.osc(440) * hslider("a", 0.1, 0, 1, 0.1) * hslider("b", 0.4, 0, 2, 0.1);',
  );
  const reply = await call('scan_params', { ...quick, paths: ['b'], paramSetup: { a: 0.8 } });
  expect(reply.controls).toHaveLength(1);
  expect(reply.failures[0].params).toEqual({ '/dsp/a': 0.8, '/dsp/b': 2 });
  await expect(call('scan_params', { paths: ['nope'] })).rejects.toMatchObject({
    code: 'not_found',
  });
});

test('a slow patch gets an answer in time, which says what was left out', async () => {
  let now = Date.now();
  const started = now;
  vi.spyOn(Date, 'now').mockImplementation(() => now);
  const render = { size: 1, run: async (task) => ((now += 6000), task(renderApi)) };
  const code = 'process = os.osc(440) * sum(i, 4, hslider("g%i", 0.1, 0.01, 0.2, 0.01));';
  const reply = await (await withPatch(code, { render }))('scan_params', quick);
  expect(now - started).toBeLessThan(50_000);
  expect(reply.summary).toMatch(/Time ran out/);
  expect(reply.controls[0].changes).toEqual(['level']);
  expect(reply.controls[3].effect).toBe('Not scanned: time ran out.');
});

test('a filter that overflows only on high notes is found, with the note', async () => {
  const call = await withPatch(`freq = hslider("freq", 440, 20, 5000, 1);
    process = os.sawtooth(freq) * 0.2 * en.asr(0.01, 1, 0.1, button("gate")) : fi.lowpass(2, freq * 26);`);
  const { failures, summary } = await call('scan_params', { durationMs: 600 });
  expect(failures).toMatchObject([{ kind: 'runaway', note: 84, params: {} }]);
  expect(summary).toMatch(/Also played C2, C6 and C7\. It runs away as it is set, on C6\./);
});

test.each([
  [-6, /^Nothing at this level, so the input was raised to \+6 dB\. Dynamics: /],
  [-30, /^Dynamics: /],
])('the controls of a compressor at %d dB change its dynamics', async (threshold, words) => {
  const call =
    await withPatch(`process = co.compressor_mono(hslider("ratio", 4, 1, 20, 0.1), ${threshold},
      hslider("attack", 0.01, 0.001, 0.1, 0.001), hslider("release", 0.1, 0.01, 1, 0.01));`);
  const { controls } = await call('scan_params', { sampleRate: 16_000, durationMs: 1500 });
  expect(controls).toHaveLength(3);
  for (const { effect, changes } of controls) {
    expect(effect).toMatch(words);
    expect(changes).not.toContain('brightness');
  }
});

test('a patch behind a switch is scanned with it on', async () => {
  const call = await withPatch(
    'process = os.osc(hslider("hz", 200, 100, 400, 1)) * 0.2 * checkbox("on");',
  );
  const reply = await call('scan_params', quick);
  expect(reply.summary).toMatch(/^It is silent as it starts/);
  expect(byName(reply).hz.changes).toEqual(['pitch']);
});
