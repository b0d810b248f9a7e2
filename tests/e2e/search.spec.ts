import { expect, test } from '../support/fixtures';
import { http } from '../support/http';

const code = `import("stdfaust.lib");
freq = hslider("freq", 220, 20, 2000, 0.01);
cutoff = hslider("cutoff[scale:log]", 3000, 100, 6000, 1);
release = hslider("release[scale:log]", 0.03, 0.01, 0.5, 0.001);
level = hslider("level", 0.1, 0, 0.5, 0.001);
process = os.sawtooth(freq) : fi.lowpass(2, cutoff) * level * en.asr(0.01, 1, release, button("gate"));`;

const take = { sampleRate: 16_000, durationMs: 500 };
const hidden = { cutoff: 700, release: 0.15, level: 0.3 };
/** No setting reaches it, so the search goes on until it is stopped. */
const endless = {
  goals: { centroidHz: 20_000, loudnessLufs: 3 },
  maxEvaluations: 1_000_000,
  waitMs: 0,
};

let targetPath: string;
const valuesOf = async ({ call }) => (await call('get_run_params', {})).params;

async function hasImproved({ call }) {
  const isBetter = async () => {
    const { distanceAfter, distanceBefore } = await call('get_job', { waitMs: 100 });
    return distanceAfter < distanceBefore;
  };
  await expect.poll(isBetter, { timeout: 60_000 }).toBe(true);
}

test.beforeEach(async ({ assistant: { call } }) => {
  await call('submit', { code });
  await call('recall_preset', { name: 'default' });
  const notes = [{ atMs: 25, note: 50, holdMs: 250 }];
  targetPath = (await call('render_audio', { detail: 'wav', ...take, notes, paramSetup: hidden }))
    .path!;
});

test('evolve finds hidden values, tells its progress, and one undo takes it back', async ({
  assistant,
}) => {
  const before = await valuesOf(assistant);
  const told: { progress: number; total?: number; message?: string }[] = [];
  const args = { ...take, targetPath, seed: 1, maxEvaluations: 1000 };
  const reply = await assistant.call('evolve', args, { onprogress: (it) => told.push(it) });
  expect(reply).toMatchObject({
    status: 'done',
    applied: true,
    differences: [],
    take: { notes: [{ note: 50 }] },
  });
  for (const [name, value] of Object.entries(hidden)) {
    expect(reply.params[`/dsp/${name}`] / value).toBeCloseTo(1, 1);
  }
  expect(told.length).toBeGreaterThan(1);
  expect(told.every(({ progress }, i) => i === 0 || progress > told[i - 1].progress)).toBe(true);
  expect(told[0]).toMatchObject({ total: 1000, message: expect.stringContaining('Distance') });
  expect(await assistant.call('get_job', {})).toEqual(reply);
  expect(await valuesOf(assistant)).toEqual({ ...before, ...reply.params });

  expect((await assistant.call('undo', {})).label).toMatch(/^evolved toward /);
  expect(await valuesOf(assistant)).toEqual(before);
});

test('a running job makes others busy, holds up no listen, and cancels within a generation', async ({
  assistant,
}) => {
  const { call, fail, sandbox } = assistant;
  const [before, history] = [await valuesOf(assistant), await call('get_history', {})];
  expect(await call('evolve', { ...endless, seed: 5 })).toMatchObject({ status: 'running' });
  await hasImproved(assistant);
  for (const tool of ['mutate', 'evolve']) {
    expect(await fail(tool, {})).toMatchObject({
      code: 'busy',
      message: expect.stringMatching(/^evolve is running on sketch\.dsp/),
    });
  }
  expect((await call('listen', { ...take, image: false })).score).toBe(100);
  expect((await call('get_state', {})).job).toMatchObject({ tool: 'evolve', status: 'running' });
  const settled = http(sandbox.port, '/api/state?settled=1&timeout=100');

  // This does not wait, so it tells how far the search was when it was stopped.
  const atCancel = await call('cancel_job', { waitMs: 0 });
  const stopped = await call('get_job', { waitMs: 45_000 });
  expect(stopped).toMatchObject({
    status: 'cancelled',
    applied: false,
    seed: 5,
    evaluations: atCancel.evaluations,
  });
  expect((await settled).json().job.status).toBe('cancelled');
  expect([await valuesOf(assistant), await call('get_history', {})]).toEqual([before, history]);
  expect(await call('mutate', { ...take, count: 2, seed: 1 })).toMatchObject({
    status: 'done',
    applied: true,
  });
});

test('cancelling the call cancels the job', async ({ assistant: { call, raw } }) => {
  const client = new AbortController();
  const options = { signal: client.signal, onprogress: () => client.abort() };
  await expect(raw('evolve', { ...endless, waitMs: 45_000 }, options)).rejects.toThrow();
  expect(await call('get_job', { waitMs: 45_000 })).toMatchObject({
    status: 'cancelled',
    applied: false,
  });
});
