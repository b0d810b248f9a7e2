#!/usr/bin/env node
import { Failure } from '../shared/contract/errors';
import { version } from './about';
import { check } from './cli/check';
import { print, type CliCommand } from './cli/command';
import { doctor } from './cli/doctor';
import { parseOptions, parseFlags, UsageError } from './cli/flags';
import { help } from './cli/help';
import { render } from './cli/render';
import { mcp, serve, studio } from './cli/serve';
import { log } from './log';

const commands = new Map<string, CliCommand>(
  Object.entries({ studio, serve, mcp, render, check, doctor }),
);
const takesFiles = ['render', 'check'];
const exitCodes = { failed: 1, usage: 2, interrupted: 130 };

async function main(stop: AbortSignal): Promise<number> {
  const { values: flags, positionals } = parseFlags(process.argv.slice(2));
  const [name = 'studio', ...files] = positionals;
  if (flags.help || flags.version || name === 'help') {
    print(flags.version ? version : help);
    return 0;
  }
  const command = commands.get(name);
  if (!command) {
    throw new UsageError(`"${name}" is none of the commands: ${[...commands.keys()].join(', ')}.`);
  }
  if (files.length > 0 && !takesFiles.includes(name)) {
    throw new UsageError(`${name} takes only options, not "${files.join(' ')}".`);
  }
  if (flags.debug) log.enableDebug();
  return command({ options: parseOptions(flags), flags, files, stop });
}

const stopping = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => stopping.abort());
// Whoever read the output may be gone, and Chrome must still be closed.
process.stdout.on('error', () => stopping.abort());
process.stderr.on('error', () => null);

const code = await main(stopping.signal).catch((error: unknown) => {
  if (stopping.signal.aborted) return exitCodes.interrupted;
  const { message, hint } = Failure.from(error);
  log.info(`${message} ${hint}`);
  return error instanceof UsageError ? exitCodes.usage : exitCodes.failed;
});
process.stdout.write('', () => process.exit(code));
