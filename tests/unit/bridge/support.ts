import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { startHost } from '../../../bridge/host';
import { defaults, type Options } from '../../../bridge/options';
import {
  contractVersion,
  decodeFrame,
  encodeFrame,
  toTab,
} from '../../../shared/contract/protocol';

/** A folder that stands in as the temporary folder until the test ends. */
export function tempFolder(): string {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'famulus-')));
  for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, dir);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  });
  return dir;
}

/** A real host on a free port, with no browser. */
export async function openHost(
  options: Partial<Options> | ((dir: string) => Partial<Options>) = {},
) {
  const dir = tempFolder();
  const given = typeof options === 'function' ? options(dir) : options;
  const host = (await startHost({ ...defaults, port: 0, tab: 'none', dataDir: dir, ...given }))!;
  host.relay.launcher.expectTab(0);
  onTestFinished(() => host.close());
  const call = (name: string, args: unknown = {}, signal = new AbortController().signal) =>
    host.relay.call({ name, args, client: 'test', signal });
  return { ...host, dir, port: host.options.port, call };
}

/** A socket that speaks for a tab, as the test tells it to. */
export async function scriptedTab(port: number, hello: object = {}) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`, { origin: `http://localhost:${port}` });
  const inbox: { type: string; bytes: Uint8Array }[] = [];
  socket.on('message', (data: Buffer<ArrayBuffer>, binary) => {
    const { message, bytes } = decodeFrame(toTab, binary ? data : String(data));
    inbox.push({ ...message, bytes });
  });
  const closed = new Promise<number>((resolve) => socket.on('close', resolve));
  await once(socket, 'open');

  const send = (message: object, bytes?: Uint8Array) => socket.send(encodeFrame(message, bytes));
  /** Takes the oldest message of that type. */
  const next = async (type: string): Promise<ReturnType<typeof JSON.parse>> => {
    for (;;) {
      const at = inbox.findIndex((message) => message.type === type);
      if (at >= 0) return inbox.splice(at, 1)[0];
      await once(socket, 'message');
    }
  };
  const ask = (request: object, bytes?: Uint8Array) => (
    send({ id: 1, ...request }, bytes),
    next('resp')
  );
  send({ type: 'hello', contract: contractVersion, kind: 'visible', waits: false, ...hello });
  return { socket, inbox, closed, send, next, ask };
}

export async function connectedTab(port: number, hello?: object) {
  const tab = await scriptedTab(port, hello);
  await tab.next('ready');
  return tab;
}
