import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { readLimited } from '../../../bridge/files/disk';
import { readLink } from '../../../app/exchange/formats/links';
import { writeFragment } from '../../../app/exchange/formats/share-link';
import { SoundStore } from '../../../app/storage/sounds';
import { createCompileService } from '../../../shared/engine/workers/compile-service';
import { createRenderService } from '../../../shared/engine/workers/render-service';
import { singleVersionFile } from '../../../app/exchange/bundle';
import { formatBytes, limits } from '../../../shared/contract/limits';
import { openApp } from '../../support/app';
import { compile, compileService } from '../../support/faust';
import { openHost, connectedTab, tempFolder } from '../bridge/support';

// Each limit is tested just under and just over: beside the tests of its code, or else here.

afterEach(() => vi.useRealTimers());

const refusal = (code, limit) => ({ code, message: expect.stringContaining(String(limit)) });

test('docs/reference/limits.md gives each limit, at its value', () => {
  const page = readFileSync(new URL('../../../docs/reference/limits.md', import.meta.url), 'utf8');
  const rows = [...page.matchAll(/^\| `(\w+)` +\| (.+?) +\|/gm)];
  const said = (name, value) => {
    if (name.endsWith('Bytes')) return formatBytes(value);
    return name.endsWith('Ms') ? `${value / 1000} s` : value.toLocaleString('en');
  };
  expect(Object.fromEntries(rows.map(([, name, value]) => [name, value]))).toEqual(
    Object.fromEntries(Object.entries(limits).map(([name, value]) => [name, said(name, value)])),
  );
});

test('a source is measured in bytes, however it arrives', async () => {
  const { call } = await openApp();
  const full = `process = 1; //a${'é'.repeat(limits.sourceBytes / 2 - 8)}`;
  const tooLarge = refusal('too_large', '2 MiB');
  expect((await call('submit', { code: full })).errors).toBe('');
  await expect(call('submit', { code: `${full}.` })).rejects.toMatchObject(tooLarge);
  await expect(call('submit', { code: `${full}.`, filename: 'a.lib' })).rejects.toMatchObject(
    tooLarge,
  );
  const edits = [{ find: '1;', replace: '12;' }];
  await expect(call('edit_code', { edits })).rejects.toMatchObject(tooLarge);
});

test('channels and voices', async () => {
  const { call } = await openApp();
  await call('submit', { code: 'process = button("gate") * hslider("freq", 1, 0, 9, 1);' });
  const render = (take) => call('render_audio', { detail: 'light', durationMs: 10, ...take });
  const cases = [
    [limits.renderChannels, async (channels) => (await render({ channels })).render.channels],
    [limits.voices, async (polyVoices) => (await render({ polyVoices })).render.polyVoices],
    [limits.voices, async (voices) => (await call('set_polyphony', { voices })).voices],
  ];
  for (const [limit, ask] of cases) {
    expect(await ask(limit)).toBe(limit);
    await expect(ask(limit + 1)).rejects.toMatchObject(refusal('invalid_args', limit));
  }
});

test("a DSP's memory", async () => {
  // A table of floats, and a few bytes more.
  const table = (bytes) => `process = rwtable(${bytes / 4}, 0.0, int(_), _, int(_));`;
  const program = await compile(table(limits.dspMemoryBytes - 64));
  await expect(compile(table(limits.dspMemoryBytes + 4))).rejects.toMatchObject(
    refusal('too_large', '512 MiB'),
  );
  expect(program.process.description.size).toBeGreaterThanOrEqual(limits.dspMemoryBytes - 64);
});

test("a compiler's message", async () => {
  const errorsOf = async (name) => {
    const code = `${name}a = 1; process = ${name}b;`;
    return (await compileService.compile({ filename: 'a.dsp', code, files: {} })).errors;
  };
  expect(await errorsOf('x'.repeat(1300))).toMatch(/xa\?$/);
  expect(await errorsOf('x'.repeat(1400))).toHaveLength(limits.compilerMessageChars);
});

test('a sound, as a file and decoded', async () => {
  const decode = (fileBytes, decodedBytes) => {
    const decoder = async () => ({ sampleRate: 1, channels: [new Float32Array(decodedBytes / 4)] });
    return new SoundStore(null, decoder).decode('a.ogg', new Uint8Array(fileBytes), 1);
  };
  const most = limits.soundBytes;
  expect((await decode(most, most)).channels[0].byteLength).toBe(most);
  await expect(decode(most + 1, 4)).rejects.toMatchObject(refusal('too_large', '256 MiB'));
  await expect(decode(1, most + 4)).rejects.toMatchObject(refusal('too_large', '256 MiB'));
});

test('a file that the bridge is asked to read', async () => {
  const path = join(tempFolder(), 'large.zip');
  writeFileSync(path, '');
  truncateSync(path, limits.archiveBytes + 1);
  await expect(readLimited(path)).rejects.toMatchObject(refusal('too_large', '512 MiB'));
});

test('the files in a link', async () => {
  const link = (length) =>
    writeFragment({ files: Array.from({ length }, (_, n) => singleVersionFile(`${n}.dsp`, '')) });
  const { files } = await readLink(`http://localhost/#${await link(limits.linkFiles)}`);
  expect(files).toHaveLength(limits.linkFiles);
  await expect(link(limits.linkFiles + 1)).rejects.toMatchObject(refusal('too_large', 256));
});

/** Whether the work has ended, with its failure, a millisecond before the limit and at it. */
async function outcomesAround(ms, work) {
  let outcome = 'under way';
  work.catch((failure) => (outcome = failure));
  await vi.advanceTimersByTimeAsync(ms - 1);
  const before = outcome;
  await vi.advanceTimersByTimeAsync(1);
  return [before, outcome];
}

test('the time for a call', async () => {
  const { call, port } = await openHost();
  const tab = await connectedTab(port);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const unanswered = call('get_state');
  await tab.next('req');
  expect(await outcomesAround(limits.callMs, unanswered)).toMatchObject([
    'under way',
    refusal('timeout', '50 s'),
  ]);
});

test('the time for a compile, and for a render', async () => {
  // Its workers never answer.
  const host = {
    spawn: () => Object.assign(new EventTarget(), { postMessage() {}, terminate() {} }),
    compilerFileUrl: String,
    readCompilerFile: () => new Promise(() => undefined),
  };
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });

  const compiling = createCompileService(host).compile({ filename: 'a.dsp', code: '', files: {} });
  expect(await outcomesAround(limits.compileMs, compiling)).toMatchObject([
    'under way',
    refusal('timeout', '30 s'),
  ]);
  const rendering = createRenderService(host, { size: 1 }).run((worker) => worker.renderWav());
  expect(await outcomesAround(45_000, rendering)).toMatchObject([
    'under way',
    refusal('timeout', '45 s'),
  ]);
});
