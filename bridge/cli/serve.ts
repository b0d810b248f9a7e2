import { Failure } from '../../shared/contract/errors';
import { hasDesktop, openInBrowser } from '../chrome/open';
import { startHost, type Host } from '../host';
import { JoinOrHostRelay } from '../join/join-or-host';
import { localUrl, portTaken, identifyServer, wantsToken } from '../join/identify';
import { log } from '../log';
import { serveStdio } from '../mcp/server';
import { appOrigin, appUrl, describeRemoteAccess, isExposed, type Options } from '../options';
import { print, untilAborted, type CliCommand } from './command';
import { parseUrl } from './flags';

const browserStartMs = 15_000;
const probeTimeoutMs = 4_000;

export const serve: CliCommand = async ({ options, stop }) => {
  const host = await startHost(options);
  if (host) return keepServing(host, stop);
  await requireFamulus(options);
  throw new Failure(
    'conflict',
    `A Famulus is already serving ${appOrigin(options.port)}.`,
    'Use that one, or choose another --port.',
  );
};

export const studio: CliCommand = async ({ options, stop }) => {
  const host = await startHost(options);
  if (!host) {
    await requireFamulus(options);
    print(`Famulus is already at ${appUrl(options).href}`);
  }
  if (await openStudio(options)) host?.relay.launcher.expectTab(browserStartMs);
  return host ? keepServing(host, stop) : 0;
};

export const mcp: CliCommand = async ({ options, flags, stop }) => {
  const url = flags.url === undefined ? null : parseUrl('url', flags.url);
  const token = url?.searchParams.get('token') ?? options.token;
  // Failures name this address to the assistant, so the token stays out of it.
  const base = url && new URL(url.origin + url.pathname.replace(/\/(mcp\/?)?$|$/, '/'));

  const member = new JoinOrHostRelay({ ...options, token }, base);
  // Tools are listed whatever happens here, and each call repeats the cause.
  member.connect().catch((error: unknown) => {
    const { message, hint } = Failure.from(error);
    log.info(`${message} ${hint}`);
  });
  await Promise.race([serveStdio(member, options.tools), untilAborted(stop)]);
  await member.close();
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

async function openStudio(options: Options): Promise<boolean> {
  try {
    if (!hasDesktop() && !process.env.BROWSER) throw new Error('there is no desktop');
    await openInBrowser(appUrl(options));
    return true;
  } catch (error) {
    log.info(`open the address in Chrome yourself: ${(error as Error).message}`);
    return false;
  }
}
