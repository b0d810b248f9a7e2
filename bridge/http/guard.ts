import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { appPolicy } from '../../shared/contract/csp';
import { Failure } from '../../shared/contract/errors';
import { isLoopback } from '../../shared/contract/loopback';
import { appOrigin, urlHost, type Options } from '../options';
import { HttpFailure } from './respond';

const securityHeaders = {
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'X-Frame-Options': 'DENY',
  'Content-Security-Policy': `${appPolicy}; frame-ancestors 'none'`,
  Vary: 'Origin',
};

const parseUrl = (text: string) => (URL.canParse(text) ? new URL(text) : null);

/**
 * Stands before every route and every upgrade. It sets the headers that each reply carries, and
 * returns the request's URL or throws its refusal.
 */
export function guard(request: IncomingMessage, response: ServerResponse, options: Options): URL {
  const { origin, host = '' } = request.headers;
  const originPasses = origin === undefined || mayCall(request, options);
  if (origin !== undefined && originPasses) allowCors(request, response, origin);
  for (const [name, value] of Object.entries(securityHeaders)) response.setHeader(name, value);

  const url = /^[\w.:[\]-]+$/.test(host) ? parseUrl(`http://${host}${request.url ?? ''}`) : null;
  if (!url || !request.url?.startsWith('/') || !servesHost(url.hostname, options)) {
    throw new Failure(
      'forbidden',
      'This Famulus does not answer to that Host.',
      `Use ${appOrigin(options.port)}, or start it with --host or --public.`,
    );
  }
  if (!originPasses) throw foreignOrigin();
  // A browser sends no credentials with a preflight.
  if (request.method !== 'OPTIONS') checkToken(request, response, url, options);
  return url;
}

/** Any page on this machine may call, but only the app may be the workspace. */
export function guardTabSocket(request: IncomingMessage, options: Options): void {
  if (!isApp(request, options)) throw foreignOrigin();
}

/**
 * A page from the web sends no Origin with an image, a script or a link. It cannot read the reply,
 * but asking for the state could open a browser, and a long poll would tell it when the work changes.
 */
export function guardState({ headers }: IncomingMessage): void {
  if (headers.origin === undefined && headers['sec-fetch-site'] === 'cross-site') {
    throw foreignOrigin();
  }
}

const foreignOrigin = () =>
  new Failure(
    'forbidden',
    'This Famulus does not accept that Origin.',
    'To use a copy of the app that is hosted elsewhere, start Famulus with --allow-origin.',
  );

function isApp({ headers: { origin = '', host } }: IncomingMessage, options: Options): boolean {
  return (
    options.allowOrigins.includes(origin) ||
    ['http', 'https'].some((scheme) => origin === `${scheme}://${host ?? ''}`) ||
    origin === appOrigin(options.port)
  );
}

function mayCall(request: IncomingMessage, options: Options): boolean {
  const url = parseUrl(request.headers.origin ?? '');
  const isLocalPage = url !== null && /^https?:$/.test(url.protocol) && isLoopback(url.hostname);
  return isLocalPage || isApp(request, options);
}

/** A page that rebinds its own name to this machine still sends that name as its Host. */
const servesHost = (hostname: string, options: Options) =>
  options.public ||
  isLoopback(hostname) ||
  (options.host !== null && hostname === urlHost(options.host).toLowerCase());

function allowCors(request: IncomingMessage, response: ServerResponse, origin: string): void {
  response.setHeader('Access-Control-Allow-Origin', origin);
  response.setHeader(
    'Access-Control-Expose-Headers',
    'Mcp-Session-Id, Content-Range, WWW-Authenticate',
  );
  if (request.method !== 'OPTIONS') return;
  const asked = request.headers['access-control-request-headers'];
  response.setHeader('Access-Control-Allow-Methods', 'GET, POST, DELETE');
  response.setHeader('Access-Control-Allow-Headers', asked ?? 'Authorization, Content-Type');
  response.setHeader('Access-Control-Max-Age', '600');
}

function checkToken(
  request: IncomingMessage,
  response: ServerResponse,
  url: URL,
  { token, port }: Options,
): void {
  if (token === null) return;
  // Cookies ignore ports, so the name keeps two Famuluses apart.
  const cookie = `famulus-${port}=${encodeURIComponent(token)}`;
  if (matches(url.searchParams.get('token'), token)) {
    const secure = request.headers['x-forwarded-proto']?.includes('https') ? '; Secure' : '';
    const attributes = `Path=/; Max-Age=31536000; HttpOnly; SameSite=Strict${secure}`;
    response.setHeader('Set-Cookie', `${cookie}; ${attributes}`);
    return;
  }
  const bearer = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
  const cookies = request.headers.cookie?.split(/; */) ?? [];
  if (matches(bearer, token) || cookies.some((given) => matches(given, cookie))) return;
  response.setHeader('WWW-Authenticate', 'Bearer realm="famulus"');
  throw new HttpFailure(
    401,
    'forbidden',
    'This Famulus wants its token.',
    'Send the header Authorization: Bearer TOKEN, or add ?token=TOKEN to the address.',
  );
}

const digest = (text: string) => createHash('sha256').update(text).digest();

/** Digests have one length, so the time taken tells nothing of the secret. */
const matches = (given: string | null | undefined, secret: string) =>
  typeof given === 'string' && timingSafeEqual(digest(given), digest(secret));
