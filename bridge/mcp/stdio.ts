import { randomBytes } from 'node:crypto';
import type { Readable, Writable } from 'node:stream';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import type { Options } from '../options';
import type { Relay } from '../relay';
import { createServer } from './server';

/** Serves one client, in the revision with which it opens. Resolves when it has gone. */
export async function serveStreams(
  relay: Relay,
  tools: Options['tools'],
  input: Readable,
  output: Writable,
): Promise<void> {
  const session = randomBytes(4).toString('hex');
  let leave: (() => void) | undefined;
  const onClient = (name: string) => (leave ??= relay.introduce(name));

  const transport = new StdioServerTransport(input, output);
  serveStdio(() => createServer(relay, tools, { session, onClient }), { transport });
  await new Promise<void>((resolve) => {
    const endServer = transport.onclose;
    transport.onclose = () => {
      endServer?.();
      resolve();
    };
  });
  leave?.();
}
