import { get as httpGet, type IncomingMessage } from 'node:http';
import { get as httpsGet } from 'node:https';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { Failure } from '../../shared/contract/errors';
import { version } from '../about';

const answerWithinMs = 800;

const hello = z.object({
  name: z.literal('famulus'),
  version: z.string(),
  contract: z.string().optional(),
  tab: z.string().nullish(),
});

/** What answers at an address. */
export type ServerIdentity =
  | ({ found: 'famulus' } & z.infer<typeof hello>)
  /** A Famulus that wants a token other than ours. */
  | { found: 'locked' }
  /** Another program, or one that is too slow to tell. */
  | { found: 'stranger' }
  | { found: 'nothing' };

/** The address of a port on this machine. */
export const localUrl = (port: number): URL => new URL(`http://127.0.0.1:${port}/`);

/** The headers that carry a token, if there is one. */
export const bearer = (token: string | null): Record<string, string> =>
  token === null ? {} : { Authorization: `Bearer ${token}` };

/** Asks who is at an address. The token is sent only after a Famulus has asked for it. */
export async function identifyServer(
  base: URL,
  token: string | null,
  ms = answerWithinMs,
): Promise<ServerIdentity> {
  const server = await ask(base, null, ms);
  return server.found === 'locked' && token !== null ? ask(base, token, ms) : server;
}

async function ask(base: URL, token: string | null, ms: number): Promise<ServerIdentity> {
  const get = base.protocol === 'https:' ? httpsGet : httpGet;
  const request = { headers: bearer(token), signal: AbortSignal.timeout(ms), agent: false };
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      get(new URL('api/hello', base), request, resolve).on('error', reject);
    });
    if (response.headers['www-authenticate']?.includes('famulus')) {
      response.resume();
      return { found: 'locked' };
    }
    return { found: 'famulus', ...hello.parse(await json(response)) };
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    return { found: ['ECONNREFUSED', 'ENOTFOUND'].includes(code) ? 'nothing' : 'stranger' };
  }
}

/** The failure where a Famulus does not accept our token. */
export const wantsToken = (base: URL, token: string | null): Failure =>
  new Failure(
    'forbidden',
    `The Famulus at ${base.origin} wants a token${token === null ? '' : ' other than the one given'}.`,
    'Pass its token with --token or FAMULUS_TOKEN, or choose another --port.',
  );

/** The failure where another program has the port. */
export const portTaken = (port: number): Failure =>
  new Failure(
    'no_webapp',
    `Port ${port} is held by a program that does not answer as Famulus.`,
    'Stop that program, or start Famulus with another --port. Each port has a workspace of its own.',
  );

/** The failure where the Famulus on the port has another contract. */
export const otherVersion = (base: URL, theirs: string): Failure =>
  new Failure(
    'contract_mismatch',
    `The Famulus at ${base.origin} (${theirs}) has other tools than this one (${version}).`,
    'Stop the older of the two and start it again from the newer installation.',
  );
