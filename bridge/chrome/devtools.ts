import type { Readable, Writable } from 'node:stream';

interface Incoming {
  id?: number;
  result?: unknown;
  error?: { message: string };
  method?: string;
  params?: unknown;
}

/** Chrome's DevTools protocol over its pipe: JSON messages, each ended by a zero. */
export class DevTools {
  readonly #answers = new Map<number, (answer: Incoming) => void>();
  readonly #output: Writable;
  #lastId = 0;

  constructor(
    output: Writable,
    input: Readable,
    onEvent: (method: string, params: unknown) => void,
  ) {
    this.#output = output;
    let unfinished = '';
    input.setEncoding('utf8').on('data', (text: string) => {
      const parts = (unfinished + text).split('\0');
      unfinished = parts.pop() ?? '';
      for (const message of parts.map((part) => JSON.parse(part) as Incoming)) {
        if (message.method) onEvent(message.method, message.params);
        else this.#answers.get(message.id ?? 0)?.(message);
      }
    });
    // A broken pipe means that Chrome has gone, which its exit reports.
    for (const pipe of [input, output]) pipe.on('error', () => null);
  }

  /** Never settles if Chrome exits first. */
  send<Result>(method: string, params: object = {}, sessionId?: string): Promise<Result> {
    const id = ++this.#lastId;
    this.#output.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    return new Promise((resolve, reject) => {
      this.#answers.set(id, ({ result, error }) => {
        this.#answers.delete(id);
        if (error) reject(new Error(error.message));
        else resolve(result as Result);
      });
    });
  }
}
