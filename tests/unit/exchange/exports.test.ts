import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { standardLibraries } from '../../../scripts/faust-files';
import { unzip, zip } from '../../support/zip';
import { openWithDisk } from './support';

// The real runtime comes from the build, and the end-to-end tests play it.
const runtime = await zip({ 'sw.js': '// worker', 'licenses.txt': 'MIT' });
beforeEach(() => void vi.stubGlobal('fetch', async () => new Response(runtime)));
afterEach(() => void vi.unstubAllGlobals());

async function open(code, filename = 'a.dsp') {
  const app = await openWithDisk();
  expect((await app.call('submit', { code, filename })).errors).toBe('');
  let count = 0;
  const exported = async (command, args = {}) => {
    const path = `/out/${++count}.zip`;
    const reply = await app.call(command, { path, ...args });
    const zip = await unzip(app.paths.get(path));
    expect(Object.keys(zip)).toEqual(reply.files);
    const text = (name) => String(zip[name]);
    return { ...reply, zip, text, json: (name) => JSON.parse(text(name)) };
  };
  return { ...app, exported };
}

test.each([
  ['single', Float32Array],
  ['double', Float64Array],
])('the wasm runs by its JSON alone, in %s precision', async (precision, Samples) => {
  const { exported } = await open(`process = 3 * hslider("it's", 0, 0, 1, 0.01); effect = _;`);
  const { files, zip, json } = await exported('export_wasm', { precision });
  expect(files).toEqual(['a.wasm', 'a.json', 'a.effect.wasm', 'a.effect.json', 'licenses.txt']);
  const { compile_options, ui } = json('a.json');
  const [slider] = ui[0].items;
  expect([compile_options, slider.label]).toEqual([expect.stringContaining(precision), "it's"]);

  const memory = new WebAssembly.Memory({ initial: 1 });
  const { exports } = (await WebAssembly.instantiate(zip['a.wasm'], { env: { memory } })).instance;
  const [outputs, samples] = [8192, 8200];
  new Int32Array(memory.buffer, outputs)[0] = samples;
  exports.init(0, 48_000);
  exports.setParamValue(0, slider.index, 0.25);
  exports.compute(0, 2, 0, outputs);
  expect([...new Samples(memory.buffer, samples, 2)]).toEqual([0.75, 0.75]);
});

test("a user's names stay text, and never become paths", async () => {
  const { exported } = await open('declare name "<script>&"; process = 0.5;', '../<a>:b.dsp');
  expect((await exported('export_wasm')).files).toEqual([
    '_a__b.wasm',
    '_a__b.json',
    'licenses.txt',
  ]);
  const { text, json } = await exported('export_web_app');
  expect(text('index.html')).toContain('<title>&#60;script&#62;&#38;</title>');
  expect([json('manifest.json').name, json('patch.json').title]).toEqual([
    '<script>&',
    '<script>&',
  ]);
});

test('the service worker lists every other file, and changes when one does', async () => {
  const { exported, call } = await open('process = hslider("x", 0, 0, 1, 0.1);');
  const release = async () => {
    const { files, text } = await exported('export_web_app');
    const listed = JSON.parse(/^const release = (.*);\n\/\/ worker$/.exec(text('sw.js'))![1]);
    expect(listed.files).toEqual(files.filter((name) => name !== 'sw.js'));
    return listed.id;
  };
  const first = await release();
  expect(await release()).toBe(first);
  await call('set_run_param', { path: 'x', value: 0.5 });
  expect(await release()).not.toBe(first);
});

test('it warns of an effect that is left out, and of the GPL but not the LGPL', async () => {
  const lesser = await open('declare license "LGPL-2.1"; process = _; effect = _;');
  const mono = await lesser.exported('export_web_app');
  expect(mono.warnings).toEqual([expect.stringMatching(/mono, so `effect` is left out/)]);
  expect(mono.json('patch.json')).toMatchObject({ effect: null, input: { type: 'phrase' } });
  expect(mono.text('licenses.txt')).toMatch(/license: LGPL-2.1\s+MIT$/);

  const general = await open('declare license "GPL-3.0"; process = _;');
  expect((await general.exported('export_wasm')).warnings).toEqual([
    expect.stringContaining('the patch (GPL-3.0)'),
  ]);
});

test.each(['export_wasm', 'export_web_app'])(
  '%s carries the terms of its library code',
  async (name) => {
    const filtered = await open('import("stdfaust.lib"); process = fi.lowpass(2, 800);');
    const notices = (await filtered.exported(name)).text('licenses.txt');
    expect(notices).toMatch(/filters.lib.*copyright: .*Julius O. Smith/);
    const printed = /## STK 4.3 License\s+([^]*?)\s+-----/.exec(standardLibraries()['filters.lib']);
    expect(notices).toContain(printed[1]);
    const bare = await open('process = _;');
    expect((await bare.exported(name)).text('licenses.txt')).not.toContain('STK');
  },
);

test('a taken path, a missing sound or a missing runtime writes nothing', async () => {
  const { call, paths } = await open(`process = 0, 0 : soundfile("s[url:{'gone.wav'}]", 1);`);
  const refusal = (path) => call('export_web_app', { path }).catch((failure) => failure);
  paths.set('/taken.zip', 'mine');
  expect((await refusal('/taken.zip')).code).toBe('conflict');
  expect((await refusal('/a.zip')).message).toContain('gone.wav');
  await call('submit', { code: 'process = 0.5;' });
  vi.stubGlobal('fetch', async () => new Response(null, { status: 404 }));
  expect((await refusal('/a.zip')).message).toContain('could not be loaded');
  expect([...paths]).toEqual([['/taken.zip', 'mine']]);
});
