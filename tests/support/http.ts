import { request, type IncomingHttpHeaders, type OutgoingHttpHeaders } from 'node:http';
import { buffer } from 'node:stream/consumers';

interface Ask {
  method?: string;
  headers?: OutgoingHttpHeaders;
  body?: string;
}

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
  json: () => ReturnType<typeof JSON.parse>;
}

/** A request to 127.0.0.1 whose headers, Host and Origin too, and path go exactly as given. */
export function http(port: number, path: string, { method, headers, body }: Ask = {}) {
  return new Promise<Answer>((resolve, reject) => {
    const all = { host: `localhost:${port}`, ...headers };
    const answer = (status: number, headers: IncomingHttpHeaders, body: Buffer) =>
      resolve({ status, headers, body, json: () => JSON.parse(String(body)) });
    request({ host: '127.0.0.1', port, path, method, headers: all, agent: false })
      .on('response', async (response) => {
        answer(response.statusCode!, response.headers, await buffer(response));
      })
      .on('upgrade', (response, socket) => {
        socket.destroy();
        answer(101, response.headers, Buffer.alloc(0));
      })
      .on('error', reject)
      .end(body);
  });
}

/** Asks for a WebSocket; the status is 101 if it is granted. */
export const upgrade = (port: number, path: string, headers: OutgoingHttpHeaders = {}) =>
  http(port, path, {
    headers: {
      connection: 'Upgrade',
      upgrade: 'websocket',
      'sec-websocket-version': '13',
      'sec-websocket-key': Buffer.alloc(16).toString('base64'),
      ...headers,
    },
  });

export const command = (port: number, body: unknown, headers: OutgoingHttpHeaders = {}) =>
  http(port, '/api/command', {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });
