import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { readJson, sendJson } from '../http/respond';
import type { Options } from '../options';
import type { Relay } from '../relay';
import { serveMcp } from './server';

/** Few clients end their session, so past this many the one unused for longest is ended. */
const maxSessions = 256;

/** MCP over Streamable HTTP. A session is what ties a call to its client's name. */
export class McpSessions {
  /** In the order of last use. */
  readonly #sessions = new Map<string, StreamableHTTPServerTransport>();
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
    const transport = id === undefined ? await this.#open() : this.#resume(id);
    if (transport) return transport.handleRequest(request, response, body);
    // On a 404 a client starts a new session.
    const error = { code: -32001, message: 'Session not found' };
    sendJson(response, 404, { jsonrpc: '2.0', error, id: null });
  }

  async #open(): Promise<StreamableHTTPServerTransport> {
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => {
        this.#sessions.set(id, transport);
        const [oldest] = this.#sessions.values();
        if (this.#sessions.size > maxSessions) void oldest?.close();
      },
    });
    const forget = () => this.#sessions.delete(transport.sessionId ?? '');
    await serveMcp(transport, this.#relay, this.#tools, forget);
    return transport;
  }

  #resume(id: string): StreamableHTTPServerTransport | undefined {
    const transport = this.#sessions.get(id);
    this.#sessions.delete(id);
    if (transport) this.#sessions.set(id, transport);
    return transport;
  }
}
