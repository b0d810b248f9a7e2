import type { WebSocket } from 'ws';
import type { z } from 'zod';
import { decodeFrame, encodeFrame } from '../shared/contract/protocol';
import { log } from './log';

const pingEveryMs = 15_000;
const protocolError = 1002;

/** A WebSocket that carries the protocol's messages, and ends when its peer falls silent. */
export class Channel<In, Out extends object> {
  readonly closed: Promise<void>;
  readonly #socket: WebSocket;

  constructor(
    socket: WebSocket,
    schema: z.ZodType<In>,
    receive: (message: In, bytes: Uint8Array) => void,
  ) {
    this.#socket = socket;
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()));
    socket.on('error', (error) => log.debug(`socket: ${error.message}`));
    socket.on('message', (data: Buffer<ArrayBuffer>, binary) => {
      try {
        const { message, bytes } = decodeFrame(schema, binary ? data : data.toString());
        receive(message, bytes);
      } catch (error) {
        log.debug(`socket: ${String(error)}`);
        this.close(protocolError, 'That is no message of the Famulus protocol.');
      }
    });
    this.#keepAlive();
  }

  get isOpen(): boolean {
    return this.#socket.readyState === this.#socket.OPEN;
  }

  send(message: Out, bytes?: Uint8Array): void {
    if (this.isOpen) this.#socket.send(encodeFrame(message, bytes));
  }

  close(code?: number, reason?: string): void {
    this.#socket.close(code, reason);
  }

  /** Ends the socket without waiting for the peer. */
  terminate(): void {
    this.#socket.terminate();
  }

  /** A browser answers pings by itself, so a hidden or busy tab passes. */
  #keepAlive(): void {
    let answered = true;
    this.#socket.on('pong', () => (answered = true));
    const timer = setInterval(() => {
      if (answered) this.#socket.ping();
      else this.#socket.terminate();
      answered = false;
    }, pingEveryMs).unref();
    void this.closed.then(() => clearInterval(timer));
  }
}
