import { randomBytes } from 'node:crypto';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type CallToolResult,
} from '@modelcontextprotocol/sdk/types.js';
import { Failure } from '../../shared/contract/errors';
import { instructions } from '../../shared/contract/instructions';
import { limits } from '../../shared/contract/limits';
import { contract, type Progress } from '../../shared/contract/protocol';
import { version } from '../about';
import { commandTooLarge } from '../http/respond';
import type { Options } from '../options';
import type { Command, Relay } from '../relay';
import { listTools } from './listing';

/** Serves one MCP client. `onClose` is called when the transport has closed. */
export async function serveMcp(
  transport: Transport,
  relay: Relay,
  tools: Options['tools'],
  onClose: () => void,
): Promise<void> {
  const { server } = new McpServer(
    { name: 'famulus', title: 'Famulus', version },
    { instructions },
  );
  server.registerCapabilities({ tools: {} });
  const client = () => server.getClientVersion()?.name ?? '';
  const session = randomBytes(4).toString('hex');

  let leave: (() => void) | undefined;
  server.oninitialized = () => (leave ??= relay.introduce(client()));
  server.onclose = () => {
    leave?.();
    onClose();
  };

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: listTools(tools) }));

  // A handler for tools/call would have the SDK refuse odd arguments first, in words of its own.
  server.fallbackRequestHandler = ({ method, params }, { signal, sendNotification }) => {
    if (method !== 'tools/call') throw new McpError(ErrorCode.MethodNotFound, 'Method not found');
    const progressToken = params?._meta?.progressToken;
    const onProgress = ({ done, total, message }: Progress) => {
      if (progressToken === undefined) return;
      const progress = { progressToken, progress: done, total, message };
      sendNotification({ method: 'notifications/progress', params: progress }).catch(() => null);
    };
    const args = params?.arguments ?? {};
    return callTool(relay, {
      name: String(params?.name),
      args,
      client: client(),
      session,
      signal,
      onProgress,
    });
  };

  await server.connect(transport);
}

/** Resolves when the client has gone. */
export function serveStdio(relay: Relay, tools: Options['tools']): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdin.once('end', resolve).once('close', resolve);
    process.stdout.on('error', () => resolve());
    serveMcp(new StdioServerTransport(), relay, tools, resolve).catch(reject);
  });
}

const asText = (json: object) => ({ type: 'text' as const, text: JSON.stringify(json) });

async function callTool(relay: Relay, command: Command): Promise<CallToolResult> {
  try {
    if (Buffer.byteLength(JSON.stringify(command.args)) > limits.commandBytes) {
      throw commandTooLarge();
    }
    const { result, pictures } = await relay.call(command);
    // Some clients show the model nothing but the structured content, which would hide a picture.
    if (!contract.get(command.name)?.pictures) {
      return { content: [asText(result)], structuredContent: result };
    }
    const images = pictures.map((png) => ({
      type: 'image' as const,
      mimeType: 'image/png',
      data: Buffer.from(png).toString('base64'),
    }));
    return { content: [asText(result), ...images] };
  } catch (error) {
    return { isError: true, content: [asText(Failure.from(error))] };
  }
}
