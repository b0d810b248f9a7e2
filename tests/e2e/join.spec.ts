import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { encodeWav } from '../../shared/engine/audio-files/wav';
import { expect, untilConnected, test } from '../support/fixtures';
import { http } from '../support/http';

const code = 'process = 0.25;';

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test('two started at once share a workspace; when the host exits, the tab returns', async ({
  sandbox,
  page,
}) => {
  const both = await Promise.all([1, 2].map(() => sandbox.mcp(['--tab', 'none'])));
  await expect.poll(() => sandbox.log).toContain('joined');
  await sandbox.open(page);
  const { sha1 } = await both[0]!.call('submit', { code });
  expect(await both[1]!.call('get_state')).toMatchObject({ sha1 });

  const [host, guest] = both[0]!.log().includes('hosting') ? both : both.toReversed();
  await host!.close();
  await expect.poll(guest!.log).toContain('is active');
  await untilConnected(page);
  expect(await guest!.call('get_state')).toMatchObject({ sha1, tab: 'visible' });
});

test('a guest has its own folder, and carries on the work of a killed host', async ({
  sandbox,
}) => {
  const host = await sandbox.mcp();
  const { sha1 } = await host.call('submit', { code: 'process = _;' });
  const cwd = join(sandbox.dir, 'my project');
  mkdirSync(cwd);
  writeFileSync(
    join(cwd, 'in.wav'),
    encodeWav([new Float32Array(480).fill(0.5)], 48_000, 'float32'),
  );
  const guest = await sandbox.mcp(['--tools', 'lean'], { cwd });
  const input = { type: 'file', path: 'in.wav' } as const;
  const { render } = await guest.call('render_audio', { detail: 'wav', durationMs: 10, input });
  expect(render.peakDbFS).toBeCloseTo(-6, 1);
  const [all, lean] = await Promise.all([host, guest].map(({ client }) => client.listTools()));
  expect(lean!.tools.length).toBeLessThan(all!.tools.length);

  process.kill(host.pid, 'SIGKILL');
  await expect.poll(guest.log).toContain('hosting');
  expect(await guest.call('get_state')).toMatchObject({ sha1, tab: 'headless' });
});

test('twelve started and closed leave no process and no listener', async ({ sandbox }) => {
  const clients = await Promise.all(Array.from({ length: 12 }, () => sandbox.mcp()));
  await Promise.all(clients.map(({ call }) => call('get_state')));
  const browsers = [...sandbox.log.matchAll(/as process (\d+)/g)].map(([, pid]) => Number(pid));
  expect(browsers.filter(isAlive)).toHaveLength(1);

  await Promise.all(clients.map(({ close }) => close()));
  await expect
    .poll(() => [...browsers, ...clients.map(({ pid }) => pid)].filter(isAlive))
    .toEqual([]);
  await expect(http(sandbox.port, '/api/hello')).rejects.toThrow('ECONNREFUSED');
});

test('closing stdin is enough to end it', async ({ sandbox }) => {
  const { child, ended, output } = sandbox.start(['mcp']);
  await expect.poll(() => output.stderr).toContain('hosting');
  child.stdin.end();
  expect(await ended).toMatchObject({ code: 0, stdout: '' });
});

test('another program on the port is left alone, and named as the cause', async ({ sandbox }) => {
  const seen = new Set<string>();
  const other = createServer(({ method, url, headers }, response) => {
    seen.add(`${method} ${url} ${headers.authorization}`);
    response.end('mine');
  }).listen(sandbox.port, '127.0.0.1');
  await once(other, 'listening');

  const { client, call, fail } = await sandbox.mcp(['--token', 'secret']);
  expect((await client.listTools()).tools.length).toBeGreaterThan(10);
  expect(await fail('get_state')).toEqual({
    code: 'no_webapp',
    message: expect.stringContaining(`Port ${sandbox.port}`),
    hint: expect.stringContaining('--port'),
  });
  expect(await sandbox.run(['serve'])).toMatchObject({ code: 1, stdout: '' });
  expect([...seen]).toEqual(['GET /api/hello undefined']);

  await once(other.close(), 'close');
  expect(await call('get_state')).toMatchObject({ tab: 'headless' });
});

test('--url never hosts; a token is asked for plainly; studio joins', async ({ sandbox }) => {
  const stranger = await sandbox.mcp(['--url', `${sandbox.url}/mcp?token=guess`]);
  expect((await stranger.fail('get_state')).message).toBe(`No Famulus answers at ${sandbox.url}/.`);

  await sandbox.serve(['--token', 'secret', '--tab', 'none']);
  const failure = await stranger.fail('get_state');
  expect(failure).toMatchObject({ code: 'forbidden', hint: expect.stringContaining('--token') });
  const friend = await sandbox.mcp([], { env: { FAMULUS_TOKEN: 'secret' } });
  await expect.poll(friend.log).toContain('joined');

  const env = { BROWSER: join(sandbox.dir, 'no-browser') };
  const studio = await sandbox.run(['studio', '--token', 'secret'], { env });
  expect(studio).toMatchObject({ code: 0, stdout: expect.stringContaining('already at') });
});
