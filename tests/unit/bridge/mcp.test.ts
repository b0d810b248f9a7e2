import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { expect, onTestFinished, test } from 'vitest';
import { localUrl } from '../../../bridge/join/identify';
import { RemoteRelay } from '../../../bridge/join/remote';
import { serveMcp } from '../../../bridge/mcp/server';
import { openHost, connectedTab } from './support';

async function connect(transport: Parameters<Client['connect']>[0], name: string) {
  const client = new Client({ name, version: '1' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

test("a guest's client gets progress and pictures, and its cancel reaches the tab", async () => {
  const { port } = await openHost();
  const tab = await connectedTab(port);
  const [near, far] = InMemoryTransport.createLinkedPair();
  await serveMcp(far, await RemoteRelay.connect(localUrl(port), null), 'full', () => null);
  const client = await connect(near, 'guest\u0007');

  const progress = new Promise((onprogress) => {
    void client.callTool({ name: 'listen' }, undefined, { onprogress }).catch(() => null);
  });
  const slow = await tab.next('req');
  expect(slow).toMatchObject({ op: 'listen', args: {}, client: 'guest' });
  tab.send({ type: 'progress', id: slow.id, progress: { done: 1, total: 4, message: 'busy' } });
  expect(await progress).toEqual({ progress: 1, total: 4, message: 'busy' });

  const reply = client.callTool({ name: 'listen' });
  const { id } = await tab.next('req');
  tab.send({ type: 'picture', id }, Uint8Array.of(0, 1, 2));
  tab.send({ type: 'resp', id, result: { score: 1 } });
  expect(await reply).toEqual({
    content: [
      { type: 'text', text: '{"score":1}' },
      { type: 'image', mimeType: 'image/png', data: 'AAEC' },
    ],
  });

  await client.close();
  expect(await tab.next('cancel')).toMatchObject({ id: slow.id });
});

test('the tab learns who is connected', async () => {
  const { port } = await openHost();
  const tab = await connectedTab(port);
  const names = async () => (await tab.next('clients')).names;
  expect(await names()).toEqual([]);
  const transport = new StreamableHTTPClientTransport(new URL('mcp', localUrl(port)));
  await connect(transport, 'editor');
  expect(await names()).toEqual(['editor']);
  await transport.terminateSession();
  expect(await names()).toEqual([]);
});
