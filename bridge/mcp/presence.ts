import type { ServerResponse } from 'node:http';
import type { Relay } from '../relay';

const lingerMs = 60_000;

/**
 * Few HTTP clients say goodbye. So one is shown as connected while it has a request or a stream
 * open, and for a minute after.
 */
export class Presence implements Relay {
  readonly call: Relay['call'];
  readonly #relay: Relay;
  #client: string | null = null;
  #open = 0;
  #leave: (() => void) | null = null;
  #timer: NodeJS.Timeout | undefined;

  constructor(relay: Relay) {
    this.#relay = relay;
    this.call = (command) => relay.call(command);
  }

  introduce(client: string): () => void {
    this.#client = client;
    this.#show();
    return () => {
      this.#client = null;
      this.#hide();
    };
  }

  during(response: ServerResponse): void {
    this.#open++;
    clearTimeout(this.#timer);
    this.#show();
    response.once('close', () => {
      if (--this.#open === 0) this.#timer = setTimeout(() => this.#hide(), lingerMs).unref();
    });
  }

  #show(): void {
    if (this.#client !== null) this.#leave ??= this.#relay.introduce(this.#client);
  }

  #hide(): void {
    this.#leave?.();
    this.#leave = null;
  }
}
