import type { ServerResponse } from 'node:http';
import { finished } from 'node:stream';
import type { Relay } from '../relay';

const lingerMs = 60_000;

interface Entry {
  leave: () => void;
  openResponses: number;
  timer?: NodeJS.Timeout;
}

/**
 * Few HTTP clients say goodbye. So one is shown as connected while it has a request or a stream
 * open, and for a minute after.
 */
export class Presence {
  readonly #shown = new Map<string, Entry>();
  readonly #relay: Relay;

  constructor(relay: Relay) {
    this.#relay = relay;
  }

  /** `key` is whatever tells this client from the others. */
  showDuring(response: ServerResponse, key: string, name: string): void {
    const entry = this.#shown.get(key) ?? { leave: this.#relay.introduce(name), openResponses: 0 };
    this.#shown.set(key, entry);
    entry.openResponses++;
    clearTimeout(entry.timer);
    finished(response, () => {
      if (--entry.openResponses > 0) return;
      entry.timer = setTimeout(() => this.hide(key), lingerMs).unref();
    });
  }

  hide(key: string): void {
    this.#shown.get(key)?.leave();
    this.#shown.delete(key);
  }
}
