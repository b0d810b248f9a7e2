import { Failure } from '../../shared/contract/errors';
import { contractVersion } from '../../shared/contract/protocol';
import { startHost, type Host } from '../host';
import { log } from '../log';
import { appOrigin, describeRemoteAccess, isExposed, type Options } from '../options';
import type { Command, Relay, Reply } from '../relay';
import { localUrl, otherVersion, portTaken, identifyServer, wantsToken } from './identify';
import { RemoteRelay } from './remote';

/** A host that has just won the port, or is busy, may need longer than the first question gave it. */
const identifyTimeoutsMs = [800, 2_000, 4_000];

/**
 * Joins the Famulus on the port, or hosts one, and does so again when its host exits. While neither
 * is possible each call tries anew, and fails with the cause.
 */
export class JoinOrHostRelay implements Relay {
  readonly #options: Options;
  /** With it, this one never hosts. */
  readonly #url: URL | null;
  /** The call of `--project`, which each host gets. */
  readonly #opening: Command | null;
  /** Why that failed, until the client has been told. */
  #openingFailure: Failure | null = null;
  #relay: Promise<Relay> | null = null;
  #host: Host | null = null;
  #client: string | null = null;
  #hadHost = false;
  #closed = false;

  constructor(options: Options, url: URL | null, opening: Command | null) {
    this.#options = options;
    this.#url = url;
    this.#opening = opening;
  }

  /** Resolves once this one has joined or hosts. */
  connect(): Promise<Relay> {
    return (this.#relay ??= this.#joinOrHost().then(
      async (relay) => {
        if (this.#client !== null) relay.introduce(this.#client);
        await this.#openProject(relay);
        return relay;
      },
      (error: unknown) => {
        this.#relay = null;
        throw Failure.from(error);
      },
    ));
  }

  async call(command: Command): Promise<Reply> {
    const relay = await this.connect();
    const failure = this.#openingFailure;
    this.#openingFailure = null;
    if (failure) throw failure;
    return relay.call(command);
  }

  /** This relay has one client, and ends with it. */
  introduce(client: string): () => void {
    const introduce = (relay?: Relay) => {
      this.#client = client;
      relay?.introduce(client);
    };
    if (this.#relay) this.#relay.then(introduce, () => introduce());
    else introduce();
    return () => void this.close();
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#host?.close();
  }

  async #openProject(relay: Relay): Promise<void> {
    try {
      if (this.#opening) await relay.call(this.#opening);
    } catch (error) {
      const { code, message, hint } = Failure.from(error);
      log.info(`${message} ${hint}`);
      const told = `--project could not be opened, and this call was not made. ${message}`;
      this.#openingFailure = new Failure(code, told, `${hint} Later calls go on without it.`);
    }
  }

  async #joinOrHost(): Promise<Relay> {
    const { port, token } = this.#options;
    const base = this.#url ?? localUrl(port);
    for (const ms of identifyTimeoutsMs) {
      const server = await identifyServer(base, token, ms);
      if (server.found === 'locked') throw wantsToken(base, token);
      if (server.found === 'famulus' && server.contract !== contractVersion) {
        throw otherVersion(base, server.version);
      }
      const relay =
        server.found === 'famulus'
          ? await this.#join(base)
          : !this.#url && (await this.#hostHere());
      if (relay) return relay;
    }
    if (!this.#url) throw portTaken(port);
    const hint = 'Start one there with `famulus serve`, or correct --url.';
    throw new Failure('no_webapp', `No Famulus answers at ${base.href}.`, hint);
  }

  async #join(base: URL): Promise<Relay | null> {
    const remote = await RemoteRelay.connect(base, this.#options.token).catch(() => null);
    if (!remote) return null;
    log.info(`joined the Famulus at ${base.origin}`);
    this.#hadHost = true;
    void remote.channel.closed.then(() => {
      this.#relay = null;
      // The tab returns only when somebody listens, so this cannot wait for the next call.
      if (!this.#closed) this.connect().catch((error: unknown) => log.info(String(error)));
    });
    return remote;
  }

  async #hostHere(): Promise<Relay | null> {
    this.#host = await startHost(this.#options);
    if (!this.#host) return null;
    log.info(`hosting at ${appOrigin(this.#options.port)}`);
    if (isExposed(this.#options)) log.info(describeRemoteAccess(this.#options));
    if (this.#hadHost) this.#host.relay.launcher.expectTab();
    return this.#host.relay;
  }
}
