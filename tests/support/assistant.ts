import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { expect } from '@playwright/test';
import { errorCodes, type FailureData } from '../../shared/contract/errors';
import { contract } from '../../shared/contract/protocol';
import type { Args, Reply, ToolName } from '../../shared/contract/tools';
import { checkReply } from './schemas';

export type Assistant = Awaited<ReturnType<typeof connectAssistant>>;

const jsonOf = ({ content: [first] }: CallToolResult) =>
  JSON.parse(first?.type === 'text' ? first.text : 'the first block is no text');

/** A real MCP client. Its functions may be destructured. */
export async function connectAssistant(transport: Transport, clientName = 'test-assistant') {
  const client = new Client({ name: clientName, version: '1.0.0' });
  await client.connect(transport);

  /** The MCP result as it came. */
  const raw = (name: string, args: unknown = {}, options?: RequestOptions) =>
    client.callTool(
      { name, arguments: args as never },
      undefined,
      options,
    ) as Promise<CallToolResult>;

  /** The reply with its PNGs. It throws on a failure, and on a reply that breaks a schema. */
  async function look<Name extends ToolName>(
    name: Name,
    args?: Args<Name>,
    options?: RequestOptions,
  ) {
    const result = await raw(name, args, options);
    const reply: Reply<Name> = jsonOf(result);
    if (result.isError) throw new Error(`${name} failed: ${JSON.stringify(reply)}`);
    checkReply(name, reply);
    const structured = contract.get(name)!.pictures ? undefined : reply;
    if (JSON.stringify(result.structuredContent) !== JSON.stringify(structured)) {
      throw new Error(`The structured content of ${name} is not its text.`);
    }
    const pictures = result.content.flatMap((block) =>
      block.type === 'image' ? [Buffer.from(block.data, 'base64')] : [],
    );
    return { reply, pictures };
  }

  /** The reply alone, checked as in `look`. */
  const call = async <Name extends ToolName>(
    name: Name,
    args?: Args<Name>,
    options?: RequestOptions,
  ) => (await look(name, args, options)).reply;

  /** The failure of a call that must fail. */
  async function fail(name: string, args?: unknown): Promise<FailureData> {
    const result = await raw(name, args);
    const failure = jsonOf(result);
    expect(result.isError, `${name} should fail, but gave ${JSON.stringify(failure)}`).toBe(true);
    expect(result.structuredContent).toBeUndefined();
    expect(errorCodes).toContain(failure.code);
    expect(failure).toEqual({
      code: failure.code,
      message: expect.stringMatching(/\S/),
      hint: expect.stringMatching(/\S/),
    });
    return failure;
  }

  return { client, call, look, fail, raw, close: () => client.close() };
}
