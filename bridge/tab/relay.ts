import type { WebSocket } from 'ws';
import { Cell, until } from '../../shared/contract/cell';
import { Failure } from '../../shared/contract/errors';
import { contract, unknownCommand, type TabStatus } from '../../shared/contract/protocol';
import { grantAccess } from '../files/access';
import { resolvePaths } from '../files/paths';
import { renderFolder } from '../files/renders';
import { log } from '../log';
import {
  appOrigin,
  headlessProfile,
  isExposed,
  mcpSettings,
  urlHost,
  type Options,
} from '../options';
import { OpenProjects, type Opening } from '../projects/open-projects';
import { withDeadline, type Command, type Relay, type Reply } from '../relay';
import { handOver } from './handover';
import { TabRegistry } from './registry';
import { Tab } from './tab';
import { TabLauncher } from './launcher';

const maxNameLength = 64;

/** The relay of the Famulus that hosts: every client's call ends here, and goes to the active tab. */
export class TabRelay implements Relay {
  readonly tabs = new TabRegistry({
    welcome: (tab) => this.#welcome(tab),
    handOver: (headless, person) => handOver(headless, person, headlessProfile(this.#options)),
  });
  readonly projects = new OpenProjects();
  readonly launcher: TabLauncher;
  readonly #options: Options;
  readonly #clients = new Set<{ name: string }>();
  readonly #status = new Cell<TabStatus | null>(null);
  #seenVersion = -1;

  constructor(options: Options) {
    this.#options = options;
    this.launcher = new TabLauncher(this.tabs, options);
    this.tabs.state.subscribe(() => {
      this.#followStatus();
      this.#announceClients();
      this.#handOutProjects();
    });
  }

  /** Takes a socket that has passed the guard. */
  accept(socket: WebSocket): void {
    const tab = new Tab(socket, {
      onHello: (from, hello) => this.tabs.register(from, hello),
      audioUrl: (name) => `${this.#audioOrigin()}/api/audio/${name}`,
      projectFolder: (path) => this.projects.require(path),
      buildPlugin: async (request) =>
        (await import('../plugins/for-tab')).buildForTab(this.#options, request),
      // Soon enough for the call that waits to be told, but not for a moment of heavy work.
      stallMs: Math.min(Math.max(this.#options.callMs / 2, 2_000), 20_000),
    });
    tab.status.subscribe(() => this.#followStatus());
  }

  async call(command: Command): Promise<Reply> {
    const { name } = command;
    const client = tidyName(command.client);
    const started = performance.now();
    try {
      const { callMs } = this.#options;
      const late = () => timedOut(name, callMs);
      return await withDeadline(command.signal, callMs, late, (signal) =>
        this.#forward({ ...command, client, signal }),
      );
    } catch (error) {
      throw Failure.from(error);
    } finally {
      log.debug(`${client}: ${name} took ${Math.round(performance.now() - started)} ms`);
    }
  }

  introduce(client: string): () => void {
    const entry = { name: tidyName(client) };
    this.#clients.add(entry);
    this.#announceClients();
    return () => {
      this.#clients.delete(entry);
      this.#announceClients();
    };
  }

  /** Resolves once the active tab's state passes the test. */
  async waitFor(test: (status: TabStatus) => boolean, signal: AbortSignal): Promise<void> {
    await this.launcher.requireTab(signal);
    await this.projects.inStep(signal);
    await until(this.#status, (status) => status !== null && test(status), signal);
  }

  async #forward({ deferred, ...command }: Command): Promise<Reply> {
    const tool = contract.get(command.name);
    if (!tool) throw unknownCommand(command.name);
    const { args, paths } = resolvePaths(tool, command.args);
    const allowed = paths.length > 0 ? await this.#allowedFolders() : null;
    const access = await grantAccess(paths, allowed);
    // Arguments that the tab is going to refuse must neither open nor close a folder.
    const project = tool.project && (tool.input.safeParse(args ?? {}).data as Opening | undefined);
    if (project && tool.project === 'opens' && deferred) {
      await this.projects.open(project, allowed);
      return { result: {}, pictures: [] };
    }

    await this.launcher.requireTab(command.signal);
    await this.projects.inStep(command.signal);
    const call = async (args: unknown) =>
      (await this.launcher.requireTab(command.signal)).call({ ...command, args }, access);
    if (!project) return call(args);
    return tool.project === 'opens'
      ? this.projects.openWith(project, allowed, call)
      : this.projects.closeWith(project, call);
  }

  #handOutProjects(): void {
    const tab = this.tabs.activeTab;
    this.projects.setTab(
      tab &&
        (async (name, args) => {
          const { signal } = new AbortController();
          return tab.call({ name, args, client: 'famulus', signal }, await grantAccess([], null));
        }),
    );
  }

  #welcome(tab: Tab): void {
    const { autoRender } = this.#options;
    const settings = mcpSettings(this.#options);
    tab.channel.send({ type: 'ready', autoRender, settings, seenVersion: this.#seenVersion });
  }

  #followStatus(): void {
    const status = this.tabs.activeTab?.status.get() ?? null;
    if (status) this.#seenVersion = Math.max(this.#seenVersion, status.version);
    this.#status.set(status);
  }

  #announceClients(): void {
    const names = [...this.#clients].map(({ name }) => name);
    this.tabs.activeTab?.channel.send({ type: 'clients', names });
  }

  /** Under `--public` the bridge cannot know by which name it is reached. */
  #audioOrigin(): string {
    const { host, port } = this.#options;
    if (this.#options.public) return '';
    return host && isExposed(this.#options) ? `http://${urlHost(host)}:${port}` : appOrigin(port);
  }

  async #allowedFolders(): Promise<string[] | null> {
    const { files } = this.#options;
    return files.length > 0 || isExposed(this.#options) ? [...files, await renderFolder()] : null;
  }
}

/** A client chooses its own name, which goes into logs and the history. Joiners are part of words. */
const tidyName = (name: string) =>
  Array.from(name.replace(/(?![\u200c\u200d])\p{C}/gu, '').trim())
    .slice(0, maxNameLength)
    .join('') || 'assistant';

const timedOut = (name: string, ms: number) =>
  new Failure(
    'timeout',
    `${name} did not answer within the limit of ${ms / 1000} s, and was cancelled.`,
    'Ask for less work in one call, or raise --request-timeout.',
  );
