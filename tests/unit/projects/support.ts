import {
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { Connection } from '../../../app/bridge-client/connection';
import { createRun } from '../../../app/commands/run';
import { startHost } from '../../../bridge/host';
import { defaults, type Options } from '../../../bridge/options';
import { until } from '../../../shared/contract/cell';
import { contractVersion } from '../../../shared/contract/protocol';
import { tools } from '../../../shared/contract/tools';
import { memoryDisk, openApp } from '../../support/app';
import { tempFolder } from '../bridge/support';

/** The ways in which editors save a file. */
export const saves = {
  'in place': async (path, text) => writeFileSync(path, text),
  async 'by rename'(path, text) {
    writeFileSync(`${path}.tmp`, text);
    renameSync(`${path}.tmp`, path);
  },
  async 'by truncating, then writing'(path, text) {
    const file = openSync(path, 'w');
    await sleep(120);
    writeFileSync(file, text);
    closeSync(file);
  },
  async 'by moving the old file away'(path, text) {
    renameSync(path, `${path}~`);
    await sleep(80);
    writeFileSync(path, text);
  },
};

/**
 * A real folder, named `synth`, with a real bridge and the tab's commands on a real socket. Only
 * the tab's storage is in memory.
 */
export async function setUp(
  files: Record<string, string | Uint8Array>,
  options?: (dir) => Partial<Options>,
) {
  const dir = tempFolder();
  const root = join(dir, 'synth');
  const path = (name) => join(root, name);
  const write = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  mkdirSync(root);
  for (const [name, content] of Object.entries(files)) write(name, content);

  vi.stubGlobal(
    'WebSocket',
    class extends WebSocket {
      constructor(url) {
        super(url, { origin: `http://${url.host}` });
      }
    },
  );
  const newHost = async () =>
    (await startHost({ ...defaults, port: 0, tab: 'none', dataDir: dir, ...options?.(dir) }))!;
  let [host, tab] = [await newHost(), await openApp()];
  let connection: Connection;
  async function connect() {
    const before = host.relay.tabs.activeTab;
    const url = new URL(`ws://localhost:${host.options.port}/ws`);
    connection = new Connection(url, createRun(tab.app), () => undefined);
    await connection.opened;
    connection.send({ type: 'hello', contract: contractVersion, kind: 'visible', waits: false });
    await until(host.relay.tabs.state, (state) => 'tab' in state && state.tab !== before);
  }
  await connect();
  onTestFinished(() => host.close());

  const call = async (name, args = {}): Promise<ReturnType<typeof JSON.parse>> => {
    const { signal } = new AbortController();
    const { result } = await host.relay.call({ name, args, client: 'test', signal });
    return tools[name].output.parse(result);
  };
  const text = async (name) =>
    (await call('get_view_content', { view: 'dsp', filename: `synth/${name}` })).content;

  return {
    dir,
    root,
    path,
    write,
    call,
    text,
    tab: () => tab,
    open: (args = {}) => call('open_project', { path: root, ...args }),
    read: (name) => readFileSync(path(name), 'utf8'),
    /** Every file under the folder, hidden ones too. */
    list: () =>
      readdirSync(root, { recursive: true, encoding: 'utf8' })
        .filter((name) => statSync(path(name)).isFile())
        .map((name) => name.replaceAll('\\', '/'))
        .sort(),
    submit: (name, code) => call('submit', { filename: `synth/${name}`, code }),
    edit: (name, find, replace) =>
      call('edit_code', { filename: `synth/${name}`, edits: [{ find, replace }] }),
    /** Waits until the workspace has this text. */
    shows: (name, wanted) => expect.poll(() => text(name), { timeout: 20_000 }).toBe(wanted),
    notices: async () => (await call('get_state')).notices ?? [],

    /** Ends the bridge, and starts one that has no project. */
    async restartBridge() {
      await host.close();
      await connection.closed;
      host = await newHost();
      await connect();
    },
    /** Drops the tab with whatever it is doing, and starts another on what it has stored so far. */
    async crashTab() {
      const disk = memoryDisk();
      for (const name in disk) disk[name].files = new Map(tab.disk[name].files);
      connection.close();
      tab = await openApp({ disk });
      await connect();
    },
  };
}
