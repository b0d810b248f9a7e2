import { Failure } from '../shared/contract/errors';
import type { CallEvent, CallRequest, Progress } from '../shared/contract/protocol';

/** One call of a tool, on its way to the tab. */
export interface Command {
  name: string;
  /** Unchecked: the tab validates, so that every client is refused in the same words. */
  args: unknown;
  /** The caller's name, for the history and the activity feed. */
  client: string;
  /** The MCP session, since two clients may give one name. */
  session?: string | undefined;
  signal: AbortSignal;
  /** For a call that opens a project: it answers once the folder is watched, and needs no tab. */
  deferred?: boolean;
  onProgress?: (progress: Progress) => void;
}

/** A tool's JSON, and the PNGs that go with it. */
export interface Reply {
  result: Record<string, unknown>;
  pictures: Uint8Array[];
}

/** The way to the workspace. MCP, HTTP and the command line use it alike, hosting or joined. */
export interface Relay {
  /** Rejects only with a `Failure`. */
  call(command: Command): Promise<Reply>;
  /** Shows a client as connected, until the result is called. */
  introduce(client: string): () => void;
}

interface Waiting {
  command: Command;
  pictures: Uint8Array[];
  resolve: (reply: Reply) => void;
  reject: (failure: Failure) => void;
}

type Send = (message: CallRequest | { type: 'cancel'; id: number }) => void;

/** The calls that are out on one socket, to a tab or to a host. */
export class PendingCalls {
  readonly #waiting = new Map<number, Waiting>();
  readonly #send: Send;
  #lastId = 0;
  #ended: Failure | null = null;

  constructor(send: Send) {
    this.#send = send;
  }

  start(command: Command): { id: number; reply: Promise<Reply> } {
    const { name, args, client, session, signal, deferred } = command;
    const id = ++this.#lastId;
    const cancel = () => {
      this.#send({ type: 'cancel', id });
      this.#waiting.get(id)?.reject(Failure.from(signal.reason));
    };
    const reply = new Promise<Reply>((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      if (signal.aborted) throw Failure.from(signal.reason);
      this.#waiting.set(id, { command, pictures: [], resolve, reject });
      signal.addEventListener('abort', cancel);
      this.#send({ type: 'req', id, op: name, args, client, session, deferred });
    }).finally(() => {
      signal.removeEventListener('abort', cancel);
      this.#waiting.delete(id);
    });
    return { id, reply };
  }

  receive(event: CallEvent, bytes: Uint8Array): void {
    const call = this.#waiting.get(event.id);
    if (!call) return;
    if (event.type === 'progress') call.command.onProgress?.(event.progress);
    else if (event.type === 'picture') call.pictures.push(bytes);
    else if (event.error) call.reject(Failure.fromData(event.error));
    else call.resolve({ result: event.result as Reply['result'], pictures: call.pictures });
  }

  /** Fails every call, now and from now on. */
  end(failure: Failure): void {
    this.#ended ??= failure;
    for (const call of this.#waiting.values()) call.reject(failure);
  }
}
/** Runs work under a signal that follows `outer` and aborts with `reason()` after `ms`. */
export async function withDeadline<T>(
  outer: AbortSignal,
  ms: number,
  reason: () => Error,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  outer.throwIfAborted();
  const inner = new AbortController();
  const follow = () => inner.abort(outer.reason);
  const timer = setTimeout(() => inner.abort(reason()), ms);
  outer.addEventListener('abort', follow);
  try {
    return await work(inner.signal);
  } finally {
    clearTimeout(timer);
    outer.removeEventListener('abort', follow);
  }
}
