import { afterEach, expect, test, vi } from 'vitest';
import { Pool } from '../../../shared/engine/workers/pool';
import { serve } from '../../../shared/engine/workers/port';
import { Failure } from '../../../shared/contract/errors';

afterEach(() => vi.useRealTimers());

/** A pool whose workers are message ports served in this thread. `hold` ends when told to. */
function openPool(options) {
  const workers = [];
  const held = [];
  const pool = new Pool({
    ...options,
    spawn() {
      const { port1, port2 } = new MessageChannel();
      const id = workers.length;
      serve(
        {
          id: () => id,
          hold: (name) => new Promise((resolve) => held.push({ name, finish: () => resolve(id) })),
          refuse: () => Promise.reject(new Failure('dsp_trap', 'Cause.', 'Fix.')),
          break: () => Promise.reject(new TypeError('Oops.')),
        },
        port2,
      );
      const worker = Object.assign(port1, { terminate: vi.fn(() => port1.close()) });
      workers.push(worker);
      return worker;
    },
  });
  const run = (method, more = {}) =>
    pool.run((api) => api[method](more.name), { deadlineMs: 60_000, ...more });
  const started = (count) =>
    vi.waitFor(() => expect(held).toHaveLength(count), { timeout: 20_000, interval: 5 });
  return { run, workers, held, started };
}

test('workers start when needed, and a failure arrives whole without costing one', async () => {
  const { run, workers } = openPool({ size: 2 });
  expect(workers).toHaveLength(0);
  const failure = await run('refuse').catch((thrown) => thrown);
  expect(failure).toBeInstanceOf(Failure);
  expect(failure.toJSON()).toEqual({ code: 'dsp_trap', message: 'Cause.', hint: 'Fix.' });
  expect(await run('id')).toBe(0);
});

test('a worker that is late, breaks or crashes is replaced', async () => {
  const { run, workers } = openPool({ size: 1 });
  const late = run('hold', { deadlineMs: 10 });
  const next = run('id');
  await expect(late).rejects.toMatchObject({ code: 'timeout' });
  expect(await next).toBe(1);
  await expect(run('break')).rejects.toMatchObject({ code: 'internal', message: 'Oops.' });
  const crashing = run('hold');
  workers[2].dispatchEvent(new Event('error'));
  await expect(crashing).rejects.toMatchObject({ code: 'internal' });
  expect(await run('id')).toBe(3);
  expect(workers.map(({ terminate }) => terminate.mock.calls.length > 0)).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

test('a worker that cannot be prepared fails its job, and the next is tried afresh', async () => {
  const prepare = vi.fn().mockRejectedValueOnce(new Error('Offline.')).mockResolvedValue(undefined);
  const { run } = openPool({ size: 1, prepare });
  await expect(run('id')).rejects.toThrow('Offline.');
  expect(await run('id')).toBe(1);
});

test('background work leaves a worker free', async () => {
  const { run, held, started } = openPool({ size: 2 });
  const jobs = ['a', 'b'].map((name) => run('hold', { name, background: true }));
  await started(1);
  expect(await run('id')).toBe(1);
  held[0].finish();
  await started(2);
  held[1].finish();
  expect(await Promise.all(jobs)).toEqual([0, 0]);
});

test('background work is stopped for the foreground, and run again', async () => {
  const { run, held, started } = openPool({ size: 1 });
  const job = run('hold', { name: 'a', background: true });
  await started(1);
  expect(await run('id')).toBe(1);
  await started(2);
  held[1].finish();
  expect(await job).toBe(1);
});

test('background work that was stopped does not cost each job of a series a new worker', async () => {
  const { run, workers, held, started } = openPool({ size: 2 });
  const background = run('hold', { background: true });
  await started(1);
  const long = run('hold');
  await started(2);
  for (let count = 0; count < 5; count++) await run('id');
  expect(workers).toHaveLength(3);
  held[1].finish();
  await started(3);
  held[2].finish();
  await Promise.all([background, long]);
});

test('in a pool full of runaways, one gives way to a job that waits, and no more', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const failure = new Failure('busy', 'Cause.', 'Fix.');
  const { run, workers } = openPool({ size: 2, crowded: { afterMs: 5000, failure } });
  const stopped = () => workers.map(({ terminate }) => terminate.mock.calls.length);
  const first = run('hold').catch((thrown) => thrown);
  void run('hold');
  const waiting = run('id');
  vi.advanceTimersByTime(4999);
  expect(stopped()).toEqual([0, 0]);
  vi.advanceTimersByTime(1);
  expect([await first, await waiting]).toEqual([failure, 2]);
  expect(stopped()).toEqual([1, 0, 0]);
});

test('a cancel answers at once; a job that then ends keeps its worker, and one that runs on loses it', async () => {
  const { run, held, started } = openPool({ size: 1 });
  for (const [count, ends] of [
    [1, true],
    [2, false],
  ]) {
    const abort = new AbortController();
    const running = run('hold', { signal: abort.signal });
    const waiting = run('hold', { signal: abort.signal });
    await started(count);
    vi.useFakeTimers({ toFake: ['setTimeout'] });
    abort.abort();
    for (const job of [running, waiting])
      await expect(job).rejects.toMatchObject({ code: 'cancelled' });
    if (ends) held.at(-1).finish();
    else vi.advanceTimersByTime(1000);
    vi.useRealTimers();
    expect(await run('id', { background: true })).toBe(ends ? 0 : 1);
  }
});
