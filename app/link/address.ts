import { isLoopback, type TabKind } from '../../shared/protocol';

/** Where this page looks for its bridge. */
export interface Address {
  socket: URL;
  /** Where to ask whether the page's own server is a bridge; null for one named by `?mcp=`. */
  hello: URL | null;
  needsConsent: boolean;
}

export const tabKindOf = (page: URL): TabKind =>
  page.searchParams.get('tab') === 'headless' ? 'headless' : 'visible';

/** Null if `?mcp=` holds no WebSocket address. */
export function addressOf(page: URL): Address | null {
  const named = page.searchParams.get('mcp');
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
