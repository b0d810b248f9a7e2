import { expect, onTestFinished, test, vi } from 'vitest';
import { Cell, until } from '../../../shared/contract/cell';
import { renderApi } from '../../../shared/engine/workers/render-api';
import { openApp } from '../../support/app';

const tone = (hz) => `import("stdfaust.lib"); process = os.osc(${hz}) * 0.1;`;

const decode = async () => ({ sampleRate: 48_000, channels: [new Float32Array(480).fill(0.5)] });

async function judging() {
  const renders = [];
  const run = async (task, options) => (renders.push(options), task(renderApi));
  const app = await openApp({ render: { size: 2, run }, decode });
  const mode = new Cell({ autoRender: true });
  const lifetime = new AbortController();
  app.verdicts.follow(app.app, mode, lifetime.signal);
  onTestFinished(() => lifetime.abort());
  const settled = async () => {
    // As the bridge does, this looks only when the store changes.
    await until(app.store, () => !app.verdicts.get().due);
    return (await app.call('get_state', {})).verdict;
  };
  return { ...app, mode, renders, settled };
}

test('an edit makes a verdict due at once, and it comes with the version that it judged', async () => {
  const { call, verdicts, settled, renders } = await judging();
  const { sha1, version } = await call('submit', { code: tone(220) });
  expect(verdicts.get().due).toBe(true);
  expect(await settled()).toMatchObject({ sha1, version, f0Hz: 220, score: 100, stale: false });
  expect(renders).toMatchObject([{ background: true }]);

  await call('submit', { code: tone(440) });
  expect((await call('get_state', {})).verdict).toMatchObject({ sha1, stale: true });
  expect((await settled()).changes).toContain('12 semitones higher');
  const { latest, previous } = verdicts.get();
  expect([previous.verdict.f0Hz, latest.verdict.f0Hz]).toEqual([220, 440]);
  expect(previous.listening.picture.length).toBeGreaterThan(1000);
  expect(latest.listening.audio.channels[0]).toHaveLength(96_000);
});

test('a burst of edits costs one render, of the last', async () => {
  const { call, settled, renders, patch } = await judging();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  for (const hz of [100, 200, 300, 400]) {
    await call('submit', { code: tone(hz) });
    await until(patch, ({ status }) => status === 'ready');
    vi.advanceTimersByTime(199);
  }
  expect(renders).toHaveLength(0);
  vi.advanceTimersByTime(1);
  expect((await settled()).f0Hz).toBe(400);
  expect(renders).toHaveLength(1);
});

test('a library is judged through the patch, but only if the patch uses it', async () => {
  const { call, settled, renders } = await judging();
  await call('submit', { filename: 'my.lib', code: 'hz = 300;' });
  await call('submit', { code: `import("my.lib"); ${tone('hz')}` });
  await settled();
  await call('submit', { filename: 'other.lib', code: 'x = 1;' });
  await call('set_view', { view: 'svg' });
  expect(await settled()).toMatchObject({ f0Hz: 300, stale: false });
  expect(renders).toHaveLength(1);
  await call('submit', { filename: 'my.lib', code: 'hz = 600;' });
  expect((await settled()).f0Hz).toBe(600);
});

test('a patch that cannot be played gets a verdict that says why', async () => {
  const { call, settled } = await judging();
  await call('submit', { code: 'process = ;', persistOnSuccessOnly: false });
  expect(await settled()).toMatchObject({ score: 0, error: { code: 'compile_error' } });
  await call('submit', { code: 'process = 7 % int(1 : (+ ~ _) < 100);' });
  expect(await settled()).toMatchObject({ score: 0, error: { code: 'dsp_trap' } });
});

test('there is none while it is turned off, or while the patch is held back', async () => {
  const { call, settled, renders, mode, store } = await judging();
  mode.set({ autoRender: false });
  const { sha1 } = await call('submit', { code: tone(220) });
  expect(await settled()).toBeNull();
  store.setTab({ heldBack: sha1 });
  mode.set({ autoRender: true });
  expect(await settled()).toBeNull();
  expect(renders).toHaveLength(0);
  store.setTab({ heldBack: null });
  expect((await settled()).f0Hz).toBe(220);
});

test('a sound is judged when it arrives, also where the patch names it with a folder', async () => {
  const { call, settled } = await judging();
  await call('submit', { code: 'process = 0, 0 : soundfile("kit/a.wav", 1) : !, !, _;' });
  expect((await settled()).error.code).toBe('not_found');
  await call('add_sound', { name: 'a.wav', bytes: new Uint8Array(8) });
  expect((await settled()).error).toBeUndefined();
});

test('an edit with listen, its verdict and the report before it cost one render', async () => {
  const { call, settled } = await judging();
  const renders = vi.spyOn(renderApi, 'listen');
  onTestFinished(() => renders.mockRestore());
  await call('submit', { code: tone(220), listen: true });
  await settled();
  const { report } = await call('submit', { code: tone(440), listen: true });
  expect(report.changes).toContain('12 semitones higher');
  expect(await settled()).toMatchObject({ f0Hz: 440, changes: report.changes });
  const attachPicture = vi.fn();
  expect((await call('listen', {}, { attachPicture })).summary).toBe(report.summary);
  expect(attachPicture).toHaveBeenCalledOnce();
  expect(renders).toHaveBeenCalledTimes(2);
  expect((await call('listen', { durationMs: 500 })).summary).toMatch(/run for 500 ms/);
});
