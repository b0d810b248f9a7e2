import { afterEach, expect, test, vi } from 'vitest';
import { markHangs } from '../../../app/services/hang-guard';
import { Cell, until } from '../../../shared/contract/cell';
import { Failure } from '../../../shared/contract/errors';
import { openApp } from '../../support/app';

afterEach(() => vi.useRealTimers());

function compiling() {
  const patch = new Cell<object>({ status: 'compiling', sha1: 'a' });
  const verdicts = new Cell({ due: false });
  const mark = new Cell<string | null>(null);
  const page = new AbortController();
  markHangs({ patch, verdicts } as never, mark, page.signal);
  return { patch, verdicts, mark, leave: () => page.abort() };
}

test('a patch is marked until it has been compiled and judged', () => {
  const { patch, verdicts, mark } = compiling();
  expect(mark.get()).toBe('a');
  verdicts.set({ due: true });
  patch.set({ status: 'ready', sha1: 'a' });
  expect(mark.get()).toBe('a');
  verdicts.set({ due: false });
  expect(mark.get()).toBeNull();
});

test.each([
  [1_000, null],
  [20_000, 'a'],
])('leaving %i ms into a compile leaves the mark %s', (ms, left) => {
  vi.useFakeTimers();
  const { mark, leave } = compiling();
  vi.advanceTimersByTime(ms);
  leave();
  expect(mark.get()).toBe(left);
});

test('moving controls for a long time, then leaving, is no hang', () => {
  vi.useFakeTimers();
  const { patch, verdicts, mark, leave } = compiling();
  verdicts.set({ due: true });
  patch.set({ status: 'ready', sha1: 'a' });
  for (let second = 0; second < 60; second++) {
    vi.advanceTimersByTime(1_000);
    verdicts.set({ due: true });
  }
  leave();
  expect(mark.get()).toBeNull();
});

test('a compile that ran out of time stays marked', () => {
  const { patch, mark, leave } = compiling();
  patch.set({ status: 'failed', sha1: 'a', failure: new Failure('timeout', '', '') });
  leave();
  expect(mark.get()).toBe('a');
});

test.each([
  ['get_run_ui', {}],
  ['submit', { code: 'process = 0;' }],
] as const)('%s lifts the hold on the patch that it needs', async (name, args) => {
  const { call, store, patch } = await openApp();
  const { sha1 } = await call('submit', { code: 'process = 0;' });
  store.setTab({ heldBack: sha1 });
  await call('get_view_content', { view: 'dsp' });
  expect(patch.get().status).toBe('held');
  await call(name, args);
  await until(patch, ({ status }) => status === 'ready');
});
