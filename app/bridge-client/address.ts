import { isLoopback } from '../../shared/contract/loopback';
import type { TabKind } from '../../shared/contract/protocol';

/** Where this page looks for its bridge. */
export interface BridgeAddress {
  socket: URL;
  /** Where to ask whether the page's own server is a bridge; null for one named by `?mcp=`. */
  hello: URL | null;
  needsConsent: boolean;
}

/** The bridge marks its headless tab in the address. */
export const readTabKind = (page: URL): TabKind =>
  page.searchParams.get('tab') === 'headless' ? 'headless' : 'visible';

/** The bridge that the person chose for a hosted copy, as the address of its socket. */
const chosenKey = 'famulus.bridge.v1';

/** A bridge on this computer, as the person enters it. */
export interface LocalBridge {
  port: number;
  /** Empty for none. */
  token: string;
}

/** Stores the choice for later visits, and gives the page's address with no other bridge in it. */
export function rememberBridge(page: URL, bridge: LocalBridge | null): URL {
  if (bridge) {
    const socket = new URL(`ws://localhost:${bridge.port}/ws`);
    if (bridge.token) socket.searchParams.set('token', bridge.token);
    localStorage.setItem(chosenKey, socket.href);
  } else localStorage.removeItem(chosenKey);
  const plain = new URL(page);
  for (const name of ['mcp', 'token']) plain.searchParams.delete(name);
  return plain;
}

/** Null if `?mcp=` holds no WebSocket address. */
export function findBridgeAddress(page: URL): BridgeAddress | null {
  const named = page.searchParams.get('mcp') ?? localStorage.getItem(chosenKey);
  const token = page.searchParams.get('token');
  if (named !== null && !(/^wss?:\/\//.test(named) && URL.canParse(named))) return null;

  const socket = new URL(named ?? new URL('ws', page).href.replace(/^http/, 'ws'));
  const hello = named === null ? new URL('api/hello', page) : null;
  socket.hash = '';
  if (token !== null) for (const url of [socket, hello]) url?.searchParams.set('token', token);
  return { socket, hello, needsConsent: named !== null && !isLoopback(socket.hostname) };
}

/** `absent`: the server is a plain host of files. `down`: nothing answers. */
export async function askForBridge(hello: URL): Promise<'there' | 'locked' | 'absent' | 'down'> {
  const response = await fetch(hello, { cache: 'no-store' }).catch(() => null);
  if (!response || response.status >= 500) return 'down';
  if (response.headers.get('WWW-Authenticate')?.includes('famulus')) return 'locked';
  const body = (await response.json().catch(() => null)) as { name?: unknown } | null;
  return body?.name === 'famulus' ? 'there' : 'absent';
}
