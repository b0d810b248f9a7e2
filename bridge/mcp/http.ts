import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import {
  NodeStreamableHTTPServerTransport,
  toNodeHandler,
  toWebRequest,
} from '@modelcontextprotocol/node';
import { createMcpHandler, isLegacyRequest } from '@modelcontextprotocol/server';
import { readJson, sendJson } from '../http/respond';
import type { Options } from '../options';
import type { Relay } from '../relay';
import { Presence } from './presence';
import { createServer } from './server';

/** Past this many, the session that has been unused for longest is ended. */
const maxSessions = 256;

interface Session {
  transport: NodeStreamableHTTPServerTransport;
  /** The client's name, once it has given one. */
  client?: string;
}

/**
 * MCP over Streamable HTTP. From the revision of 2026-07-28, each request stands alone and names
 * its client. In the older ones, a session ties a call to that name.
 */
export class McpEndpoint {
  /** In the order of last use. */
  readonly #sessions = new Map<string, Session>();
  readonly #relay: Relay;
  readonly #tools: Options['tools'];
  readonly #presence: Presence;

  constructor(relay: Relay, tools: Options['tools']) {
    this.#relay = relay;
    this.#tools = tools;
    this.#presence = new Presence(relay);
  }

  async serve(response: ServerResponse): Promise<void> {
    const request = response.req;
    const body = request.method === 'POST' ? await readJson(request) : undefined;
    const hasSession = await isLegacyRequest(await toWebRequest(request, body), body);
    await (hasSession ? this.#serveInSession(response, body) : this.#serveAlone(response, body));
  }

  #serveAlone(response: ServerResponse, body: unknown): Promise<void> {
    const onClient = (name: string) => this.#presence.showDuring(response, `name ${name}`, name);
    const create = () => createServer(this.#relay, this.#tools, { onClient });
    const handle = toNodeHandler(createMcpHandler(create, { legacy: 'reject' }));
    return handle(response.req, response, body);
  }

  async #serveInSession(response: ServerResponse, body: unknown): Promise<void> {
    const given = response.req.headers['mcp-session-id']?.toString();
    const id = given ?? randomUUID();
    const session = given === undefined ? await this.#open(id, response) : this.#resume(id);
    if (!session) {
      // On a 404 a client starts a new session.
      const error = { code: -32001, message: 'Session not found' };
      sendJson(response, 404, { jsonrpc: '2.0', error, id: null });
      return;
    }
    if (session.client !== undefined) this.#presence.showDuring(response, id, session.client);
    await session.transport.handleRequest(response.req, response, body);
  }

  async #open(id: string, opening: ServerResponse): Promise<Session> {
    const transport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: () => id,
      onsessioninitialized: () => {
        this.#sessions.set(id, session);
        const [oldest] = this.#sessions.values();
        if (this.#sessions.size > maxSessions) void oldest?.transport.close();
      },
    });
    const session: Session = { transport };
    const mcp = createServer(this.#relay, this.#tools, {
      // The whole id lets its holder speak for the client, so the history gets only its start.
      session: id.slice(0, 8),
      onClient: (name) => {
        if (session.client === undefined) this.#presence.showDuring(opening, id, name);
        session.client = name;
      },
    });
    mcp.server.onclose = () => {
      this.#sessions.delete(id);
      this.#presence.hide(id);
    };
    await mcp.connect(transport);
    return session;
  }

  #resume(id: string): Session | undefined {
    const session = this.#sessions.get(id);
    this.#sessions.delete(id);
    if (session) this.#sessions.set(id, session);
    return session;
  }
}
