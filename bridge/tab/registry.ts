import { Cell, until } from '../../shared/contract/cell';
import { Failure } from '../../shared/contract/errors';
import { closeCodes, contractVersion } from '../../shared/contract/protocol';
import { log } from '../log';
import type { Hello, Tab } from './tab';

/** Whether there is an active tab. */
export type RegistryState =
  | { status: 'taken'; tab: Tab }
  /** Work is on its way from the headless tab to the person's, and calls wait. */
  | { status: 'changing' }
  | { status: 'free' };

interface RegistryHooks {
  welcome(tab: Tab): void;
  /** Never rejects. */
  handOver(headless: Tab, person: Tab): Promise<void>;
}

/** A tab that is turned away tries again well within this time, for as long as it is open. */
const refusalMs = 10_000;

const hasLeft = (tab: Tab) => !tab.channel.isOpen;

/** The one tab that answers calls, and the rules by which another takes its place. */
export class TabRegistry {
  readonly state = new Cell<RegistryState>({ status: 'free' });
  /** Tabs that gave way and want to be active again, the latest last. They wait on an open socket. */
  #waiting: Tab[] = [];
  /** Arrivals and departures are handled one at a time, since a hand-over takes a while. */
  #queue = Promise.resolve();
  #refused: { failure: Failure; at: number } | null = null;
  readonly #hooks: RegistryHooks;

  constructor(hooks: RegistryHooks) {
    this.#hooks = hooks;
  }

  get activeTab(): Tab | null {
    const state = this.state.get();
    return state.status === 'taken' ? state.tab : null;
  }

  /** Why a tab has lately been turned away, if one has. */
  get refusal(): Failure | null {
    return this.#refused && Date.now() - this.#refused.at < refusalMs
      ? this.#refused.failure
      : null;
  }

  register(tab: Tab, hello: Hello): void {
    if (hello.contract !== contractVersion) {
      this.#refuse(tab, hello.contract);
      return;
    }
    this.#enqueue(() => this.#admit(tab, hello.waits));
    void tab.channel.closed.then(() => this.#enqueue(() => this.#leave(tab)));
  }

  /** Waits for a hand-over to end, and gives the active tab, if any. */
  async settled(signal: AbortSignal): Promise<Tab | null> {
    await until(this.state, ({ status }) => status !== 'changing', signal);
    return this.activeTab;
  }

  #enqueue(step: () => Promise<void> | void): void {
    this.#queue = this.#queue.then(step).catch((error: unknown) => log.info(String(error)));
  }

  async #admit(tab: Tab, waits: boolean): Promise<void> {
    if (hasLeft(tab)) return;
    const active = this.activeTab;
    if (active && tab.kind === 'headless') {
      tab.dismiss(closeCodes.replaced);
      return;
    }
    if (active?.kind === 'visible' && waits) return void this.#waiting.push(tab);

    this.#refused = null;
    this.#hooks.welcome(tab);
    if (active?.kind === 'headless') {
      this.state.set({ status: 'changing' });
      await this.#hooks.handOver(active, tab);
      // A tab that left meanwhile, as in a reload, may lack the work. The next one will fetch it.
      if (hasLeft(tab)) {
        this.state.set({ status: 'taken', tab: active });
        return;
      }
    }
    active?.dismiss(closeCodes.replaced, 'A newer tab took over.');
    this.state.set({ status: 'taken', tab });
    log.debug(`a ${tab.kind} tab is active`);
  }

  async #leave(tab: Tab): Promise<void> {
    this.#waiting = this.#waiting.filter((waiting) => !hasLeft(waiting));
    if (this.activeTab !== tab) return;
    log.debug(`the ${tab.kind} tab has left`);
    const next = this.#waiting.pop();
    this.state.set({ status: next ? 'changing' : 'free' });
    if (next) await this.#admit(next, false);
  }

  #refuse(tab: Tab, theirs: string): void {
    tab.dismiss(closeCodes.mismatch, contractVersion);
    const failure = new Failure(
      'contract_mismatch',
      `The tab runs another version of Famulus (contract ${theirs}; the bridge has ${contractVersion}).`,
      'Reload the tab to update it. If that does not help, update and restart the bridge.',
    );
    if (!this.refusal) log.info(failure.message);
    this.#refused = { failure, at: Date.now() };
  }
}
