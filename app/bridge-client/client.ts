import { Cell, type Watched } from '../../shared/contract/cell';
import type { TabStatus } from '../../shared/contract/protocol';
import type { RenderFolder, RunUnchecked } from '../services/call';
import type { Store } from '../workspace/store';
import { findBridgeAddress, askForBridge, rememberBridge, readTabKind } from './address';
import type { BridgeAddress, LocalBridge } from './address';
import type { Announcement, Connection } from './connection';
import { diagnoseConnection } from './diagnose';
import { statusDetails, type BridgeState, type BridgeStatus } from './state';

const retryMs = 1_000;

/** What the client serves while this tab has the workspace. */
export interface ServedWorkspace {
  run: RunUnchecked;
  store: Store;
  /** Whether no job runs and no verdict is due. */
  isSettled: () => boolean;
  notify: (text: string) => void;
}

/** The tab's end of the bridge. */
export class BridgeClient implements Watched<BridgeState> {
  readonly #state: Cell<BridgeState>;
  #address: BridgeAddress | null;
  #restart: (() => void) | undefined;
  #activeConnection: Connection | null = null;
  #allowed: boolean | undefined;

  constructor(page: URL) {
    this.#address = findBridgeAddress(page);
    this.#state = new Cell<BridgeState>({
      ...initialFields('connecting'),
      kind: readTabKind(page),
      named: namedBridge(this.#address),
      autoRender: true,
      settings: null,
    });
  }

  get(): BridgeState {
    return this.#state.get();
  }

  subscribe(listener: (state: BridgeState) => void): () => void {
    return this.#state.subscribe(listener);
  }

  /** Null while this tab is not the bridge's active tab. */
  readonly renderFolder = (): RenderFolder | null => this.#activeConnection;

  /** Connects, and keeps connecting, until the signal aborts. */
  serve(served: ServedWorkspace, lifetime: AbortSignal): void {
    let attempt: AbortController | undefined;
    this.#restart = () => {
      attempt?.abort();
      attempt = new AbortController();
      void this.#follow(served, AbortSignal.any([lifetime, attempt.signal]));
    };
    lifetime.addEventListener('abort', () => this.#update(initialFields('displaced')));
    this.#restart();
  }

  /** Turns to a bridge on this computer, now and at later visits; with null, away from it. */
  choose(bridge: LocalBridge | null): void {
    const page = rememberBridge(new URL(location.href), bridge);
    history.replaceState(null, '', page);
    this.#address = findBridgeAddress(page);
    this.#update({ named: namedBridge(this.#address), settings: null });
    this.#restart?.();
  }

  async #follow(served: ServedWorkspace, signal: AbortSignal): Promise<void> {
    const show: Show = (status, more) => {
      if (!signal.aborted) this.#update({ ...initialFields(status), ...more });
    };
    const address = this.#address;
    if (!address) show('standalone', { detail: '?mcp= must be a ws:// or wss:// address.' });
    else if (isMixedContent(address)) show('blocked');
    else if (address.needsConsent && !(await this.#askConsent(address, show))) show('standalone');
    else await this.#keepConnecting(address, served, show, signal);
  }

  /** The answer holds until the page is reloaded. */
  async #askConsent({ socket }: BridgeAddress, show: Show): Promise<boolean> {
    return (this.#allowed ??= await new Promise<boolean>((answer) => {
      show('asking', { consent: { address: socket.host, answer } });
    }));
  }

  async #keepConnecting(
    address: BridgeAddress,
    served: ServedWorkspace,
    show: Show,
    signal: AbortSignal,
  ) {
    show('connecting');
    let waits = false;
    for (;;) {
      const bridge = address.hello ? await askForBridge(address.hello) : 'there';
      const problem = address.hello || waits ? null : await diagnoseConnection(address.socket);
      if (signal.aborted) return;
      if (bridge === 'absent' || bridge === 'locked') {
        show(bridge === 'absent' ? 'standalone' : 'locked');
        return;
      }

      let ending: Ending = 'neverActive';
      if (bridge === 'there') ending = await this.#connect(address.socket, served, waits, signal);
      // The bridge starts a headless tab when it needs one, so an old one never returns.
      if (this.get().kind === 'headless') return;
      waits = ending === 'replaced' || (waits && ending === 'neverActive');
      if (ending === 'replaced' || ending === 'reclaimed') continue;

      show(
        ending === 'mismatch' ? 'mismatch' : 'offline',
        ending === 'neverActive' ? problem : null,
      );
      // Chrome slows a hidden tab's chained timers to one a minute; this one follows an event.
      await new Promise((resolve) => setTimeout(resolve, retryMs));
    }
  }

  /** One socket's life. A tab that `waits` keeps it open until the bridge has no active tab. */
  async #connect(
    url: URL,
    served: ServedWorkspace,
    waits: boolean,
    signal: AbortSignal,
  ): Promise<Ending> {
    // These need the whole contract, which the editor does not wait for.
    const [{ Connection }, { closeCodes, contractVersion }] = await Promise.all([
      import('./connection'),
      import('../../shared/contract/protocol'),
    ]);
    if (signal.aborted) return 'neverActive';

    let ending: Ending = 'neverActive';
    let stopReporting: (() => void) | undefined;
    const onAnnouncement = (announcement: Announcement) => {
      if (announcement.type === 'clients') {
        this.#update({ clients: announcement.names });
        return;
      }
      if (announcement.type === 'notice') {
        served.notify(announcement.text);
        return;
      }
      const { autoRender, settings, seenVersion } = announcement;
      this.#activeConnection = connection;
      ending = 'lost';
      this.#update({ ...initialFields('connected'), autoRender, settings });
      served.store.raiseVersionPast(seenVersion);
      stopReporting = reportStatus(connection, served);
    };

    const connection = new Connection(url, served.run, onAnnouncement);
    const close = () => connection.close();
    const reclaim = () => {
      ending = 'reclaimed';
      close();
    };
    signal.addEventListener('abort', close);
    void connection.opened.then(() => {
      connection.send({ type: 'hello', contract: contractVersion, kind: this.get().kind, waits });
      if (waits) this.#update({ ...initialFields('displaced'), reclaim });
    });

    const { code } = await connection.closed;
    signal.removeEventListener('abort', close);
    stopReporting?.();
    if (this.#activeConnection === connection) this.#activeConnection = null;
    if (code === closeCodes.mismatch) return 'mismatch';
    return code === closeCodes.replaced ? 'replaced' : ending;
  }

  /** A retry that ends as the last one did is no change. */
  #update(fields: Partial<BridgeState>): void {
    const state = this.get();
    const isSame = JSON.stringify({ ...state, ...fields }) === JSON.stringify(state);
    if (!isSame || fields.consent || fields.reclaim) this.#state.set({ ...state, ...fields });
  }
}

type Show = (status: BridgeStatus, more?: Partial<BridgeState> | null) => void;

/** How a connection ended. It is `lost` if this was the active tab. */
type Ending = 'lost' | 'neverActive' | 'replaced' | 'reclaimed' | 'mismatch';

/** The browser throws on such a socket. */
const isMixedContent = ({ socket, needsConsent }: BridgeAddress) =>
  needsConsent && location.protocol === 'https:' && socket.protocol === 'ws:';

const namedBridge = (address: BridgeAddress | null) =>
  address && !address.hello ? address.socket : null;

/** The fields that each status starts from. */
const initialFields = (status: BridgeStatus) => ({
  status,
  detail: statusDetails[status],
  clients: [],
  consent: null,
  reclaim: null,
});

/** Tells the bridge of each change that a long poll could wait for, until the result is called. */
function reportStatus(connection: Connection, { store, isSettled }: ServedWorkspace): () => void {
  let last: TabStatus | undefined;
  const send = () => {
    const status = { version: store.get().version, settled: isSettled() };
    if (status.version === last?.version && status.settled === last.settled) return;
    last = status;
    connection.send({ type: 'pulse', pulse: status });
  };
  // One change may set off another in the same tick, as an edit makes a verdict due.
  const unsubscribe = store.subscribe(() => queueMicrotask(send));
  send();
  return unsubscribe;
}
