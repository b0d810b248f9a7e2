import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { Failure } from '../../shared/contract/errors';
import { badValue } from '../../shared/contract/invalid';
import { isLoopback } from '../../shared/contract/loopback';
import { findDesktop } from '../chrome/desktop';
import { openInBrowser } from '../chrome/open';
import { grantAccess } from '../files/access';
import { absolutePath } from '../files/paths';
import { isSystemFolder } from '../files/working-folder';
import { startHost, type Host } from '../host';
import { JoinOrHostRelay } from '../join/join-or-host';
import { localUrl, portTaken, identifyServer, wantsToken } from '../join/identify';
import { RemoteRelay } from '../join/remote';
import { log } from '../log';
import { serveStreams } from '../mcp/stdio';
import { appOrigin, appUrl, describeRemoteAccess, isExposed, type Options } from '../options';
import type { Command } from '../relay';
import { print, untilAborted, type CliCommand, type Invocation } from './command';
import { parseUrl } from './flags';

const browserStartMs = 15_000;
/** Long enough to hear why a browser did not start. */
const browserFailsWithinMs = 500;
const probeTimeoutMs = 4_000;

/** The call that `--project` stands for. `isLocal`: the folder is on this machine. */
async function readProject(
  { options, flags, stop }: Invocation,
  isLocal = true,
): Promise<Command | null> {
  if (flags.project === undefined) return null;
  const path = absolutePath(flags.project);
  const includePaths = flags.include?.map(absolutePath);
  if (isLocal) {
    // A host that this one joins has rules of its own, which may be wider.
    await grantAccess([{ path, use: 'read' }], options.files.length > 0 ? options.files : null);
    const isFolder = flags.project !== '' && (await stat(path).catch(() => null))?.isDirectory();
    if (!isFolder) throw badValue('project', flags.project, 'a folder');
    if (isSystemFolder(path)) {
      throw badValue('project', flags.project, `an absolute path, since here it means ${path}`);
    }
  }
  const args = { path, includePaths };
  return { name: 'open_project', args, client: 'famulus', signal: stop, deferred: true };
}

/** Null if the port is taken. */
async function hostWith(options: Options, opening: Command | null): Promise<Host | null> {
  const host = await startHost(options);
  if (opening) await host?.relay.call(opening);
  return host;
}

export const serve: CliCommand = async (invocation) => {
  const { options, stop } = invocation;
  const host = await hostWith(options, await readProject(invocation));
  if (host) return keepServing(host, stop);
  await requireFamulus(options);
  throw new Failure(
    'conflict',
    `A Famulus is already serving ${appOrigin(options.port)}.`,
    'Use that one, or choose another --port.',
  );
};

export const studio: CliCommand = async (invocation) => {
  const { options, stop } = invocation;
  const opening = await readProject(invocation);
  const host = await hostWith(options, opening);
  if (!host) {
    await requireFamulus(options);
    if (opening)
      await (await RemoteRelay.connect(localUrl(options.port), options.token)).call(opening);
    print(`Famulus is already at ${appUrl(options).href}`);
  }
  if (openStudio(options)) host?.relay.launcher.expectTab(browserStartMs);
  if (host) return keepServing(host, stop);
  await delay(browserFailsWithinMs);
  return 0;
};

export const mcp: CliCommand = async (invocation) => {
  const { options, flags, stop } = invocation;
  const url = flags.url === undefined ? null : parseUrl('url', flags.url);
  const token = url?.searchParams.get('token') ?? options.token;
  // Failures name this address to the assistant, so the token stays out of it.
  const base = url && new URL(url.origin + url.pathname.replace(/\/(mcp\/?)?$|$/, '/'));

  const opening = await readProject(invocation, base === null || isLoopback(base.hostname));
  // A relative path in a call should lead where the person would look.
  if (isSystemFolder(process.cwd())) process.chdir(homedir());
  const relay = new JoinOrHostRelay({ ...options, token }, base, opening);
  // Tools are listed whatever happens here, and each call repeats the cause.
  relay.connect().catch((error: unknown) => {
    const { message, hint } = Failure.from(error);
    log.info(`${message} ${hint}`);
  });
  const served = serveStreams(relay, options.tools, process.stdin, process.stdout);
  await Promise.race([served, untilAborted(stop)]);
  await relay.close();
  return 0;
};

async function keepServing(host: Host, stop: AbortSignal): Promise<number> {
  print(`Famulus is at ${appUrl(host.options).href}`);
  if (isExposed(host.options)) print(describeRemoteAccess(host.options));
  await untilAborted(stop);
  await host.close();
  return 0;
}

/** Throws unless what holds the port is a Famulus that lets us in. */
async function requireFamulus({ port, token }: Options): Promise<void> {
  const { found } = await identifyServer(localUrl(port), token, probeTimeoutMs);
  if (found === 'locked') throw wantsToken(localUrl(port), token);
  if (found !== 'famulus') throw portTaken(port);
}

/** Whether a browser was started. */
function openStudio(options: Options): boolean {
  const explain = (reason: string) => log.info(`open the address in Chrome yourself: ${reason}`);
  const canOpen = Boolean(process.env.BROWSER || findDesktop());
  if (canOpen) void openInBrowser(appUrl(options)).then(explain);
  else explain('there is no desktop');
  return canOpen;
}
