import { PassThrough } from 'node:stream';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as V1Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as V1Http } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { localUrl } from '../../../bridge/join/identify';
import { RemoteRelay } from '../../../bridge/join/remote';
import { serveStreams } from '../../../bridge/mcp/stdio';
import { instructions } from '../../../shared/contract/instructions';
import { openHost, connectedTab } from './support';

const endpoint = (port) => new URL('mcp', localUrl(port));

/** The client's end of a guest's stdio. Both ends frame their messages alike. */
async function guestTransport(port) {
  const [up, down] = [new PassThrough(), new PassThrough()];
  void serveStreams(await RemoteRelay.connect(localUrl(port), null), 'full', up, down);
  onTestFinished(() => void up.end());
  return new StdioServerTransport(down, up);
}

/** A real client, with one way to call a tool whatever its SDK. */
async function connect(port, { sdk, revision, over }, name = 'editor') {
  const mode = revision === 'new' ? { pin: '2026-07-28' } : 'legacy';
  const info = { name, version: '1' };
  const client =
    sdk === 1 ? new V1Client(info) : new Client(info, { versionNegotiation: { mode } });
  const Http = sdk === 1 ? V1Http : StreamableHTTPClientTransport;
  const transport = over === 'HTTP' ? new Http(endpoint(port)) : await guestTransport(port);
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = (params, options) =>
    sdk === 1 ? client.callTool(params, undefined, options) : client.callTool(params, options);
  return { client, call, transport };
}

const ways = ['stdio', 'HTTP'].flatMap((over) => [
  { sdk: 1, revision: 'old', over },
  { sdk: 2, revision: 'old', over },
  { sdk: 2, revision: 'new', over },
]);

describe.each(ways)('version $sdk of the SDK, in the $revision revision, over $over', (way) => {
  test('gets progress, pictures and failures, and its cancel reaches the tab', async () => {
    const { port } = await openHost();
    const tab = await connectedTab(port);
    const { call } = await connect(port, way, 'guest\u0007');

    const cancel = new AbortController();
    const progress = new Promise((onprogress) => {
      call({ name: 'listen' }, { onprogress, signal: cancel.signal }).catch(() => null);
    });
    const slow = await tab.next('req');
    expect(slow).toMatchObject({ op: 'listen', args: {}, client: 'guest' });
    tab.send({ type: 'progress', id: slow.id, progress: { done: 1, total: 4, message: 'busy' } });
    expect(await progress).toMatchObject({ progress: 1, total: 4, message: 'busy' });

    const reply = call({ name: 'listen' });
    const { id, session } = await tab.next('req');
    expect(session).toBe(slow.session);
    tab.send({ type: 'picture', id }, Uint8Array.of(0, 1, 2));
    tab.send({ type: 'resp', id, result: { score: 1 } });
    expect((await reply).content).toEqual([
      { type: 'text', text: '{"score":1}' },
      { type: 'image', mimeType: 'image/png', data: 'AAEC' },
    ]);

    expect(await call({ name: 'sumbit' })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('op_unknown') }],
    });

    cancel.abort();
    expect(await tab.next('cancel')).toMatchObject({ id: slow.id });
  });

  test('is told the instructions and the prompts, and is shown once', async () => {
    const { port } = await openHost();
    const tab = await connectedTab(port);
    const { client } = await connect(port, way);
    expect(client.getInstructions()).toBe(instructions);
    await Promise.all([client.listTools(), client.listTools()]);
    const shown = () =>
      tab.inbox.filter(({ type }) => type === 'clients').map((sent) => sent.names);
    await vi.waitFor(() => expect(shown()).toEqual([[], ['editor']]), 20_000);

    const { prompts } = await client.listPrompts();
    expect(prompts.map(({ name }) => name)).toEqual([
      'design_sound',
      'remake',
      'debug',
      'make_demo',
    ]);
    for (const { name, arguments: declared } of prompts) {
      const textOf = async (given) =>
        (await client.getPrompt({ name, arguments: given })).messages[0].content.text;
      expect(await textOf(undefined)).not.toContain('undefined');
      for (const argument of declared) {
        expect(await textOf({ [argument.name]: 'a glass harp' })).toContain(': a glass harp\n');
      }
    }
  });
});

test('a client that ends its session is no longer shown, and its id is refused', async () => {
  const { port } = await openHost();
  const tab = await connectedTab(port);
  const names = async () => (await tab.next('clients')).names;
  expect(await names()).toEqual([]);
  const { transport } = await connect(port, { sdk: 1, revision: 'old', over: 'HTTP' });
  expect(await names()).toEqual(['editor']);
  const headers = { 'mcp-session-id': transport.sessionId };
  await transport.terminateSession();
  expect(await names()).toEqual([]);
  expect((await fetch(endpoint(port), { headers })).status).toBe(404);
});

test.each(['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'])(
  'a client that asks for %s gets it',
  async (protocolVersion) => {
    const transport = await guestTransport((await openHost()).port);
    const answer = new Promise((resolve) => (transport.onmessage = resolve));
    await transport.start();
    const params = { protocolVersion, capabilities: {}, clientInfo: { name: 'old', version: '1' } };
    await transport.send({ jsonrpc: '2.0', id: 1, method: 'initialize', params });
    expect(await answer).toMatchObject({ result: { protocolVersion } });
  },
);
