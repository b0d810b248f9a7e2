import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Failure } from '../../shared/contract/errors';
import { asPerson } from '../../app/commands';
import { createRun } from '../../app/commands/run';
import { CurrentWriter } from '../../app/tabs/current-writer';
import { applyDelta, findDelta } from '../../app/tabs/delta';
import { createLocalWriter } from '../../app/tabs/writer';
import { Cell } from '../../shared/contract/cell';
import { memoryDisk, openApp } from '../support/app';

const send = (before, after, replica = before) =>
  applyDelta(replica, structuredClone(findDelta(before, after)));

test('any value follows any other across a structured clone', () => {
  const value = fc.anything({ withMap: true, withSet: true, withTypedArray: true, maxDepth: 3 });
  const keyed = fc.dictionary(fc.constantFrom('a', 'b', 'c'), fc.jsonValue({ maxDepth: 2 }));
  const property = fc.property(value, fc.array(keyed), (first, later) => {
    let [sent, replica] = [first, send(undefined, first)];
    expect(replica).toEqual(first);
    for (const fields of later) {
      const next = { rows: new Map(Object.entries(fields)), list: [fields, sent], fields };
      [sent, replica] = [next, send(sent, next, replica)];
      expect(replica).toEqual(next);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('what was not replaced is neither sent nor rebuilt', () => {
  const rows = new Map(Array.from({ length: 1000 }, (_, n) => [`row ${n}`, { n }]));
  const before = { rows, feed: [{ text: 'old' }] };
  const after = {
    rows: new Map(rows).set('new', { n: -1 }),
    feed: [{ text: 'new' }, ...before.feed],
  };
  const replica = send(undefined, before);
  const next = send(before, after, replica);
  expect(JSON.stringify(findDelta(before, after)).length).toBeLessThan(300);
  expect(next.rows.get('row 7')).toBe(replica.rows.get('row 7'));
  expect(next.feed[1]).toBe(replica.feed[0]);
});

test('failures and addresses keep their class, and what cannot be posted becomes null', () => {
  const module = new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]));
  const failure = new Failure('timeout', 'Too slow.', 'Ask for less.');
  const got = send(undefined, { failure, url: new URL('ws://localhost/ws'), module, act() {} });
  expect(got.failure).toBeInstanceOf(Failure);
  expect(got.failure.toJSON()).toEqual(failure.toJSON());
  expect([got.url.host, got.module, got.act]).toEqual(['localhost', null, null]);
});

/** A writer that closes in its next command, before or after doing it, and the one that follows. */
async function closingWriter(when: 'before' | 'after') {
  const disk = memoryDisk();
  const open = async (wrap) => {
    const opened = await openApp({ disk });
    const closing = new AbortController();
    const bridge = Object.assign(new Cell({}), { choose() {} });
    const run = wrap(createRun(opened.app), async () => {
      closing.abort();
      await opened.close();
      void open((next) => next).then(({ writer }) => current.set(writer));
      throw new Failure('webapp_disconnected', 'Closed.', 'Try again.');
    });
    return {
      opened,
      writer: createLocalWriter(opened.app, { bridge, run, closed: closing.signal }),
    };
  };
  const { opened, writer } = await open((run, close) => async (...args) => {
    if (when === 'after') await run(...args);
    return close();
  });
  for (const gain of [1, 2, 3]) await opened.call('submit', { code: `process = *(${gain});` });
  const current = new CurrentWriter(writer, () => {});
  return { run: asPerson(current.run), store: current.createParts().store };
}

test('a command that a closing writer had not done is done by the next one', async () => {
  const { run, store } = await closingWriter('before');
  await run('undo', {});
  expect(store.workspace.head.step).toBe(2);
});

test('a command that it had done is not done twice, and the person is told', async () => {
  const { run, store } = await closingWriter('after');
  await expect(run('undo', {})).rejects.toThrow('may have been done already');
  expect(store.workspace.head.step).toBe(2);
});
