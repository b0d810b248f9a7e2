import type { WebSocket } from 'ws';
import { Failure } from '../../shared/contract/errors';
import {
  fromGuest,
  type CallEvent,
  type CallRequest,
  type FromGuest,
  type Progress,
} from '../../shared/contract/protocol';
import { Channel } from '../channel';
import type { Relay } from '../relay';

/** The host's side of a join: a guest is one more client of the relay. */
export function serveGuest(socket: WebSocket, relay: Relay): void {
  const running = new Map<number, AbortController>();
  let leave: (() => void) | undefined;

  const channel = new Channel<FromGuest, CallEvent>(socket, fromGuest, (message) => {
    if (message.type === 'introduce') leave ??= relay.introduce(message.client);
    else if (message.type === 'cancel') running.get(message.id)?.abort();
    else void answer(message);
  });

  async function answer({ id, op: name, args, client }: CallRequest): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    const onProgress = (progress: Progress) => channel.send({ type: 'progress', id, progress });
    running.set(id, controller);
    try {
      const { result, pictures } = await relay.call({ name, args, client, signal, onProgress });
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
