import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';

/** A server of the test's own, on a free port. */
export async function listen(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  return { port, stop: () => server.close().closeAllConnections() };
}

/** A host that knows nothing of Famulus, and serves a folder under a sub-path. */
export async function hostFolder(folder: string) {
  const path = '/some/where';
  const serve = sirv(folder, { dev: true });
  const host = await listen((request, response) => {
    if (!request.url!.startsWith(`${path}/`)) return void response.writeHead(404).end();
    request.url = request.url!.slice(path.length);
    serve(request, response);
  });
  return { ...host, url: `http://localhost:${host.port}${path}/` };
}
