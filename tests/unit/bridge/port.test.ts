import { once } from 'node:events';
import { createServer, Server, type AddressInfo } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startHost } from '../../../bridge/host';
import { defaults } from '../../../bridge/options';
import { openHost } from './support';

/** Another program's port, or null where this machine lacks the address. */
async function stranger(address: string) {
  const server = createServer((socket) => socket.destroy()).listen(0, address);
  onTestFinished(() => void server.close());
  return once(server, 'listening').then(
    () => (server.address() as AddressInfo).port,
    () => null,
  );
}

test.for(['127.0.0.1', '::1'])(
  'a port that answers at %s is not even tried, since some systems would grant it',
  async (address, { skip }) => {
    const port = (await stranger(address)) ?? skip();
    const listen = vi.spyOn(Server.prototype, 'listen');
    onTestFinished(() => listen.mockRestore());
    expect(await startHost({ ...defaults, port })).toBeNull();
    expect(listen).not.toHaveBeenCalled();
  },
);

test('--host is bound beside localhost, and behind the same guard', async ({ skip }) => {
  const host = '127.0.0.2';
  if ((await stranger(host)) === null) skip();
  const { port } = await openHost({ host, token: 't' });
  const status = async (address: string, query: string) =>
    (await fetch(`http://${address}:${port}/api/hello${query}`)).status;
  expect([await status(host, ''), await status(host, '?token=t')]).toEqual([401, 200]);
  expect(await status('127.0.0.1', '?token=t')).toBe(200);
});
