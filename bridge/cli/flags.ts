import { randomBytes } from 'node:crypto';
import { parseArgs } from 'node:util';
import { badValue, parseDuration, UsageError } from '../../shared/contract/invalid';
import { absolutePath } from '../files/paths';
import { type Options, defaults, isExposed, tabModes } from '../options';

const text = { type: 'string' } as const;
const texts = { type: 'string', multiple: true } as const;
const flag = { type: 'boolean' } as const;

const flagTypes = {
  help: { ...flag, short: 'h' },
  version: { ...flag, short: 'v' },
  debug: flag,
  port: text,
  tab: text,
  'data-dir': text,
  token: text,
  host: text,
  public: flag,
  files: texts,
  project: text,
  'allow-origin': texts,
  url: text,
  tools: text,
  'no-auto-render': flag,
  'ws-addr': text,
  'request-timeout': text,
  output: { ...text, short: 'o' },
  duration: text,
  rate: text,
  set: texts,
  note: texts,
  input: texts,
  preset: text,
  json: flag,
  include: { ...texts, short: 'I' },
  stems: text,
  baseline: text,
  update: flag,
  tolerance: text,
  saved: flag,
  jobs: { ...text, short: 'j' },
  double: flag,
  velocity: texts,
  model: text,
  seed: text,
  format: texts,
  name: text,
  install: flag,
  'source-only': flag,
  'compile-timeout': text,
};

/** The flags as they were given. */
export type Flags = ReturnType<typeof parseFlags>['values'];

/** Splits a command line into flags and the words between them. */
export function parseFlags(argv: string[]) {
  // faustcode's bridge also takes its flags with one hyphen.
  const args = argv.map((arg) => arg.replace(/^-(?=(ws-addr|request-timeout|debug)(=|$))/, '--'));
  // A level is negative, which parseArgs would take for a flag.
  const at = args.indexOf('--tolerance');
  if (at >= 0 && /^-\d/.test(args[at + 1] ?? ''))
    args.splice(at, 2, args.slice(at, at + 2).join('='));
  try {
    return parseArgs({ args, options: flagTypes, allowPositionals: true });
  } catch (error) {
    throw new UsageError((error as Error).message.replace(/\. To specify a positional.*/s, '.'));
  }
}

/** Checks the flags that all commands share, and fills in their defaults. */
export function parseOptions(flags: Flags): Options {
  const address = flags['ws-addr'] === undefined ? null : splitAddress(flags['ws-addr']);
  const port = flags.port ?? address?.port;
  const host = (flags.host ?? address?.host)?.replace(/^\[(.*)\]$/, '$1') || null;
  const everywhere = host === '0.0.0.0' || host === '::';
  const reach = { host: everywhere ? null : host, public: everywhere || flags.public === true };
  const token = flags.token ?? (process.env.FAMULUS_TOKEN || null);
  if (token !== null && !/^[!-~]+$/.test(token)) {
    throw new UsageError('A token must be ASCII letters, digits or marks, with no space.');
  }
  const timeout = flags['request-timeout'];
  return {
    ...reach,
    port: port === undefined ? defaults.port : parsePort(port),
    token: token ?? (isExposed(reach) ? randomBytes(24).toString('base64url') : null),
    allowOrigins: (flags['allow-origin'] ?? []).map((url) => parseUrl('allow-origin', url).origin),
    files: (flags.files ?? []).map(absolutePath),
    tab: oneOf('tab', flags.tab ?? defaults.tab, tabModes),
    dataDir: absolutePath(flags['data-dir'] ?? defaults.dataDir),
    tools: oneOf('tools', flags.tools ?? defaults.tools, ['full', 'lean']),
    autoRender: !flags['no-auto-render'],
    callMs: timeout === undefined ? defaults.callMs : parseDuration('request-timeout', timeout),
    debug: flags.debug === true,
  };
}

/** The value of the flag `name`, which must be an HTTP address. */
export function parseUrl(name: string, given: string): URL {
  if (/^https?:\/\//.test(given) && URL.canParse(given)) return new URL(given);
  throw badValue(name, given, 'an address that starts with http:// or https://');
}

function parsePort(given: string): number {
  if (/^\d+$/.test(given) && Number(given) >= 1 && Number(given) <= 65_535) return Number(given);
  throw badValue('port', given, 'a number from 1 to 65535');
}

/** With no host, as in `:7777`, it stays on loopback. */
function splitAddress(given: string): { host: string; port: string } {
  const [, host, port] = /^(.*):(\d+)$/.exec(given) ?? [];
  if (host === undefined || port === undefined) throw badValue('ws-addr', given, 'HOST:PORT');
  return { host, port };
}

/** The value of a flag that has a few choices. */
export function oneOf<Choice extends string>(
  name: string,
  given: string,
  choices: readonly Choice[],
) {
  const choice = choices.find((candidate) => candidate === given);
  if (choice === undefined) throw badValue(name, given, `one of ${choices.join(', ')}`);
  return choice;
}
