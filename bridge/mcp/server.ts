import {
  CLIENT_INFO_META_KEY,
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  type CallToolResult,
  type Implementation,
  type ServerContext,
  type Tool,
} from '@modelcontextprotocol/server';
import { Failure } from '../../shared/contract/errors';
import { instructions } from '../../shared/contract/instructions';
import { limits } from '../../shared/contract/limits';
import { prompts } from '../../shared/contract/prompts';
import { contract, type Progress } from '../../shared/contract/protocol';
import { version } from '../about';
import { commandTooLarge } from '../http/respond';
import type { Options } from '../options';
import type { Command, Relay } from '../relay';
import { listTools } from './listing';

/** What a server needs to know of the client that it is made for. */
export interface Connection {
  /** Tells apart clients that give one name. Without it, the name decides. */
  session?: string;
  /** Called whenever the client has said who it is. */
  onClient: (name: string) => void;
}

/** Famulus as an MCP server, for any revision and transport. It serves one connection or request. */
export function createServer(
  relay: Relay,
  tools: Options['tools'],
  { session, onClient }: Connection,
): McpServer {
  const mcp = new McpServer(
    { name: 'famulus', title: 'Famulus', version },
    { instructions, capabilities: { prompts: { listChanged: false } } },
  );
  const { server } = mcp;
  server.registerCapabilities({ tools: {} });

  /** From 2026-07-28 each request names its client. Before, the handshake did. */
  function identify(context?: ServerContext): string {
    const envelope = context?.mcpReq.envelope as Record<string, Implementation> | undefined;
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- the older revisions need it
    const name = (envelope?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.name ?? '';
    onClient(name);
    return name;
  }
  server.oninitialized = () => identify();

  server.setRequestHandler('tools/list', (_request, context) => {
    identify(context);
    return { tools: listTools(tools) as Tool[] };
  });

  // A handler for tools/call would have the SDK refuse odd arguments first, in words of its own.
  server.fallbackRequestHandler = ({ method, params }, context) => {
    if (method !== 'tools/call') {
      throw new ProtocolError(ProtocolErrorCode.MethodNotFound, 'Method not found');
    }
    return callTool(relay, {
      name: String(params?.name),
      args: params?.arguments ?? {},
      client: identify(context),
      session,
      signal: context.mcpReq.signal,
      onProgress: (progress) => notifyProgress(context, progress),
    });
  };

  for (const [name, { write, ...listed }] of Object.entries(prompts)) {
    mcp.registerPrompt(name, listed, (args) => ({
      messages: [{ role: 'user', content: { type: 'text', text: write(args) } }],
    }));
  }
  return mcp;
}

function notifyProgress({ mcpReq }: ServerContext, { done, total, message }: Progress): void {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return;
  const params = { progressToken, progress: done, total, message };
  mcpReq.notify({ method: 'notifications/progress', params }).catch(() => null);
}

const asText = (json: object) => ({ type: 'text' as const, text: JSON.stringify(json) });

async function callTool(relay: Relay, command: Command): Promise<CallToolResult> {
  try {
    if (Buffer.byteLength(JSON.stringify(command.args)) > limits.commandBytes) {
      throw commandTooLarge();
    }
    const { result, pictures } = await relay.call(command);
    const images = pictures.map((png) => ({
      type: 'image' as const,
      mimeType: 'image/png',
      data: Buffer.from(png).toString('base64'),
    }));
    const content = [asText(result), ...images];
    // Some clients show the model nothing but the structured content, which would hide a picture.
    return contract.get(command.name)?.pictures
      ? { content }
      : { content, structuredContent: result };
  } catch (error) {
    return { isError: true, content: [asText(Failure.from(error))] };
  }
}
