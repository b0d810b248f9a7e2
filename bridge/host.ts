import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Failure } from '../shared/contract/errors';
import { sweepRenders } from './files/renders';
import { Routes } from './http/routes';
import type { Options } from './options';
import { isListenedOn, loopbackAddresses } from './port';
import { TabRelay } from './tab/relay';

/** A Famulus that holds its port. */
export interface Host {
  relay: TabRelay;
  /** As given, with the port that was bound. */
  options: Options;
  close(): Promise<void>;
}

/** Resolves with null if the port is taken. Binding it is what elects one host among several. */
export async function startHost(given: Options): Promise<Host | null> {
  if (given.port !== 0 && (await isListenedOn(given.port))) return null;
  const options = { ...given };
  const relay = new TabRelay(options);
  const routes = new Routes(relay, options);
  const servers: Server[] = [];
  const unbind = () => {
    routes.close();
    for (const server of servers) server.close().closeAllConnections();
  };

  for (const address of await listenAddresses(options)) {
    const server = createServer((request, response) => void routes.request(request, response));
    server.on('upgrade', (request, _socket, head) => routes.upgrade(request, head));
    try {
      await once(server.listen({ port: options.port, host: address, ipv6Only: true }), 'listening');
      options.port = (server.address() as AddressInfo).port;
      servers.push(server);
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      // A machine may have no IPv6.
      if (address.startsWith('::') && code !== 'EADDRINUSE') continue;
      unbind();
      if (code === 'EADDRINUSE') return null;
      throw cannotListen(message);
    }
  }

  const stopSweeping = sweepRenders();
  return {
    relay,
    options,
    async close() {
      stopSweeping();
      // Chrome goes first, so that the next host finds the profile free.
      await relay.launcher.close();
      await relay.projects.closeAll();
      unbind();
    },
  };
}

/** Both loopback addresses are bound, or another program could answer for `localhost`. */
async function listenAddresses(options: Options): Promise<Set<string>> {
  if (options.host === null) return new Set(options.public ? ['0.0.0.0', '::'] : loopbackAddresses);
  const { address } = await lookup(options.host).catch((error: unknown) => {
    throw cannotListen(String(error));
  });
  return new Set([...loopbackAddresses, address]);
}

const cannotListen = (cause: string) =>
  new Failure(
    'invalid_args',
    `Famulus cannot listen there: ${cause}.`,
    'Give --host an address of this machine, and --port a port above 1023.',
  );
