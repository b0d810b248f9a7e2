import { ServerResponse, type IncomingMessage } from 'node:http';
import sirv from 'sirv';
import { WebSocketServer } from 'ws';
import { Failure } from '../../shared/contract/errors';
import { limits, MiB } from '../../shared/contract/limits';
import { isLoopback } from '../../shared/contract/loopback';
import { appFolder } from '../about';
import { serveGuest } from '../join/remote';
import type { McpEndpoint } from '../mcp/http';
import type { Options } from '../options';
import type { TabRelay } from '../tab/relay';
import { serveCommand, serveHello, serveScript, serveSounds, serveState } from './api';
import { serveAudio } from './audio';
import { guard, guardTabSocket, guardState } from './guard';
import { requireMethod, sendFailure } from './respond';

const noRoute = () =>
  new Failure(
    'not_found',
    'There is no such route.',
    'The routes are /api/hello, /api/state, /api/command, /api/script, /api/sounds, /api/audio/NAME.wav and /mcp.',
  );

/** Everything that the port answers. Nothing is reached but through the guard. */
export class Routes {
  readonly #relay: TabRelay;
  readonly #options: Options;
  #mcp: Promise<McpEndpoint> | undefined;
  readonly #tabs = new WebSocketServer({ noServer: true, maxPayload: limits.archiveBytes + MiB });
  readonly #guests = new WebSocketServer({ noServer: true, maxPayload: 2 * limits.commandBytes });

  constructor(relay: TabRelay, options: Options) {
    this.#relay = relay;
    this.#options = options;
  }

  async request(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      const url = guard(request, response, this.#options);
      if (request.method === 'OPTIONS') response.writeHead(204).end();
      else await this.#route(response, url);
    } catch (error) {
      sendFailure(response, error);
    }
  }

  upgrade(request: IncomingMessage, head: Buffer): void {
    const { socket } = request;
    socket.on('error', () => socket.destroy());
    const response = new ServerResponse(request);
    try {
      const { pathname } = guard(request, response, this.#options);
      if (pathname === '/ws') {
        guardTabSocket(request, this.#options);
        this.#tabs.handleUpgrade(request, socket, head, (tab) => this.#relay.accept(tab));
      } else if (pathname === '/api/join') {
        this.#guests.handleUpgrade(request, socket, head, (guest) =>
          serveGuest(guest, this.#relay),
        );
      } else throw noRoute();
    } catch (error) {
      response.shouldKeepAlive = false;
      response.assignSocket(socket);
      response.once('finish', () => socket.destroySoon());
      sendFailure(response, error);
    }
  }

  close(): void {
    for (const socket of [...this.#tabs.clients, ...this.#guests.clients]) socket.terminate();
  }

  /** Most clients speak over stdio, and need not wait for this to load. */
  #mcpEndpoint(): Promise<McpEndpoint> {
    return (this.#mcp ??= import('../mcp/http').then(
      ({ McpEndpoint }) => new McpEndpoint(this.#relay, this.#options.tools),
    ));
  }

  async #route(response: ServerResponse, url: URL): Promise<void> {
    const path = url.pathname;
    if (path === '/mcp') return (await this.#mcpEndpoint()).serve(response);
    if (path === '/api/hello') {
      serveHello(this.#relay, response);
      return;
    }
    if (path === '/api/state') {
      guardState(response.req);
      return serveState(this.#relay, response, url);
    }
    if (path === '/api/script' || path === '/api/sounds') {
      guardState(response.req);
      return (path === '/api/script' ? serveScript : serveSounds)(this.#relay, response, url);
    }
    if (path === '/api/command') return serveCommand(this.#relay, response);
    if (path.startsWith('/api/audio/'))
      return serveAudio(response, path.slice('/api/audio/'.length));
    if (path.startsWith('/api/')) throw noRoute();
    serveApp(response, url);
  }
}

// `dev` looks at the disk for each request, so a rebuilt app is served without a restart.
const serveFile = sirv(appFolder, {
  dev: true,
  etag: true,
  setHeaders(response, path) {
    // The name of an asset holds a hash of its content.
    if (path.startsWith('/assets/'))
      response.setHeader('Cache-Control', 'max-age=31536000, immutable');
  },
});

/** Answers with one of the app's files. */
function serveApp(response: ServerResponse, url: URL): void {
  requireMethod(response, 'GET', 'HEAD');
  // Each origin has a store of its own, and the work is in that of localhost.
  if (isLoopback(url.hostname) && url.hostname !== 'localhost') {
    url.hostname = 'localhost';
    response.writeHead(307, { Location: url.href }).end();
    return;
  }
  // sirv mistakes some ranges, and the app asks for none.
  delete response.req.headers.range;
  serveFile(response.req, response, () => {
    const hint = 'The app is at /; from a checkout, `npm run build` makes it.';
    sendFailure(response, new Failure('not_found', 'There is no such file.', hint));
  });
}
