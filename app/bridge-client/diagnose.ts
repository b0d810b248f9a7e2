import { mayFetch } from '../../shared/contract/csp';
import { isLoopback } from '../../shared/contract/loopback';
import { askForBridge } from './address';
import type { BridgeState } from './state';

/** Why a socket cannot open, as the studio shows it. */
export type ConnectionProblem = Pick<BridgeState, 'status' | 'detail'>;

/** Chrome has had both names. A browser that knows neither asks for no such permission. */
async function loopbackPermission(): Promise<PermissionState | undefined> {
  for (const name of ['loopback-network', 'local-network-access']) {
    const query = navigator.permissions.query({ name: name as PermissionName });
    const permission = await query.catch(() => undefined);
    if (permission) return permission.state;
  }
  return undefined;
}

async function explainNoAnswer({ host }: URL): Promise<ConnectionProblem> {
  const permission = await loopbackPermission();
  if (permission === 'denied') {
    const detail =
      'The browser blocks this site from reaching programs on this computer. Allow access to ' +
      'local apps or the local network in the site settings, left of the address.';
    return { status: 'blocked', detail };
  }
  const doubts = {
    granted: '',
    prompt: ' If the browser asks to let this site reach this computer, allow it.',
    unknown:
      ' If it does run, this browser blocks it, as Safari does: use Chrome, Edge or Firefox.',
  };
  const doubt = isLoopback(location.hostname) ? '' : doubts[permission ?? 'unknown'];
  return { status: 'offline', detail: `No bridge answers at ${host}.${doubt}` };
}

/** A socket fails without a reason, so this asks over HTTP what would stand in its way. */
export async function diagnoseConnection(socket: URL): Promise<ConnectionProblem | null> {
  const hello = new URL(`api/hello${socket.search}`, socket.href.replace(/^ws/, 'http'));
  if (!isLoopback(hello.hostname) || !mayFetch(hello)) return null;

  const bridge = await askForBridge(hello);
  if (bridge === 'locked')
    return { status: 'locked', detail: `The bridge at ${socket.host} wants its token.` };
  if (bridge === 'absent')
    return { status: 'offline', detail: `Another program than Famulus has ${socket.host}.` };
  // A refusal of our origin cannot be read, but it shows that something answers.
  const answers =
    bridge === 'there' ||
    (await fetch(hello, { mode: 'no-cors', cache: 'no-store' }).then(Boolean, () => false));
  if (!answers) return explainNoAnswer(socket);
  return {
    status: 'blocked',
    detail: `The bridge at ${socket.host} does not accept this site. Start it with --allow-origin ${location.origin}`,
  };
}
