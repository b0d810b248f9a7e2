#!/usr/bin/env node
import { Failure } from '../shared/contract/errors';
import { UsageError } from '../shared/contract/invalid';
import { version } from './about';
import { print, type CliCommand } from './cli/command';
import { parseOptions, parseFlags } from './cli/flags';
import { help } from './cli/help';
import { log } from './log';

/** Each is loaded when it is run, so that `mcp` never loads the engine, nor `render` the server. */
const commands = new Map<string, () => Promise<CliCommand>>([
  ['studio', async () => (await import('./cli/serve')).studio],
  ['serve', async () => (await import('./cli/serve')).serve],
  ['mcp', async () => (await import('./cli/serve')).mcp],
  ['render', async () => (await import('./cli/render')).render],
  ['check', async () => (await import('./cli/check')).check],
  ['remake', async () => (await import('./cli/remake')).remake],
  ['export', async () => (await import('./cli/export')).exportPlugin],
  ['doctor', async () => (await import('./cli/doctor')).doctor],
]);
const takesFiles = ['render', 'check', 'remake', 'export'];
const exitCodes = { failed: 1, usage: 2, interrupted: 130 };

async function main(stop: AbortSignal): Promise<number> {
  const { values: flags, positionals } = parseFlags(process.argv.slice(2));
  const [name = 'studio', ...files] = positionals;
  if (flags.help || flags.version || name === 'help') {
    print(flags.version ? version : help);
    return 0;
  }
  const load = commands.get(name);
  if (!load) {
    throw new UsageError(`"${name}" is none of the commands: ${[...commands.keys()].join(', ')}.`);
  }
  if (files.length > 0 && !takesFiles.includes(name)) {
    throw new UsageError(`${name} takes only options, not "${files.join(' ')}".`);
  }
  if (flags.debug) log.enableDebug();
  const options = parseOptions(flags);
  return (await load())({ options, flags, files, stop });
}

const stopping = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => stopping.abort());
// Whoever read the output may be gone, and Chrome must still be closed.
process.stdout.on('error', () => stopping.abort());
process.stderr.on('error', () => null);

function reportFailure(error: unknown): number {
  if (stopping.signal.aborted) return exitCodes.interrupted;
  const { message, hint } = Failure.from(error);
  log.info(`${message} ${hint}`);
  return error instanceof UsageError ? exitCodes.usage : exitCodes.failed;
}

// A top-level await would never end, since the commands' chunks import this one.
void main(stopping.signal)
  .catch(reportFailure)
  .then((code) => process.stdout.write('', () => process.exit(code)));
