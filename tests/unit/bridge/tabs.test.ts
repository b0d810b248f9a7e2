import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { closeCodes } from '../../../shared/contract/protocol';
import { http } from '../../support/http';
import { openHost, scriptedTab, connectedTab } from './support';

test('with --tab none, a call fails and says where to open the app', async () => {
  const { call, port } = await openHost();
  await expect(call('get_state')).rejects.toMatchObject({
    code: 'no_webapp',
    hint: expect.stringContaining(`localhost:${port}`),
  });
});

test('a call past its deadline, or cancelled, is cancelled in the tab', async () => {
  const { call, port, options } = await openHost();
  const tab = await connectedTab(port);
  const controller = new AbortController();
  const cancelled = call('get_state', {}, controller.signal);
  const { id } = await tab.next('req');
  controller.abort();
  await expect(cancelled).rejects.toMatchObject({ code: 'cancelled' });
  expect(await tab.next('cancel')).toMatchObject({ id });

  options.callMs = 20;
  await expect(call('get_state')).rejects.toMatchObject({ code: 'timeout' });
  expect(await tab.next('cancel')).toMatchObject({ id: id + 1 });
});

test('a newer tab takes over; one that waits follows when that leaves', async () => {
  const { call, port } = await openHost();
  const first = await connectedTab(port);
  const interrupted = call('get_state').catch((failure) => failure);
  await first.next('req');
  first.send({ type: 'pulse', pulse: { version: 41, settled: true } });
  await first.ask({ type: 'list', call: 0, path: '/' });

  const second = await scriptedTab(port);
  expect(await second.next('ready')).toMatchObject({ seenVersion: 41 });
  expect(await first.closed).toBe(closeCodes.replaced);
  expect(await interrupted).toMatchObject({ code: 'webapp_disconnected' });

  const waiting = await scriptedTab(port, { waits: true });
  await waiting.ask({ type: 'list', call: 0, path: '/' });
  expect(waiting.inbox).toEqual([]);
  second.socket.close();
  await waiting.next('ready');
});

test('a tab of another contract is turned away, and calls say why for as long as it tries', async () => {
  const { call, port } = await openHost();
  expect(await (await scriptedTab(port, { contract: '0.old' })).closed).toBe(closeCodes.mismatch);
  for (let attempt = 0; attempt < 2; attempt++) {
    await expect(call('get_state')).rejects.toMatchObject({
      code: 'contract_mismatch',
      hint: expect.stringContaining('Reload'),
    });
  }
});

test('nonsense closes its own socket and no other', async () => {
  const { port, relay } = await openHost();
  await connectedTab(port);
  for (const nonsense of ['{', '{"type":"resp"}', Buffer.from([1, 2, 3])]) {
    const other = await scriptedTab(port, { waits: true });
    other.socket.send(nonsense);
    expect(await other.closed).toBe(1002);
  }
  expect(relay.tabs.activeTab?.channel.isOpen).toBe(true);
});

test('a hand-over waits for calls in progress, and later calls wait for it', async () => {
  const { call, port } = await openHost();
  const headless = await connectedTab(port, { kind: 'headless' });
  const earlier = call('undo');
  const { id } = await headless.next('req');
  const person = await connectedTab(port);
  const later = call('redo');
  headless.send({ type: 'resp', id, result: {} });
  await earlier;

  const exporting = await headless.next('req');
  expect(exporting.op).toBe('export_workspace');
  await headless.ask({ type: 'write', call: exporting.id, ...exporting.args }, Buffer.from('work'));
  headless.send({ type: 'resp', id: exporting.id, result: { warnings: [] } });
  const loading = await person.next('req');
  expect([loading.op, readFileSync(loading.args.path, 'utf8')]).toEqual([
    'merge_workspace',
    'work',
  ]);
  const error = { code: 'storage_full', message: 'No room.', hint: 'Free some.' };
  person.send({ type: 'resp', id: loading.id, error });

  expect((await person.next('notice')).text).toMatch(/No room.*still in the headless profile/);
  const redo = await person.next('req');
  person.send({ type: 'resp', id: redo.id, result: { op: redo.op } });
  expect((await later).result).toEqual({ op: 'redo' });
  await headless.closed;
  expect(existsSync(loading.args.since)).toBe(false);
});

test('a tab that reloads in mid-hand-over still gets the work, and is told of new names', async () => {
  const { port, dir } = await openHost();
  const headless = await connectedTab(port, { kind: 'headless' });
  const exportWork = async () => {
    const { id, args } = await headless.next('req');
    await headless.ask({ type: 'write', call: id, ...args }, Buffer.from('work'));
    headless.send({ type: 'resp', id, result: { warnings: [] } });
  };
  const leaving = await connectedTab(port);
  await exportWork();
  await leaving.next('req');
  leaving.socket.close();

  const person = await connectedTab(port);
  await exportWork();
  const { id, args } = await person.next('req');
  person.send({ type: 'resp', id, result: { warnings: ['a.dsp came in as a 2.dsp.'] } });
  expect((await person.next('notice')).text).toContain('a 2.dsp');
  expect(await headless.closed).toBe(closeCodes.replaced);
  expect(args.since).toBe(join(dir, `headless-${port}`, 'handed-over.zip'));
  expect(readFileSync(args.since, 'utf8')).toBe('work');
});

test('a call that meets a host on its way out is told to call again', async () => {
  const { call, relay } = await openHost();
  await relay.launcher.close();
  await expect(call('get_state')).rejects.toMatchObject({ code: 'webapp_disconnected' });
});

test('a long poll waits for the version and for calm, and answers when its time is up', async () => {
  const { port } = await openHost();
  const tab = await connectedTab(port);
  let pulse = { version: 5, settled: true };
  const answer = async (query: string, ...pulses: (typeof pulse)[]) => {
    const poll = http(port, `/api/state?${query}`);
    for (pulse of pulses) {
      tab.send({ type: 'pulse', pulse });
      await http(port, '/api/hello');
      if (pulse !== pulses.at(-1)) expect(tab.inbox.map(({ type }) => type)).not.toContain('req');
    }
    tab.send({ type: 'resp', id: (await tab.next('req')).id, result: pulse });
    return (await poll).json();
  };
  expect(await answer('since=5', pulse, { version: 6, settled: false })).toEqual(pulse);
  const [busy, calm] = [7, 8].map((version) => ({ version, settled: version === 8 }));
  expect(await answer('since=6&settled=1', busy!, calm!)).toEqual(calm);
  expect(await answer('since=8&timeout=0.01')).toEqual({ ...calm, timedOut: true });
  expect((await http(port, '/api/state?since=soon')).status).toBe(400);
});

test.each([
  ['Клод é', 'utf8'],
  ['می\u200cشود 👩\u200d🎤', 'utf8'],
  ['Renée', 'latin1'],
] as const)('a client named %s in a %s header keeps that name', async (name, encoding) => {
  const { port } = await openHost();
  const tab = await connectedTab(port);
  // With a body of bytes, Node sends each character of a header as one byte.
  const reply = fetch(`http://localhost:${port}/api/command`, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      'famulus-client': Buffer.from(name, encoding).toString('latin1'),
    },
    body: Buffer.from('{"cmd":"undo"}'),
  });
  const { id, client } = await tab.next('req');
  tab.send({ type: 'resp', id, result: {} });
  expect([client, (await reply).status]).toEqual([name, 200]);
});
