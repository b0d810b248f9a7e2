import {
  Client as V2Client,
  StreamableHTTPClientTransport as V2Http,
} from '@modelcontextprotocol/client';
import { StdioClientTransport as V2Stdio } from '@modelcontextprotocol/client/stdio';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { bridgePath } from '../../scripts/setup.js';
import { connectAssistant } from '../support/assistant';
import { expect, test } from '../support/fixtures';
import { command, http } from '../support/http';

const constant = (value: number) => `process = ${value};`;

test('clients of the old and the new revision share one workspace, over stdio and HTTP', async ({
  assistant: { call, client, sandbox },
}) => {
  const url = new URL(`${sandbox.url}/mcp`);
  const overHttp = await connectAssistant(new StreamableHTTPClientTransport(url), 'v1-http');
  await call('submit', { code: constant(0.1) });
  await overHttp.call('submit', { code: constant(0.2) });
  expect(await overHttp.fail('set_view', { view: 'x' })).toMatchObject({ code: 'invalid_args' });
  const { tools } = await client.listTools();
  expect(await overHttp.client.listTools()).toEqual({ tools });

  const args = [bridgePath, 'mcp', '--url', sandbox.url];
  const stdio = () => new V2Stdio({ command: process.execPath, args, stderr: 'ignore' });
  const clients = [
    ['v2-old-stdio', stdio(), 'legacy'],
    ['v2-old-http', new V2Http(url), 'legacy'],
    ['v2-new-stdio', stdio(), 'auto'],
    ['v2-new-http', new V2Http(url), 'auto'],
  ] as const;
  for (const [index, [name, transport, mode]] of clients.entries()) {
    const v2 = new V2Client({ name, version: '1' }, { versionNegotiation: { mode } });
    await v2.connect(transport);
    expect(v2.getNegotiatedProtocolVersion()).toBe(mode === 'auto' ? '2026-07-28' : '2025-11-25');
    expect((await v2.listTools()).tools).toEqual(tools);
    const use = (tool, given = {}) => v2.callTool({ name: tool, arguments: given });
    expect(await use('undo', { mine: true })).toMatchObject({ isError: true });
    const reply = await use('submit', { code: constant(index / 8) });
    expect(reply.structuredContent).toMatchObject({ errors: '', outputs: 1 });
    expect((await use('undo', { mine: true })).isError).toBeUndefined();
    await use('redo');
    const heard = await use('listen', { durationMs: 200 });
    expect(heard.content.map(({ type }) => type)).toEqual(['text', 'image']);
    await v2.close();
  }
  await command(
    sandbox.port,
    { cmd: 'submit', code: constant(0.3) },
    { 'user-agent': 'curl/8.5.0' },
  );

  const { steps } = await call('get_history', { limit: 7 });
  const actors = ['test-assistant', 'v1-http', ...clients.map(([name]) => name), 'curl'];
  expect(steps.map(({ actor }) => actor).reverse()).toEqual(actors);
  await overHttp.close();
});

test("odd arguments get the tab's one refusal, over MCP and HTTP", async ({ assistant }) => {
  const args = { detail: 'light', durationMs: '500', notes: '[{"note":60}]' };
  const failure = await assistant.fail('render_audio', args);
  expect(failure.code).toBe('invalid_args');
  expect(failure.message).toMatch(/durationMs: expected number.*notes: expected array/);
  const answer = await command(assistant.sandbox.port, { cmd: 'render_audio', ...args });
  expect([answer.status, answer.json()]).toEqual([400, failure]);

  expect((await assistant.fail('render_audio', JSON.stringify(args))).code).toBe('invalid_args');
  expect((await assistant.fail('sumbit')).code).toBe('op_unknown');
  expect((await assistant.fail('submit', { code: ' '.repeat(3 << 20) })).code).toBe('too_large');
});

test('curl can edit, wait for the outcome, and fetch the audio', async ({ assistant }) => {
  const { port } = assistant.sandbox;
  const { version } = (await http(port, '/api/state')).json();
  const poll = http(port, `/api/state?since=${version}&settled=1`);
  const { sha1 } = (await command(port, { cmd: 'submit', code: constant(0.25) })).json();
  await poll;
  const state = (await http(port, `/api/state?since=${version}&settled=1`)).json();
  expect(state).toMatchObject({ sha1, tab: 'headless' });
  expect(state).not.toHaveProperty('timedOut');

  const render = { cmd: 'render_audio', detail: 'wav', durationMs: 100 };
  const { path, url } = (await command(port, render)).json();
  expect(Buffer.from(await (await fetch(url)).arrayBuffer())).toEqual(readFileSync(path));
  const rename = { cmd: 'rename_file', filename: 'sketch.dsp', to: 'kept.dsp' };
  expect((await command(port, rename)).json()).toMatchObject({ filename: 'kept.dsp' });
});

test('a refusal wakes no long poll', async ({ assistant: { sandbox, call, fail } }) => {
  await call('submit', { code: constant(0.5) });
  const { version } = (await http(sandbox.port, '/api/state?settled=1')).json();
  const poll = http(sandbox.port, `/api/state?since=${version}&timeout=1`);
  await fail('edit_code', { edits: [{ find: 'absent', replace: '' }] });
  expect((await call('submit', { code: 'process = ;' })).persisted).toBe(false);
  expect((await poll).json()).toMatchObject({ version, timedOut: true });
});

test('of many edits by eight clients at once, each is applied or refused', async ({ sandbox }) => {
  const turns = test.info().config.metadata.isThorough ? 125 : 15;
  await sandbox.serve(['--no-auto-render']);
  const overHttp = () =>
    connectAssistant(new StreamableHTTPClientTransport(new URL(`${sandbox.url}/mcp`)));
  const clients = await Promise.all(
    Array.from({ length: 8 }, (_, index) => (index < 2 ? sandbox.mcp() : overHttp())),
  );
  const { call } = clients[0]!;
  await call('submit', { filename: 'log.dsp', code: 'process = 0;\n// END' });

  const applied: string[] = [];
  const refusals = new Set<string>();
  await Promise.all(
    clients.map(async ({ raw }, client) => {
      let sha1: string | undefined;
      for (let turn = 0; turn < turns; turn++) {
        const mark = `<${client}.${turn}>`;
        // Every other edit insists on the text that its client saw last, which has often moved on.
        const edit = { edits: [{ find: 'END', replace: `${mark}END` }], filename: 'log.dsp' };
        const { isError, content } = await raw('edit_code', turn % 2 ? { ...edit, sha1 } : edit);
        const reply = JSON.parse((content[0] as { text: string }).text);
        if (isError) refusals.add(reply.code);
        else applied.push(mark);
        sha1 = reply.sha1;
      }
    }),
  );

  const { content } = await call('get_view_content', { view: 'dsp', filename: 'log.dsp' });
  expect(String(content).match(/<.*?>/g)!.sort()).toEqual(applied.sort());
  expect(applied.length).toBeGreaterThanOrEqual(8 * Math.ceil(turns / 2));
  expect([...refusals]).toEqual(['conflict']);
  await Promise.all(clients.map(({ close }) => close()));
});

test('a headless tab whose renderer stops is replaced, and the reply says so', async ({
  sandbox,
}) => {
  test.skip(process.platform === 'win32', 'Windows has no SIGSTOP.');
  const { call, fail } = await sandbox.mcp(['--request-timeout', '12'], { name: 'Клод é' });
  // On a busy machine, a browser may take longer to start than that.
  await expect(() => call('submit', { code: constant(0.5) })).toPass();
  const renderers = () =>
    execFileSync('ps', ['-axww', '-o', 'pid=,command='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.includes('--type=renderer') && line.includes(sandbox.dir))
      .map((line) => Number.parseInt(line));
  const stopped = renderers();
  for (const pid of stopped) process.kill(pid, 'SIGSTOP');

  expect(await fail('get_state')).toMatchObject({
    code: 'webapp_disconnected',
    message: expect.stringContaining('was replaced'),
  });
  await expect(() => call('get_state')).toPass();
  expect((await call('get_history')).steps).toMatchObject([{ actor: 'Клод é' }]);
  await expect.poll(() => renderers().filter((pid) => stopped.includes(pid))).toEqual([]);
});
