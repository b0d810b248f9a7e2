import { homedir, hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { limits } from '../shared/contract/limits';
import { isLoopback } from '../shared/contract/loopback';
import type { McpSettings } from '../shared/contract/protocol';
import { programPath } from './about';
import { findChrome } from './chrome/find.js';
import { stablePath } from './files/stable-path';

/** The values of `--tab`. */
export const tabModes = ['auto', 'open', 'headless', 'none'] as const;

/** How a Famulus runs. docs/reference/cli.md describes each option. */
export interface Options {
  /** 0 takes any free port, for a throwaway Famulus. */
  port: number;
  host: string | null;
  public: boolean;
  token: string | null;
  allowOrigins: string[];
  files: string[];
  tab: (typeof tabModes)[number];
  dataDir: string;
  tools: 'full' | 'lean';
  autoRender: boolean;
  callMs: number;
  debug: boolean;
}

/** The options of a Famulus that is given no flags. */
export const defaults: Options = {
  port: 7777,
  host: null,
  public: false,
  token: null,
  allowOrigins: [],
  files: [],
  tab: 'auto',
  dataDir: join(platformDataFolder(), 'famulus'),
  tools: 'full',
  autoRender: true,
  callMs: limits.callMs,
  debug: false,
};

function platformDataFolder(): string {
  const { LOCALAPPDATA, XDG_DATA_HOME } = process.env;
  if (process.platform === 'win32') return LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  return XDG_DATA_HOME || join(homedir(), '.local', 'share');
}

/** Whether another machine can reach this Famulus. */
export const isExposed = (options: Pick<Options, 'host' | 'public'>): boolean =>
  options.public || (options.host !== null && !isLoopback(options.host));

/** A host as a URL writes it. */
export const urlHost = (host: string): string => (host.includes(':') ? `[${host}]` : host);

/** Stored work belongs to this origin, so the app is always opened at it. */
export const appOrigin = (port: number): string => `http://localhost:${port}`;

/** Each port has a workspace of its own, and so a profile. */
export const headlessProfile = ({ dataDir, port }: Options): string =>
  join(dataDir, `headless-${port}`);

/** Tells the person how another machine reaches this Famulus. */
export const describeRemoteAccess = ({ host, port, token }: Options): string =>
  `Other machines reach the API and MCP at http://${urlHost(host ?? hostname())}:${port} ` +
  `with the token ${token ?? ''}`;

/** The address at which to open the app, with the token. */
export function appUrl({ port, token }: Options): URL {
  const url = new URL(appOrigin(port));
  if (token !== null) url.searchParams.set('token', token);
  return url;
}

/**
 * What starts a `famulus mcp` that could host in the same way. The paths are absolute, since desktop
 * clients start servers with hardly any PATH.
 */
export function mcpSettings(options: Options): McpSettings {
  const { port, tab, dataDir, tools, files, allowOrigins, autoRender, callMs, token } = options;
  const unlessDefault = <T>(flag: string, value: T, usual: T) =>
    value === usual ? [] : [flag, String(value)];
  const browser = process.env.FAMULUS_CHROME && findChrome();
  // The usual data folder may follow from a variable that a client does not pass on.
  const { XDG_DATA_HOME } = process.env;
  const url = appUrl(options);
  url.pathname = '/mcp';
  return {
    command: stablePath(process.execPath),
    args: [
      stablePath(programPath),
      'mcp',
      ...unlessDefault('--port', port, defaults.port),
      ...unlessDefault('--tab', tab, defaults.tab),
      ...unlessDefault('--data-dir', dataDir, defaults.dataDir),
      ...unlessDefault('--tools', tools, defaults.tools),
      ...unlessDefault('--request-timeout', callMs / 1000, defaults.callMs / 1000),
      ...files.flatMap((folder) => ['--files', folder]),
      ...allowOrigins.flatMap((origin) => ['--allow-origin', origin]),
      ...(autoRender ? [] : ['--no-auto-render']),
    ],
    env: {
      ...(token !== null && { FAMULUS_TOKEN: token }),
      ...(XDG_DATA_HOME && { XDG_DATA_HOME }),
      ...(browser && { FAMULUS_CHROME: resolve(browser) }),
    },
    url: url.href,
  };
}
