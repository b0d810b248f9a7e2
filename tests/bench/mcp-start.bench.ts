import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { bridgePath } from '../../scripts/setup.js';
import { expect, test } from '../support/fixtures';
import { row } from './row';

const params = {
  protocolVersion: '2025-06-18',
  capabilities: {},
  clientInfo: { name: 'bench', version: '1' },
};
const opening = [
  { id: 1, method: 'initialize', params },
  { method: 'notifications/initialized' },
  { id: 2, method: 'tools/list' },
].map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

/** The time from starting Node with these arguments to its second line of output. */
async function timeStart(args: string[]): Promise<number> {
  const started = performance.now();
  const child = spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'ignore'] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  child.stdin.write(opening.join(''));
  await lines.next();
  expect((await lines.next()).done).toBe(false);
  const ms = performance.now() - started;
  child.stdin.end();
  await once(child, 'exit');
  return ms;
}

// FAMULUS_BASELINE names the famulus.js of another build, to compare with that.
test('the start of famulus mcp', async ({ sandbox }) => {
  const args = ['mcp', '--port', String(sandbox.port), '--tab', 'none', '--data-dir', sandbox.dir];
  const other = process.env.FAMULUS_BASELINE;
  await row('`famulus mcp`, from its start to its list of tools', {
    ours: () => timeStart([bridgePath, ...args]),
    baseline: () =>
      timeStart(other ? [other, ...args] : ['-e', 'process.stdin.pipe(process.stdout)']),
    against: other ? 'another build' : 'a Node that echoes',
    rounds: 15,
  });
});
