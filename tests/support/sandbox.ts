import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, type Page } from '@playwright/test';
import { bridgePath } from '../../scripts/setup.js';
import { connectAssistant } from './assistant';

/** Each worker has ports of its own, below those that the system hands out to any program that asks. */
const portCount = 500;
const firstPort = 20_000 + portCount * Number(process.env.TEST_PARALLEL_INDEX ?? 0);
let portsTried = process.pid;

export async function freePort(): Promise<number> {
  const port = firstPort + (portsTried++ % portCount);
  const server = createServer().listen(port, '127.0.0.1');
  return once(server, 'listening').then(
    () => once(server.close(), 'close').then(() => port),
    freePort,
  );
}

interface Start {
  /** The MCP client's name. */
  name?: string;
  cwd?: string;
  env?: Record<string, string>;
}

/** A free port and a temporary folder, with the real `famulus` processes that are started there. */
export class Sandbox {
  /** Their working folder, TMPDIR and, under data/, their data folder. */
  readonly dir = realpathSync(mkdtempSync(join(tmpdir(), 'famulus-')));
  readonly port: number;
  readonly url: string;
  /** With it, the bridge logs the headless tab's errors. Benchmarks turn it off. */
  debug = true;
  /** The `famulus` that is started. */
  program = bridgePath;
  /** All that the processes wrote to stderr. */
  log = '';
  #logChecked = 0;
  readonly #stops: (() => Promise<unknown>)[] = [];

  static async create(): Promise<Sandbox> {
    return new Sandbox(await freePort());
  }

  private constructor(port: number) {
    this.port = port;
    this.url = `http://localhost:${port}`;
  }

  /** A real MCP client on `famulus mcp`, by default with a headless tab. */
  async mcp(args: string[] = [], { name, cwd = this.dir, env }: Start = {}) {
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: [this.program, 'mcp', ...this.#flags, ...args],
      env: this.#env(env),
      cwd,
      stderr: 'pipe',
    });
    let log = '';
    transport.stderr!.on('data', (text) => {
      log += text;
      this.log += text;
    });
    this.#stops.push(() => transport.close());
    return { ...(await connectAssistant(transport, name)), pid: transport.pid!, log: () => log };
  }

  /** Starts `famulus ARGS`. Later flags win over the sandbox's port, data folder and `--tab`. */
  start(args: string[], { cwd = this.dir, env }: Start = {}) {
    const child = spawn(process.execPath, [this.program, ...this.#flags, ...args], {
      cwd,
      env: this.#env(env),
    });
    const output = { stdout: '', stderr: '' };
    child.stdout.on('data', (text) => (output.stdout += text));
    child.stderr.on('data', (text) => {
      output.stderr += text;
      this.log += text;
    });
    const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
    const stop = () => (child.kill(), ended);
    this.#stops.push(stop);
    return { child, output, ended, stop };
  }

  /** Runs `famulus ARGS` to its end. */
  run(args: string[], start?: Start) {
    return this.start(args, start).ended;
  }

  /** Starts `famulus serve`, and waits until it has bound its port. */
  async serve(args: string[] = [], start?: Start) {
    const server = this.start(['serve', ...args], start);
    const early = await Promise.race([once(server.child.stdout, 'data'), server.ended]);
    if ('code' in early) throw new Error(`famulus serve exited: ${early.stderr}`);
    return server;
  }

  /** Opens the app in a page, and waits until that page is the bridge's active tab. */
  async open(page: Page, path = '/'): Promise<void> {
    await page.goto(this.url + path);
    await untilConnected(page);
  }

  /** Fails if the headless tab has had an uncaught error or a CSP violation since the last check. */
  checkHeadlessTab(): void {
    const lines = this.log.slice(this.#logChecked).split('\n');
    this.#logChecked = this.log.length;
    expect(lines.filter((line) => line.includes('page error:'))).toEqual([]);
  }

  async close(): Promise<void> {
    for (const stop of this.#stops.reverse()) await stop();
    await rm(this.dir, { recursive: true, force: true, maxRetries: 10 });
  }

  get #flags(): string[] {
    const place = ['--port', String(this.port), '--data-dir', join(this.dir, 'data')];
    return [...place, '--tab', 'headless', ...(this.debug ? ['--debug'] : [])];
  }

  #env(more: Start['env']): Record<string, string> {
    const temporary = { TMPDIR: this.dir, TEMP: this.dir, TMP: this.dir };
    return { ...(process.env as object), FAMULUS_TOKEN: '', ...temporary, ...more };
  }
}

/** Waits until a page is the bridge's active tab, as after a reload. */
export const untilConnected = (page: Page) =>
  page.locator('html[data-link=connected]').waitFor({ state: 'attached' });
