import type { IncomingMessage, ServerResponse } from 'node:http';
import { Failure, type ErrorCode } from '../../shared/contract/errors';
import { formatBytes, limits } from '../../shared/contract/limits';

const statusByCode: Record<ErrorCode, number> = {
  invalid_args: 400,
  op_unknown: 400,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  busy: 409,
  cancelled: 409,
  audio_locked: 409,
  too_large: 413,
  compile_error: 422,
  dsp_trap: 422,
  internal: 500,
  webapp_disconnected: 502,
  contract_mismatch: 502,
  no_webapp: 503,
  timeout: 504,
  storage_full: 507,
};

/** A failure for which HTTP has a more exact status than that of its code. */
export class HttpFailure extends Failure {
  constructor(
    readonly status: number,
    ...failure: ConstructorParameters<typeof Failure>
  ) {
    super(...failure);
  }
}

/** Ends a response with JSON that is never cached. */
export function sendJson(response: ServerResponse, status: number, body: object): void {
  const json = `${JSON.stringify(body)}\n`;
  response.writeHead(status, {
    'Content-Type': 'application/json; charset=utf-8',
    'Content-Length': Buffer.byteLength(json),
    'Cache-Control': 'no-store',
  });
  response.end(json);
}

/** Ends a response with a failure, under the status of its code. */
export function sendFailure(response: ServerResponse, thrown: unknown): void {
  if (response.headersSent) return void response.destroy();
  const failure = Failure.from(thrown);
  sendJson(
    response,
    failure instanceof HttpFailure ? failure.status : statusByCode[failure.code],
    failure,
  );
}

/** Throws a 405 unless the request has one of these methods. */
export function requireMethod(response: ServerResponse, ...methods: string[]): void {
  if (methods.includes(response.req.method ?? '')) return;
  response.setHeader('Allow', methods.join(', '));
  const message = `This route does not take ${response.req.method ?? 'that method'}.`;
  throw new HttpFailure(405, 'invalid_args', message, `Use ${methods.join(' or ')}.`);
}

/** Aborts when the client hangs up. */
export function whileConnected(response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  response.once('close', () => controller.abort());
  return controller.signal;
}

/** Reads a request's body, up to the limit of a command. */
export async function readJson(request: IncomingMessage): Promise<unknown> {
  if (!/^application\/json\s*(;|$)/i.test(request.headers['content-type'] ?? '')) {
    const hint = 'Send the header Content-Type: application/json.';
    throw new HttpFailure(415, 'invalid_args', 'The body must be JSON.', hint);
  }
  const text = new TextDecoder().decode(await readBody(request));
  try {
    return JSON.parse(text);
  } catch (error) {
    const message = `The body is not JSON: ${(error as Error).message}`;
    throw new Failure('invalid_args', message, 'Check its quotes and commas.');
  }
}

/** The failure of a command past its limit, over HTTP and MCP alike. */
export const commandTooLarge = (): Failure =>
  new Failure(
    'too_large',
    `A command may have at most ${formatBytes(limits.commandBytes)}.`,
    'Send less, or put it in a file and load that.',
  );

/** What comes past the limit is read and dropped, so that the client gets to see the refusal. */
function readBody(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > limits.commandBytes) reject(commandTooLarge());
      else chunks.push(chunk);
    });
    request.once('end', () => resolve(Buffer.concat(chunks)));
    request.once('error', reject);
  });
}
