import { limits } from '../../shared/contract/limits';
import { expect, test } from '../support/fixtures';
import { leftOf } from '../support/live';

const std = 'import("stdfaust.lib");\n';
const sine = `${std}process = os.osc(440) * 0.5;`;
const runaway = `${std}process = par(i, 100000, os.osc(i)) :> _;`;

/** In the page: the texts of the user's files that the kept program was compiled from. */
async function keptFiles() {
  const result = (request) =>
    new Promise((done) => (request.onsuccess = () => done(request.result)));
  const database = await result(indexedDB.open('famulus-cache'));
  const kept = await result(database.transaction('cache').objectStore('cache').get('program'));
  return [...(kept?.entry.lookups.texts.values() ?? [])];
}

test('a runaway compile holds up no other, and is stopped at its deadline', async ({
  sandbox,
  page,
}) => {
  const { call, fail } = await sandbox.mcp(['--tab', 'none']);
  await expect.poll(() => sandbox.log).toContain('hosting at');
  await page.clock.install();
  await sandbox.open(page);
  await call('submit', { filename: 'first.dsp', code: 'process = 0;' });

  let ended = false;
  const stopped = fail('submit', { filename: 'runaway.dsp', code: runaway }).finally(
    () => (ended = true),
  );
  expect((await call('submit', { filename: 'sine.dsp', code: sine })).errors).toBe('');
  await call('get_state');
  expect(ended).toBe(false);

  const terminated = Promise.any(page.workers().map((worker) => worker.waitForEvent('close')));
  await page.clock.fastForward(limits.compileMs);
  expect(await stopped).toMatchObject({
    code: 'timeout',
    message: expect.stringContaining('30 s'),
  });
  await terminated;
  expect((await call('submit', { filename: 'runaway.dsp', code: `${sine} ` })).errors).toBe('');
});

test('a start plays the last program without the compiler, unless its library has changed', async ({
  studio: { call, page, sandbox },
}) => {
  const pitch = async () => Math.round((await call('listen', { image: false })).f0Hz);
  const library = (hz) => call('submit', { filename: 'my.lib', code: `hz = ${hz};` });
  await library(440);
  await call('submit', {
    filename: 'a.dsp',
    code: `${std}import("my.lib"); process = os.osc(hz);`,
  });
  await expect.poll(() => page.evaluate(keptFiles)).toEqual(['hz = 440;']);

  const compiler = '**/libfaust-wasm.wasm';
  await page.route(compiler, (route) => route.abort());
  await sandbox.open(page);
  expect(await pitch()).toBe(440);

  // With this, the program of the new library is never kept.
  await page.addInitScript(() => (IDBObjectStore.prototype.put = () => undefined));
  await page.unroute(compiler);
  await sandbox.open(page);
  await library(880);
  await sandbox.open(page);
  expect(await page.evaluate(keptFiles)).toEqual(['hz = 440;']);
  expect(await pitch()).toBe(880);
});

test('a source of 2 MiB compiles, over MCP and over HTTP', async ({
  studio: { call, fail, sandbox },
}) => {
  const table = Array.from({ length: 2000 }, (_, n) => `\t${(n / 2000).toFixed(6)}`).join(',\n');
  const code = `process = waveform{${table}}, 500 : rdtable; //`;
  const full = code + 'é'.repeat((limits.sourceBytes - code.length) >> 1);
  expect((await call('submit', { filename: 'a.dsp', code: full })).errors).toBe('');
  const { path } = await call('render_audio', { detail: 'wav', durationMs: 10 });
  expect(leftOf(path)[0]).toBe(0.25);
  expect((await fail('submit', { code: `${full}..` })).message).toContain('2 MiB');

  // As Python writes JSON, with an escape for each letter beyond ASCII.
  const body = JSON.stringify({ cmd: 'submit', filename: 'b.dsp', code: full }).replaceAll(
    'é',
    '\\u00e9',
  );
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(`${sandbox.url}/api/command`, { method: 'POST', headers, body });
  expect(JSON.stringify(await response.json())).toContain('"persisted":true');
});

test('finite-difference models compile, though they overflow any one stack', async ({
  studio: { call, page },
}) => {
  test.skip(!(await page.evaluate(() => 'promising' in WebAssembly)), 'This browser has no JSPI.');
  const errorsOf = async (code) => (await call('submit', { code })).errors;
  const string = `${std}n = 200;
    point = 0.49, 1.02, 0.49, 0, -1, 0;
    process = os.impulse <: fd.stairsInterp1D(n, 5) : fd.model1D(n, 1, 1, par(i, n, point))
      : fd.stairsInterp1DOut(n, 9);`;
  expect(await errorsOf(string)).toBe('');

  expect(await errorsOf('f(x) = f; process = f;')).toContain('ran out of stack');
  const deepTypo = 'g(0) = \\(x).(nope); g(n) = \\(x).(g(n - 1)); process = g(3000);';
  expect(await errorsOf(deepTypo)).toContain('undefined symbol : nope');

  const membrane = `${std}n = 14;
    point = 0, 0.25, 0, 0.25, 1, 0.25, 0, 0.25, 0, 0, 0, 0, 0, -1, 0, 0, 0, 0;
    process = os.impulse <: fd.stairsInterp2D(n, n, 2, 2)
      : fd.model2D(n, n, 1, 1, par(i, n * n, point)) : ba.selector(5 * n + 6, n * n);`;
  expect(await errorsOf(membrane)).toBe('');
  // The wave moves one point a sample, a quarter as strong, along the 35 shortest ways there.
  const { path } = await call('render_audio', { detail: 'wav', durationMs: 100 });
  expect([...leftOf(path).subarray(0, 8)]).toEqual([0, 0, 0, 0, 0, 0, 0, 35 / 4 ** 7]);
});

test('the compiler and the index load from under any path, with the licence', async ({
  sandbox,
  page,
  context,
}) => {
  const { call } = await sandbox.mcp(['--tab', 'none']);
  await expect.poll(() => sandbox.log).toContain('hosting at');
  const fetched: string[] = [];
  context.on('request', (request) => fetched.push(new URL(request.url()).pathname));
  await context.route('**/deep/down/**', async (route) => {
    const url = route.request().url().replace('/deep/down', '');
    await route.fulfill({ response: await route.fetch({ url }) });
  });
  // A page that a test has served needs the person's leave to reach a loopback socket.
  await context.grantPermissions(['local-network-access']);
  await sandbox.open(page, `/deep/down/?mcp=ws://localhost:${sandbox.port}/ws`);

  const fromUrl = `import("${sandbox.url}/a.lib"); process = 1;`;
  expect((await call('submit', { code: fromUrl })).errors).toContain('from a URL');
  expect((await call('submit', { code: sine })).errors).toBe('');
  expect((await call('search_faust_lib', { query: 'sine' })).results).not.toEqual([]);
  const files = fetched.filter((path) => path.includes('/assets/faust-'));
  expect(files.filter((path) => !path.startsWith('/deep/down/'))).toEqual([]);
  const licence = files[0].replace('/deep/down', '').replace(/[^/]*$/, 'COPYING.txt');
  expect(await (await fetch(sandbox.url + licence)).text()).toContain('LESSER GENERAL PUBLIC');
});
