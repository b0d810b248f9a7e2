import { rm } from 'node:fs/promises';
import type { WebSocket } from 'ws';
import { Cell } from '../../shared/contract/cell';
import { Failure } from '../../shared/contract/errors';
import {
  fromTab,
  type FileRequest,
  type FromTab,
  type Progress,
  type ProjectAction,
  type TabStatus,
  type TabKind,
  type ToTab,
} from '../../shared/contract/protocol';
import type { ProjectFolder } from '../../shared/contract/project-folder';
import { Channel } from '../channel';
import type { Access } from '../files/access';
import { diskFailure, listFolder, readLimited, writeAtomically } from '../files/disk';
import { putRender } from '../files/renders';
import { log } from '../log';
import type { TabBuild } from '../plugins/for-tab';
import { PendingCalls, type Command, type Reply } from '../relay';

/** A tab's first message. */
export type Hello = Extract<FromTab, { type: 'hello' }>;

interface TabHooks {
  onHello(tab: Tab, hello: Hello): void;
  audioUrl(name: string): string;
  /** The folder of an open project, or a `forbidden`. */
  projectFolder(path: string): ProjectFolder;
  buildPlugin(request: TabBuild): Promise<unknown>;
  /** How long a headless tab may stay silent during a call before it is given up. */
  stallMs: number;
}

const pingEveryMs = 500;

const disconnected = () =>
  new Failure(
    'webapp_disconnected',
    'The Famulus tab closed, or gave way to another, before it answered.',
    'Call again. If the call was an edit, check get_state first: it may have been applied.',
  );

const stalled = (ms: number) =>
  new Failure(
    'webapp_disconnected',
    `The headless tab did not answer for ${ms / 1000} s, so it was replaced. Its stored work is kept.`,
    'Call again. If the call was an edit, check get_state first: it may have been applied.',
  );

/** One tab's socket: its calls, and what they may reach on disk. */
export class Tab {
  readonly channel: Channel<FromTab, ToTab>;
  readonly status = new Cell<TabStatus | null>(null);
  readonly callsInProgress = new Cell(0);
  kind: TabKind = 'visible';
  readonly #calls = new PendingCalls((message) => this.channel.send(message));
  /** By call. The call itself is one holder; each hold for a job is another. */
  readonly #grants = new Map<number, { access: Access; holders: number }>();
  /** By request. */
  readonly #builds = new Map<number, AbortController>();
  readonly #hooks: TabHooks;
  #isPingDue = false;
  /** Counted in pings, so that a computer's sleep is no silence. */
  #unansweredPings = 0;

  constructor(socket: WebSocket, hooks: TabHooks) {
    this.#hooks = hooks;
    this.channel = new Channel(socket, fromTab, (message, bytes) => this.#receive(message, bytes));
    void this.channel.closed.then(() => {
      this.#calls.end(disconnected());
      for (const build of this.#builds.values()) build.abort();
    });
  }

  async call(command: Command, access: Access): Promise<Reply> {
    const { id, reply } = this.#calls.start(command);
    this.#grants.set(id, { access, holders: 1 });
    this.callsInProgress.set(this.callsInProgress.get() + 1);
    if (this.kind === 'headless' && !this.#isPingDue) this.#pingLater();
    try {
      return await reply;
    } finally {
      this.#addHolders(id, -1);
      this.callsInProgress.set(this.callsInProgress.get() - 1);
    }
  }

  /** Its calls fail at once: a frozen tab may take long to answer the close. */
  dismiss(code?: number, reason?: string): void {
    this.#calls.end(disconnected());
    this.channel.close(code, reason);
  }

  /** Nobody can reload a headless tab, so one that hangs is dropped, and the next call starts another. */
  #pingLater(): void {
    this.#isPingDue = true;
    setTimeout(() => this.#ping(), pingEveryMs);
  }

  #ping(): void {
    this.#isPingDue = false;
    const isAwaited = this.callsInProgress.get() > 0 || this.#unansweredPings > 0;
    if (!isAwaited || !this.channel.isOpen) return;
    if (this.#unansweredPings++ * pingEveryMs < this.#hooks.stallMs) {
      this.channel.send({ type: 'ping' });
      this.#pingLater();
      return;
    }
    const failure = stalled(this.#hooks.stallMs);
    log.info(failure.message);
    this.#calls.end(failure);
    this.channel.terminate();
  }

  #receive(message: FromTab, bytes: Uint8Array): void {
    this.#unansweredPings = 0;
    switch (message.type) {
      case 'pong':
        return;
      case 'hello': {
        this.kind = message.kind;
        this.#hooks.onHello(this, message);
        return;
      }
      case 'pulse': {
        this.status.set(message.pulse);
        return;
      }
      case 'hold': {
        this.#addHolders(message.call, 1);
        return;
      }
      case 'release': {
        this.#addHolders(message.call, -1);
        return;
      }
      case 'stop-build': {
        this.#builds.get(message.id)?.abort();
        return;
      }
      case 'resp':
      case 'progress':
      case 'picture': {
        this.#calls.receive(message, bytes);
        return;
      }
      default:
        void this.#answer(message, bytes);
    }
  }

  #addHolders(call: number, count: number): void {
    const grant = this.#grants.get(call);
    if (grant && (grant.holders += count) === 0) this.#grants.delete(call);
  }

  async #answer(request: FileRequest, bytes: Uint8Array): Promise<void> {
    const { id } = request;
    try {
      const result = await this.#useDisk(request, bytes);
      if (result instanceof Uint8Array) this.channel.send({ type: 'resp', id }, result);
      else this.channel.send({ type: 'resp', id, result });
    } catch (error) {
      const failure = diskFailure(error, requestedPath(request));
      this.channel.send({ type: 'resp', id, error: failure.toJSON() });
    }
  }

  async #useDisk(request: FileRequest, bytes: Uint8Array): Promise<unknown> {
    if (request.type === 'put-render') {
      const { name } = request;
      return {
        path: await putRender(name, bytes, request),
        url: this.#hooks.audioUrl(name),
      };
    }
    if (request.type === 'project') {
      return useProject(this.#hooks.projectFolder(request.path), request.action, bytes);
    }
    const access = this.#grants.get(request.call)?.access;
    if (!access) {
      throw new Failure('forbidden', 'The call that opened this path has ended.', 'Call again.');
    }
    if (request.type === 'build') return this.#build(request, access, bytes);
    const { type, path } = request;
    const place = await access.locate(path, type === 'list' || type === 'read' ? 'read' : 'write');
    if (type === 'write') return writeAtomically(place, bytes);
    if (type === 'remove') return rm(place, { force: true });
    return type === 'list' ? listFolder(place) : readLimited(place);
  }

  #build(
    { id, path, formats }: Extract<FileRequest, { type: 'build' }>,
    access: Access,
    spec: Uint8Array,
  ) {
    const stop = new AbortController();
    this.#builds.set(id, stop);
    const onProgress = (progress: Progress) =>
      this.channel.send({ type: 'build-progress', id, progress });
    return this.#hooks
      .buildPlugin({ path, formats, access, spec, signal: stop.signal, onProgress })
      .finally(() => this.#builds.delete(id));
  }
}

function useProject(folder: ProjectFolder, action: ProjectAction, bytes: Uint8Array) {
  switch (action.type) {
    case 'scan':
      return folder.scan();
    case 'read':
      return folder.read(action.name);
    case 'write':
      return folder.write(action.name, bytes, action.expected);
    case 'move':
      return folder.move(action.name, action.to, action.expected);
    case 'remove':
      return folder.remove(action.name, action.expected);
  }
}

function requestedPath(request: FileRequest): string {
  if (request.type === 'put-render') return request.name;
  if (request.type !== 'project' || request.action.type === 'scan') return request.path;
  return `${request.path}/${request.action.name}`;
}
