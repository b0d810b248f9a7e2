import { isUtf8 } from 'node:buffer';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Failure } from '../../shared/contract/errors';
import { contractVersion, type TabStatus } from '../../shared/contract/protocol';
import type { Reply } from '../../shared/contract/tools';
import { version } from '../about';
import { withDeadline } from '../relay';
import type { TabRelay } from '../tab/relay';
import { readJson, requireMethod, sendJson, whileConnected } from './respond';

const defaultWaitS = 20;
const maxWaitS = 3_600;

/** Answers /api/hello, by which a client knows a Famulus. */
export function serveHello(relay: TabRelay, response: ServerResponse): void {
  requireMethod(response, 'GET', 'HEAD');
  const tab = relay.tabs.activeTab?.kind ?? null;
  sendJson(response, 200, { name: 'famulus', version, contract: contractVersion, tab });
}

/** Answers /api/state. A wait that runs out is no error: the reply then has `timedOut`. */
export async function serveState(
  relay: TabRelay,
  response: ServerResponse,
  { searchParams: query }: URL,
): Promise<void> {
  requireMethod(response, 'GET');
  const since = numberIn(query, 'since');
  const waitS = Math.min(numberIn(query, 'timeout') ?? defaultWaitS, maxWaitS);
  const settled = !['0', 'false', null].includes(query.get('settled'));
  const isAwaited = (status: TabStatus) =>
    status.version > (since ?? -1) && (status.settled || !settled);

  const signal = whileConnected(response);
  const late = new Error('The wait ran out.');
  let timedOut: true | undefined;
  try {
    const wait = (waiting: AbortSignal) => relay.waitFor(isAwaited, waiting);
    if (since !== null || settled) await withDeadline(signal, waitS * 1000, () => late, wait);
  } catch (error) {
    if (error !== late) throw error;
    timedOut = true;
  }
  const client = clientName(response.req);
  const { result } = await relay.call({ name: 'get_state', args: {}, client, signal });
  sendJson(response, 200, { ...result, timedOut });
}

/** Answers /api/script with the text of the song last used, or of the one that `filename` names. */
export async function serveScript(
  relay: TabRelay,
  response: ServerResponse,
  { searchParams }: URL,
): Promise<void> {
  requireMethod(response, 'GET');
  const call = async (name: string, args: object) => {
    const [client, signal] = [clientName(response.req), whileConnected(response)];
    return (await relay.call({ name, args, client, signal })).result;
  };
  // Its text is read as any file's is, so that it can be had while it has a mistake.
  const { song } = (await call('get_state', {})) as Reply<'get_state'>;
  const filename = searchParams.get('filename') ?? song?.filename;
  if (filename === undefined)
    throw new Failure('not_found', 'There is no song yet.', 'new_song starts one.');
  const { content } = (await call('get_view_content', { view: 'dsp', filename })) as {
    content: string;
  };
  response
    .writeHead(200, { 'Content-Type': 'text/plain; charset=utf-8', 'Cache-Control': 'no-store' })
    .end(content);
}

/** Answers /api/sounds with all that a song's track could play. */
export async function serveSounds(relay: TabRelay, response: ServerResponse): Promise<void> {
  requireMethod(response, 'GET');
  const [client, signal] = [clientName(response.req), whileConnected(response)];
  const { result } = await relay.call({ name: 'list_instruments', args: {}, client, signal });
  sendJson(response, 200, result);
}

/** Answers /api/command: one call, whose pictures come in base64. */
export async function serveCommand(relay: TabRelay, response: ServerResponse): Promise<void> {
  requireMethod(response, 'POST');
  const signal = whileConnected(response);
  const { cmd, ...args } = Object(await readJson(response.req)) as Record<string, unknown>;
  if (typeof cmd !== 'string') {
    throw new Failure(
      'invalid_args',
      'The body must be an object whose "cmd" names a command.',
      'For example: {"cmd":"submit","code":"process = 0;"}',
    );
  }
  const client = clientName(response.req);
  const { result, pictures } = await relay.call({ name: cmd, args, client, signal });
  const encoded = pictures.map((png) => Buffer.from(png).toString('base64'));
  sendJson(response, 200, encoded.length > 0 ? { ...result, pictures: encoded } : result);
}

/** The name that a client gives, or else its program's: `curl` of `curl/8.5.0`. */
function clientName({ headers }: IncomingMessage): string {
  const program = /^(?!Mozilla)[^/\s]+/.exec(headers['user-agent'] ?? '')?.[0];
  const name = headers['famulus-client']?.toString() ?? program ?? 'HTTP';
  // Node reads a header as Latin-1. That is what fetch sends, but curl sends UTF-8.
  const bytes = Buffer.from(name, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : name;
}

function numberIn(query: URLSearchParams, name: string): number | null {
  const text = query.get(name);
  if (text === null) return null;
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  const message = `${name} must be a number of 0 or more, not ${JSON.stringify(text)}.`;
  throw new Failure('invalid_args', message, 'For example: /api/state?since=12&timeout=30');
}
