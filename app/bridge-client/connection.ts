import { Failure } from '../../shared/contract/errors';
import { MiB } from '../../shared/contract/limits';
import type { DiskFile, ProjectFolder } from '../../shared/contract/project-folder';
import {
  decodeFrame,
  encodeFrame,
  toTab,
  type CallRequest,
  type FileRequest,
  type FromTab,
  type ProjectAction,
  type ToTab,
} from '../../shared/contract/protocol';
import type { BuiltPlugin } from '../../shared/contract/tools/plugin';
import type { BuildOptions, Files, RenderFolder, RunUnchecked } from '../services/call';

/** What the bridge says that is no part of a call. */
export type Announcement = Exclude<
  ToTab,
  { type: 'req' | 'cancel' | 'resp' | 'ping' | 'build-progress' }
>;

type WithoutId<Message> = Message extends unknown ? Omit<Message, 'id'> : never;

interface Answer {
  result: unknown;
  bytes: Uint8Array<ArrayBuffer>;
}

/** Each side makes two copies of a frame, so a long render goes in pieces. */
const pieceBytes = MiB;

const bridgeGone = () =>
  new Failure('webapp_disconnected', 'The bridge has gone.', 'Start it, and call again.');

/** One socket to the bridge: it serves the bridge's calls, and asks it for files. */
export class Connection implements RenderFolder {
  readonly opened: Promise<unknown>;
  readonly closed: Promise<CloseEvent>;
  readonly #socket: WebSocket;
  readonly #run: RunUnchecked;
  readonly #serving = new Map<number, AbortController>();
  readonly #requests = new Map<number, (answer: Answer | Failure) => void>();
  /** By request. */
  readonly #builds = new Map<number, BuildOptions>();
  readonly #lifetime = new AbortController();
  #lastId = 0;

  constructor(url: URL, run: RunUnchecked, onAnnouncement: (announcement: Announcement) => void) {
    const socket = (this.#socket = new WebSocket(url));
    this.#run = run;
    socket.binaryType = 'arraybuffer';
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
      const frame = typeof data === 'string' ? data : new Uint8Array(data);
      const { message, bytes } = decodeFrame(toTab, frame);
      if (message.type === 'req') void this.#serve(message);
      else if (message.type === 'cancel') this.#serving.get(message.id)?.abort();
      else if (message.type === 'ping') this.send({ type: 'pong' });
      else if (message.type === 'build-progress')
        this.#builds.get(message.id)?.onProgress(message.progress);
      else if (message.type === 'resp') {
        const { id, error, result } = message;
        this.#requests.get(id)?.(error ? Failure.fromData(error) : { result, bytes });
      } else onAnnouncement(message);
    };
    this.opened = new Promise((resolve) => (socket.onopen = resolve));
    this.closed = new Promise((resolve) => (socket.onclose = resolve));
    void this.closed.then(() => {
      this.#lifetime.abort(bridgeGone());
      for (const call of this.#serving.values()) call.abort();
      for (const settle of this.#requests.values()) settle(bridgeGone());
    });
  }

  send(message: FromTab, bytes?: Uint8Array): void {
    if (this.#isOpen) this.#socket.send(encodeFrame(message, bytes));
  }

  close(): void {
    this.#socket.close();
  }

  async put(name: string, wav: Uint8Array): Promise<{ path: string; url: string }> {
    const upload = crypto.randomUUID();
    for (let at = 0; ; at += pieceBytes) {
      const hasMore = at + pieceBytes < wav.length;
      const piece = wav.subarray(at, at + pieceBytes);
      const { result } = await this.#ask({ type: 'put-render', name, upload, hasMore }, piece);
      if (!hasMore) return result as { path: string; url: string };
    }
  }

  get #isOpen(): boolean {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  async #serve({ id, op, args, client, session }: CallRequest): Promise<void> {
    const controller = new AbortController();
    this.#serving.set(id, controller);
    try {
      const result = await this.#run(op, args, {
        actor: { kind: 'assistant', name: client, ...(session && { session }) },
        signal: controller.signal,
        files: this.#filesForCall(id),
        reachProject: (path) => ({ disk: this.#projectAt(path), lifetime: this.#lifetime.signal }),
        attachPicture: (png) => this.send({ type: 'picture', id }, png),
        reportProgress: (progress) => {
          if (this.#serving.has(id)) this.send({ type: 'progress', id, progress });
        },
      });
      this.send({ type: 'resp', id, result });
    } catch (thrown) {
      this.send({ type: 'resp', id, error: Failure.from(thrown).toJSON() });
    } finally {
      this.#serving.delete(id);
    }
  }

  #filesForCall(call: number): Files {
    return {
      list: async (path) => {
        const { result } = await this.#ask({ type: 'list', call, path });
        return result as Awaited<ReturnType<Files['list']>>;
      },
      // A copy starts at its buffer's start, as decoders expect.
      read: async (path) => (await this.#ask({ type: 'read', call, path })).bytes.slice(),
      write: async (path, bytes) => {
        await this.#ask({ type: 'write', call, path }, bytes);
      },
      remove: async (path) => {
        await this.#ask({ type: 'remove', call, path });
      },
      buildPlugin: (path, spec, options) => this.#build(call, path, spec, options),
      hold: () => {
        let held = true;
        this.send({ type: 'hold', call });
        return () => {
          if (held) this.send({ type: 'release', call });
          held = false;
        };
      },
    };
  }

  async #build(call: number, path: string, spec: string, options: BuildOptions) {
    const { formats, signal } = options;
    const answer = this.#ask(
      { type: 'build', call, path, formats },
      new TextEncoder().encode(spec),
    );
    const id = this.#lastId;
    const stop = () => this.send({ type: 'stop-build', id });
    this.#builds.set(id, options);
    signal.addEventListener('abort', stop);
    try {
      return (await answer).result as BuiltPlugin[];
    } finally {
      this.#builds.delete(id);
      signal.removeEventListener('abort', stop);
    }
  }

  #projectAt(path: string): ProjectFolder {
    const ask = (action: ProjectAction, bytes?: Uint8Array) =>
      this.#ask({ type: 'project', path, action }, bytes);
    return {
      scan: async () => (await ask({ type: 'scan' })).result as DiskFile[],
      read: async (name) => (await ask({ type: 'read', name })).bytes.slice(),
      write: async (name, bytes, expected) => {
        await ask({ type: 'write', name, expected }, bytes);
      },
      move: async (name, to, expected) => {
        await ask({ type: 'move', name, to, expected });
      },
      remove: async (name, expected) => {
        await ask({ type: 'remove', name, expected });
      },
    };
  }

  #ask(request: WithoutId<FileRequest>, bytes?: Uint8Array): Promise<Answer> {
    if (!this.#isOpen) return Promise.reject(bridgeGone());
    const id = ++this.#lastId;
    this.send({ ...request, id }, bytes);
    return new Promise((resolve, reject) => {
      this.#requests.set(id, (answer) => {
        this.#requests.delete(id);
        if (answer instanceof Failure) reject(answer);
        else resolve(answer);
      });
    });
  }
}
