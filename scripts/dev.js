// Vite serves the app with hot reload, and passes the bridge's routes on to a bridge that is
// rebuilt and restarted as its sources change. Arguments go to `famulus serve`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { bridgePath, ensureInstalled, root } from './setup.js';

ensureInstalled();
const { build, createServer } = await import('vite');

const args = process.argv.slice(2);
const { port } = parseArgs({ args, strict: false, options: { port: { type: 'string' } } }).values;
const bridgePort = Number(port ?? 7777);
const pagePort = bridgePort + 1;
const target = `http://127.0.0.1:${bridgePort}`;

const page = await createServer({
  configFile: join(root, 'vite.config.ts'),
  server: {
    port: pagePort,
    strictPort: true,
    proxy: { '^/(api/|mcp$)': { target }, '^/ws(\\?|$)': { target, ws: true } },
  },
});
await page.listen();
// Without --url, an assistant's bridge would take the port while this one restarts.
console.log(`Open http://localhost:${pagePort}. Assistants: famulus mcp --url ${target}`);

/** @type {(() => Promise<unknown>) | undefined} */
let stopBridge;

async function restartBridge() {
  await stopBridge?.();
  const command = [bridgePath, 'serve', '--tab', 'none', ...args];
  const bridge = spawn(process.execPath, command, { stdio: ['ignore', 'ignore', 'inherit'] });
  const exited = once(bridge, 'exit');
  stopBridge = () => {
    bridge.kill();
    return exited;
  };
}

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit());
process.once('exit', () => void stopBridge?.());

await build({
  configFile: join(root, 'bridge/vite.config.js'),
  logLevel: 'warn',
  build: { watch: {} },
  plugins: [{ name: 'restart-bridge', writeBundle: restartBridge }],
});
