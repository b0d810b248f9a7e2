import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { readJson, sendJson } from '../http/respond';
import type { Options } from '../options';
import type { Relay } from '../relay';
import { serveMcp } from './server';

const lingerMs = 60_000;

/**
 * Few HTTP clients say goodbye. So one is shown as connected while it has a request or a stream
 * open, and for a minute after.
 */
class Presence implements Relay {
  readonly call: Relay['call'];
  readonly #relay: Relay;
  #client: string | null = null;
  #open = 0;
  #leave: (() => void) | null = null;
  #timer: NodeJS.Timeout | undefined;

  constructor(relay: Relay) {
    this.#relay = relay;
    this.call = (command) => relay.call(command);
  }

  introduce(client: string): () => void {
    this.#client = client;
    this.#show();
    return () => {
      this.#client = null;
      this.#hide();
    };
  }

  during(response: ServerResponse): void {
    this.#open++;
    clearTimeout(this.#timer);
    this.#show();
    response.once('close', () => {
      if (--this.#open === 0) this.#timer = setTimeout(() => this.#hide(), lingerMs).unref();
    });
  }

  #show(): void {
    if (this.#client !== null) this.#leave ??= this.#relay.introduce(this.#client);
  }

  #hide(): void {
    this.#leave?.();
    this.#leave = null;
  }
}

/** Past this many, the session that has been unused for longest is ended. */
const maxSessions = 256;

interface Session {
  transport: StreamableHTTPServerTransport;
  presence: Presence;
}

/** MCP over Streamable HTTP. A session is what ties a call to its client's name. */
export class McpSessions {
  /** In the order of last use. */
  readonly #sessions = new Map<string, Session>();
  readonly #relay: Relay;
  readonly #tools: Options['tools'];

  constructor(relay: Relay, tools: Options['tools']) {
    this.#relay = relay;
    this.#tools = tools;
  }

  async serve(response: ServerResponse): Promise<void> {
    const request = response.req;
    const body = request.method === 'POST' ? await readJson(request) : undefined;
    const id = request.headers['mcp-session-id']?.toString();
    const session = id === undefined ? await this.#open() : this.#resume(id);
    if (session) {
      session.presence.during(response);
      await session.transport.handleRequest(request, response, body);
    } else {
      // On a 404 a client starts a new session.
      const error = { code: -32001, message: 'Session not found' };
      sendJson(response, 404, { jsonrpc: '2.0', error, id: null });
    }
  }

  async #open(): Promise<Session> {
    const presence = new Presence(this.#relay);
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => {
        this.#sessions.set(id, { transport, presence });
        const [oldest] = this.#sessions.values();
        if (this.#sessions.size > maxSessions) void oldest?.transport.close();
      },
    });
    const forget = () => this.#sessions.delete(transport.sessionId ?? '');
    await serveMcp(transport, presence, this.#tools, forget);
    return { transport, presence };
  }

  #resume(id: string): Session | undefined {
    const session = this.#sessions.get(id);
    this.#sessions.delete(id);
    if (session) this.#sessions.set(id, session);
    return session;
  }
}
