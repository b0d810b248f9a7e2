// Both ends of the socket between a `famulus mcp` and the Famulus that it has joined.
import { once } from 'node:events';
import { WebSocket } from 'ws';
import { Failure } from '../../shared/contract/errors';
import { contract, fromGuest, toGuest } from '../../shared/contract/protocol';
import type { CallEvent, CallRequest, FromGuest, Progress } from '../../shared/contract/protocol';
import { Channel } from '../channel';
import { resolvePaths } from '../files/paths';
import { PendingCalls, type Command, type Relay, type Reply } from '../relay';
import { bearer } from './identify';

/** The guest's side of a join: the relay of another Famulus. */
export class RemoteRelay implements Relay {
  readonly channel: Channel<CallEvent, FromGuest>;
  readonly #calls = new PendingCalls((message) => this.channel.send(message));

  static async connect(base: URL, token: string | null): Promise<RemoteRelay> {
    const options = { headers: bearer(token), handshakeTimeout: 5_000 };
    const socket = new WebSocket(new URL('api/join', base), options);
    await once(socket, 'open');
    return new RemoteRelay(socket);
  }

  private constructor(socket: WebSocket) {
    this.channel = new Channel(socket, toGuest, (event, bytes) =>
      this.#calls.receive(event, bytes),
    );
    void this.channel.closed.then(() => {
      const message = 'The Famulus that this one had joined exited before it answered.';
      const hint = 'Call again. If the call was an edit, check get_state first.';
      this.#calls.end(new Failure('webapp_disconnected', message, hint));
    });
  }

  call(command: Command): Promise<Reply> {
    // A relative path means one beside this process, not beside the host.
    const { args } = resolvePaths(contract.get(command.name), command.args);
    return this.#calls.start({ ...command, args }).reply;
  }

  /** A guest has one client, which leaves when the socket closes. */
  introduce(client: string): () => void {
    this.channel.send({ type: 'introduce', client });
    return () => this.channel.close();
  }
}

/** The host's side of a join: a guest is one more client of the relay. */
export function serveGuest(socket: WebSocket, relay: Relay): void {
  const running = new Map<number, AbortController>();
  let leave: (() => void) | undefined;

  const channel = new Channel<FromGuest, CallEvent>(socket, fromGuest, (message) => {
    if (message.type === 'introduce') leave ??= relay.introduce(message.client);
    else if (message.type === 'cancel') running.get(message.id)?.abort();
    else void answer(message);
  });

  async function answer({
    id,
    op: name,
    args,
    client,
    session,
    deferred,
  }: CallRequest): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    const onProgress = (progress: Progress) => channel.send({ type: 'progress', id, progress });
    running.set(id, controller);
    try {
      const { result, pictures } = await relay.call({
        name,
        args,
        client,
        session,
        deferred,
        signal,
        onProgress,
      });
      for (const png of pictures) channel.send({ type: 'picture', id }, png);
      channel.send({ type: 'resp', id, result });
    } catch (error) {
      channel.send({ type: 'resp', id, error: Failure.from(error).toJSON() });
    } finally {
      running.delete(id);
    }
  }

  void channel.closed.then(() => {
    leave?.();
    for (const controller of running.values()) controller.abort();
  });
}
