import { describe, expect, test } from 'vitest';
import { limits } from '../../../shared/contract/limits';
import { command, http, upgrade } from '../../support/http';
import { openHost } from './support';

const routes = ['/', '/api/hello', '/api/state', '/api/command', '/api/audio/a.wav', '/mcp', '/x'];
const sockets = ['/ws', '/api/join'];

/** The distinct statuses that every route and every upgrade gives to these headers. */
async function everywhere(port: number, headers: object) {
  const own = { origin: `http://localhost:${port}`, ...headers };
  const answers = await Promise.all([
    ...routes.map((path) => http(port, path, { headers: own })),
    ...sockets.map((path) => upgrade(port, path, own)),
  ]);
  return [...new Set(answers.map(({ status }) => status))];
}

/** The statuses of one route, and of the tab's upgrade. */
async function statuses(port: number, headers: object, query = '') {
  const own = { origin: `http://localhost:${port}`, ...headers };
  const hello = await http(port, `/api/hello${query}`, { headers: own });
  return [hello.status, (await upgrade(port, `/ws${query}`, own)).status];
}

describe('Host', () => {
  test.each(['other.example', 'localhost.other.example', '127.0.0.1.other.example', 'a@localhost'])(
    '%s is refused',
    async (name) => {
      const { port } = await openHost();
      const host = `${name}:${port}`;
      expect(await everywhere(port, { host, origin: `http://${host}` })).toEqual([403]);
    },
  );

  test.each(['localhost', 'LOCALHOST', '127.0.0.1', '[::1]'])('%s passes', async (name) => {
    const { port } = await openHost();
    expect(await statuses(port, { host: `${name}:${port}` })).toEqual([200, 101]);
  });

  test('the name of --host passes, and under --public any name', async () => {
    const { port, options } = await openHost();
    const [named, other] = [{ host: `studio.example:${port}` }, { host: 'other.example' }];
    // The options change after binding, so that the test listens on loopback only.
    options.host = 'studio.example';
    expect(await statuses(port, named)).toEqual([200, 101]);
    expect(await everywhere(port, other)).toEqual([403]);
    options.public = true;
    expect(await statuses(port, { ...other, origin: 'https://other.example' })).toEqual([200, 101]);
    expect(await everywhere(port, { ...other, origin: 'https://third.example' })).toEqual([403]);
  });

  test('the app at 127.0.0.1 is redirected to localhost, and the API is not', async () => {
    const { port } = await openHost();
    const headers = { host: `127.0.0.1:${port}` };
    const page = await http(port, '//other.example/?a=1', { headers });
    expect(page.status).toBe(307);
    expect(page.headers.location).toBe(`http://localhost:${port}//other.example/?a=1`);
    expect((await http(port, '/api/hello', { headers })).status).toBe(200);
  });
});

describe('Origin', () => {
  test.each(['https://other.example', 'http://localhost.other.example', 'null', ''])(
    '"%s" is refused, and may not read why',
    async (origin) => {
      const { port } = await openHost();
      expect(await everywhere(port, { origin })).toEqual([403]);
      const preflight = await http(port, '/api/command', {
        method: 'OPTIONS',
        headers: { origin },
      });
      expect(preflight.status).toBe(403);
      expect(preflight.headers).not.toHaveProperty('access-control-allow-origin');
    },
  );

  test('another page on this machine may call, but not be the tab', async () => {
    const { port } = await openHost();
    const origin = 'http://localhost:1';
    expect(await statuses(port, { origin })).toEqual([200, 403]);
    const { headers } = await http(port, '/api/hello', { headers: { origin } });
    expect(headers['access-control-allow-origin']).toBe(origin);
  });

  test("another site's image or link may open the app, but not ask for the state", async () => {
    const { port } = await openHost();
    const status = async (path: string, headers: object) =>
      (await http(port, path, { headers: { 'sec-fetch-site': 'cross-site', ...headers } })).status;
    expect(await status('/api/state', {})).toBe(403);
    expect(await status('/', { host: `127.0.0.1:${port}` })).toBe(307);
    expect(await status('/api/state', { origin: 'http://127.0.0.1:1' })).toBe(503);
    expect(await status('/api/state', { 'sec-fetch-site': 'none' })).toBe(503);
  });

  test('a program may call and join, but not be the tab', async () => {
    const { port } = await openHost();
    expect((await http(port, '/api/hello')).status).toBe(200);
    expect((await upgrade(port, '/api/join')).status).toBe(101);
    expect((await upgrade(port, '/ws')).status).toBe(403);
  });

  test('--allow-origin lets exactly that origin be the tab', async () => {
    const { port } = await openHost({ allowOrigins: ['https://app.example'] });
    expect(await statuses(port, { origin: 'https://app.example' })).toEqual([200, 101]);
    expect(await everywhere(port, { origin: 'http://app.example' })).toEqual([403]);
  });
});

describe('the token', () => {
  const token = 'open;sesame';

  test('is required everywhere', async () => {
    const { port } = await openHost({ token });
    for (const headers of [
      {},
      { authorization: 'Bearer open' },
      { cookie: `famulus-${port}=no` },
    ]) {
      expect(await everywhere(port, headers)).toEqual([401]);
    }
    expect(await statuses(port, {}, '?token=wrong')).toEqual([401, 401]);
  });

  test('comes as a bearer, in the address, or in the cookie that the address sets', async () => {
    const { port } = await openHost({ token });
    const query = `?token=${encodeURIComponent(token)}`;
    expect(await statuses(port, { authorization: `Bearer ${token}` })).toEqual([200, 101]);
    expect(await statuses(port, {}, query)).toEqual([200, 101]);

    const [cookie] = (await http(port, `/api/hello${query}`)).headers['set-cookie']!;
    expect(cookie).toMatch(/; HttpOnly; SameSite=Strict$/);
    expect(await statuses(port, { cookie: `a=b; ${cookie!.split(';')[0]}` })).toEqual([200, 101]);

    const behindHttps = { headers: { 'x-forwarded-proto': 'https' } };
    const { headers } = await http(port, `/api/hello${query}`, behindHttps);
    expect(headers['set-cookie']![0]).toMatch(/; Secure$/);
  });

  test('is not asked of a preflight, and does not excuse a foreign origin', async () => {
    const { port } = await openHost({ token });
    const headers = {
      origin: 'http://127.0.0.1:1',
      'access-control-request-headers': 'authorization',
    };
    const preflight = await http(port, '/api/command', { method: 'OPTIONS', headers });
    expect(preflight.status).toBe(204);
    expect(preflight.headers['access-control-allow-headers']).toBe('authorization');
    const foreign = { authorization: `Bearer ${token}`, origin: 'https://other.example' };
    expect(await everywhere(port, foreign)).toEqual([403]);
  });

  test('is required of an upgrade that calls itself a preflight', async () => {
    const { port } = await openHost({ token });
    const headers = { connection: 'Upgrade', upgrade: 'websocket' };
    expect((await http(port, '/api/join', { method: 'OPTIONS', headers })).status).toBe(405);
  });
});

test('every reply has the security headers, refusals too', async () => {
  const { port } = await openHost({ token: 't' });
  const answers = await Promise.all([
    http(port, '/api/hello?token=t'),
    http(port, '/api/nothing?token=t'),
    http(port, '/mcp?token=t'),
    http(port, '/'),
    http(port, '/', { headers: { host: 'other.example' } }),
    upgrade(port, '/ws'),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([200, 404, 406, 401, 403, 401]);
  for (const { headers } of answers) {
    expect(headers).toMatchObject({
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'no-referrer',
      'x-frame-options': 'DENY',
      'content-security-policy': expect.stringMatching(
        /script-src 'self' 'wasm-unsafe-eval';.*frame-ancestors 'none'/,
      ),
    });
  }
});

test.each(['/api/command', '/mcp'])('%s takes JSON of at most 8 MiB', async (path) => {
  const { port } = await openHost();
  const post = async (type: string, body: string) => {
    const headers = { 'content-type': type, connection: 'keep-alive' };
    const answer = await http(port, path, { method: 'POST', headers, body });
    return [answer.status, answer.json().code];
  };
  const padded = (size: number) => '{"cmd":"get_state"}'.padEnd(size);
  expect(await post('text/plain', '{}')).toEqual([415, 'invalid_args']);
  expect(await post('application/json', '{"cmd":')).toEqual([400, 'invalid_args']);
  expect(await post('application/json', padded(limits.commandBytes + 1))).toEqual([
    413,
    'too_large',
  ]);
  const [status] = await post('application/json; charset=utf-8', padded(limits.commandBytes));
  // It was read: to /mcp it is no JSON-RPC, and /api/command finds no tab.
  expect(status).toBe(path === '/mcp' ? 400 : 503);
});

test('a body that names no known command is 400', async () => {
  const { port } = await openHost();
  for (const body of [null, [], 'submit', { cmd: 1 }, { cmd: 'sumbit' }, { cmd: 'constructor' }]) {
    expect((await command(port, body)).status).toBe(400);
  }
  expect((await http(port, '/api/command')).status).toBe(405);
});
