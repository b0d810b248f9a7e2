import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openApp } from '../../support/app';

async function open(code, options = {}) {
  const app = await openApp(options);
  onTestFinished(app.close);
  const submit = async (text, filename = 'a.dsp') => {
    const reply = await app.call('submit', { code: text, filename });
    expect(reply.errors).toBe('');
    return reply;
  };
  await submit(code);
  return {
    ...app,
    submit,
    set: (params) => app.call('set_run_params', { params }),
    values: async () => (await app.call('get_run_params', {})).params,
    text: async () => (await app.call('get_view_content', { view: 'dsp' })).content,
  };
}

const slider = (label, range = '0.5, 0, 1, 0.01') => `hslider("${label}", ${range})`;
const sum = (...labels) => `process = ${labels.map((label) => slider(label)).join(' + ')};`;

describe('values and presets follow a rename', () => {
  const bank = (name) => `process = vgroup("top", sum(i, 2, vgroup("${name}%i", ${slider('x')})));`;

  test.each([
    ['of a label', sum('a', 'b'), sum('z', 'b'), '/dsp/a', '/dsp/z'],
    [
      'of a group',
      sum('h:one/a', 'h:two/a'),
      sum('h:zzz/a', 'h:two/a'),
      '/dsp/one/a',
      '/dsp/zzz/a',
    ],
    [
      'by declare name',
      sum('h:one/a', 'h:two/a'),
      `declare name "Lead"; ${sum('h:one/a', 'h:two/a')}`,
      '/dsp/two/a',
      '/Lead/two/a',
    ],
    ['in a par', bank('ch'), bank('bus'), '/top/ch1/x', '/top/bus1/x'],
  ])('%s', async (_, before, after, from, to) => {
    const app = await open(before);
    await app.set({ [from]: 0.25 });
    await app.call('save_preset', { name: 'P' });
    await app.set({ [from]: 0.75 });
    const { params, warnings } = await app.submit(after);
    expect(Object.entries(params).filter(([, value]) => value !== 0.5)).toEqual([[to, 0.75]]);
    expect(warnings).toEqual([`Values and presets follow ${from} to ${to}.`]);
    expect((await app.call('recall_preset', { name: 'P' })).params[to]).toBe(0.25);
    await app.call('undo', {});
    await app.call('undo', {});
    expect((await app.values())[from]).toBe(0.75);
  });

  test('in a library, and across a version that does not compile', async () => {
    const app = await open(sum('a'));
    await app.set({ a: 0.25 });
    await app.call('submit', { code: 'oops', filename: 'a.dsp', persistOnSuccessOnly: false });
    await app.submit(`knob = ${slider('b')};`, 'my.lib');
    await app.submit('import("my.lib"); process = knob;');
    await app.submit(`knob = ${slider('c')};`, 'my.lib');
    expect(await app.values()).toEqual({ '/dsp/c': 0.25 });
  });

  test.each([
    ['another range', `process = ${slider('b')} + ${slider('z', '0.5, 0, 9, 1')};`],
    ['two that fit', sum('b', 'y', 'z')],
    ['none', sum('b')],
  ])('but not to %s: that is said, and the value is kept', async (_, after) => {
    const app = await open(sum('a', 'b'));
    await app.set({ a: 0.25 });
    const { params, warnings } = await app.submit(after);
    expect(Object.values(params)).not.toContain(0.25);
    expect(warnings).toEqual([expect.stringContaining('no longer has /dsp/a')]);
    expect((await app.submit(sum('a', 'b'))).params['/dsp/a']).toBe(0.25);
  });
});

test('a new [nvoices] replaces the count that was chosen, and another edit does not', async () => {
  const voiced = (count, level = 1) => `declare options "[nvoices:${count}]"; process = ${level};`;
  const app = await open(voiced(8));
  await app.call('set_polyphony', { voices: 2 });
  expect((await app.submit(voiced(8, 0))).voices).toBe(2);
  expect(await app.submit(voiced(16))).toMatchObject({
    voices: 16,
    warnings: [expect.stringContaining('16, where 2')],
  });
  await app.call('undo', {});
  expect((await app.call('get_polyphony', {})).voices).toBe(2);
});

test('motion sensors are warned of', async () => {
  const { warnings } = await (
    await open(sum('a'))
  ).submit(sum('a[acc:0 0 -10 0 10]', 'b[gyr:1 0 -1 0 1]', 'c'));
  expect(warnings).toEqual([expect.stringMatching(/sensors.*\/dsp\/a and \/dsp\/b\./)]);
});

test('a preset of given values leaves the live ones alone', async () => {
  const app = await open(sum('a', 'b'));
  await app.set({ b: 0.75 });
  const { params } = await app.call('save_preset', { name: 'P', params: { a: 7 } });
  expect(params).toEqual({ '/dsp/a': 1, '/dsp/b': 0.75 });
  expect(await app.values()).toEqual({ '/dsp/a': 0.5, '/dsp/b': 0.75 });
  await expect(app.call('save_preset', { name: 'Q', params: { c: 1 } })).rejects.toMatchObject({
    code: 'not_found',
  });
});

describe('bake_values', () => {
  const code = (
    [one, two, three, bank] = ['0.5', '0.5', 'max(base, 2) /* Hz */ * 2', '0'],
  ) => `base = 100;\r
    // hslider("level", 0.5, 0, 1, 0.01)
    process = vgroup("one", hslider("level", ${one}, 0, 1, 0.01)), vgroup("two", hslider("level", ${two}, 0, 1, 0.01)),
      nentry("[1]tone[unit:Hz]", ${three}, -20, 20000, 0.01), par(i, 2, vslider("g%i", ${bank}, 0, 1, 0.1)), checkbox("on");`;

  test('changes only the defaults that differ, as one step', async () => {
    const app = await open(code());
    await app.set({ 'two/level': 0.25, tone: 1234.56, g0: 0.3, g1: 0.3 });
    const before = await app.values();
    expect(await app.call('bake_values', {})).toMatchObject({ persisted: true, warnings: [] });
    expect(await app.text()).toBe(code(['0.5', '0.25', '1234.56', '0.3']));
    expect(await app.values()).toEqual(before);
    expect((await app.call('bake_values', {})).warnings).toEqual([
      expect.stringContaining('already'),
    ]);
    await app.call('undo', {});
    expect([await app.text(), await app.values()]).toEqual([code(), before]);
  });

  test('takes a preset, and names what it cannot write', async () => {
    const app = await open(code());
    await app.call('save_preset', { name: 'P', params: { tone: -3, g1: 1, on: 1 } });
    const { warnings } = await app.call('bake_values', { preset: 'P' });
    expect(await app.text()).toBe(code(['0.5', '0.5', '-3', '0']));
    expect(warnings).toEqual([
      expect.stringMatching(/g1, since one line/),
      expect.stringMatching(/on, since a checkbox/),
    ]);
    await expect(app.call('bake_values', { preset: 'Q' })).rejects.toMatchObject({
      code: 'not_found',
    });
  });

  test('finds a control that is written twice, and leaves a library alone', async () => {
    const app = await open(sum('a'));
    await app.submit(`knob = ${slider('b')};`, 'my.lib');
    const twice = (init) =>
      `import("my.lib"); process = knob, ${slider('a', `${init}, 0, 1, 0.1`)}, ${slider('a', `${init}, 0, 1, 1 / 10`)};`;
    await app.submit(twice(0.5));
    await app.set({ a: 0.2, b: 0.1 });
    expect((await app.call('bake_values', {})).warnings).toEqual([
      expect.stringMatching(/\/dsp\/b, since .* another file/),
    ]);
    expect(await app.text()).toBe(twice(0.2));
  });
});

test('set_precision declares it, and the live patch follows', async () => {
  const app = await open('process = 1;');
  await app.person('set_precision', { precision: 'double' });
  await app.values();
  expect(app.live.patch.get().program.precision).toBe('double');
  await app.person('set_precision', { precision: 'single' });
  expect(await app.text()).toBe('process = 1;');
});

describe('a recording of 0.6 s', () => {
  async function record() {
    const app = await open('process = 0;');
    app.live.recorder.start(2);
    for (let i = 0; i < 6; i++)
      app.live.recorder.write({ channels: [new Float32Array(4800).fill(i / 8)] });
    return app;
  }
  async function keptBy(app) {
    await vi.waitFor(
      () => expect(app.notices.get()).toEqual([expect.stringContaining('kept among the sounds')]),
      20_000,
    );
    await app.recordings.settled();
    const [[name, row], ...others] = app.store.workspace.sounds;
    expect([others, app.disk.recordings.files.size]).toEqual([[], 0]);
    const [, right] = (await app.sounds.samples(name, row, 48_000)).channels;
    return [...right.filter((_, i) => i % 4800 === 0)].map((sample) => sample * 8);
  }

  test('becomes a sound when audio stops', async () => {
    const app = await record();
    await app.call('run_audio', { state: 'off' });
    expect(await keptBy(app)).toEqual([0, 1, 2, 3, 4, 5]);
  });

  test('is kept up to its last half second when the page goes', async () => {
    const { disk, close } = await record();
    await close();
    expect(await keptBy(await open('process = 0;', { disk }))).toEqual([0, 1, 2, 3, 4]);
  });

  test('leaves nothing behind once the person has saved it', async () => {
    const app = await record();
    expect((await app.person('record', { state: 'off' })).durationMs).toBe(600);
    expect([app.store.workspace.sounds.size, app.disk.recordings.files.size]).toEqual([0, 0]);
  });
});
