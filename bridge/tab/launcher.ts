import { until } from '../../shared/contract/cell';
import { Failure } from '../../shared/contract/errors';
import { findDesktop } from '../chrome/desktop';
import { launchHeadless, type HeadlessChrome } from '../chrome/headless';
import { openInBrowser } from '../chrome/open';
import { log } from '../log';
import { appOrigin, appUrl, headlessProfile, type Options } from '../options';
import type { TabRegistry } from './registry';
import type { Tab } from './tab';

/** A tab that reloads, or whose bridge was replaced, is back within this time. */
const returnMs = 3_000;
const arrivalMs = 30_000;
/** The Chrome of a bridge that has just died may hold the profile for a moment longer. */
const launchAttempts = 3;

/** Finds a tab for a call when none is active, in the way that `--tab` says. */
export class TabLauncher {
  readonly #tabs: TabRegistry;
  readonly #options: Options;
  readonly #mode: Exclude<Options['tab'], 'auto'>;
  readonly #closing = new AbortController();
  #chrome: HeadlessChrome | null = null;
  #search: Promise<void> | null = null;
  #expectedUntil = 0;

  constructor(tabs: TabRegistry, options: Options) {
    this.#tabs = tabs;
    this.#options = options;
    this.#mode = options.tab === 'auto' ? (findDesktop() ? 'open' : 'headless') : options.tab;
    // A tab that is already open finds a new bridge by itself.
    if (this.#mode !== 'headless') this.expectTab();

    let active: Tab | null = null;
    tabs.state.subscribe(({ status }) => {
      if (status === 'changing' || tabs.activeTab === active) return;
      if (active?.kind === 'visible' && !tabs.activeTab) this.expectTab();
      if (active?.kind === 'headless' || tabs.activeTab?.kind === 'visible')
        void this.#chrome?.close();
      active = tabs.activeTab;
    });
  }

  /** A person's tab is likely on its way, so a call waits a little before it starts another. */
  expectTab(withinMs = returnMs): void {
    this.#expectedUntil = Date.now() + withinMs;
  }

  async requireTab(signal: AbortSignal): Promise<Tab> {
    for (;;) {
      const tab = await this.#tabs.settled(signal);
      if (tab) return tab;
      // Calls share one search, and it goes on when one of them is cancelled.
      const search = (this.#search ??= this.#find().finally(() => (this.#search = null)));
      await new Promise((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason as Error));
        search.then(resolve, reject);
      });
    }
  }

  async close(): Promise<void> {
    this.#closing.abort(
      new Failure('webapp_disconnected', 'The Famulus that hosts is exiting.', 'Call again.'),
    );
    await this.#chrome?.close();
  }

  async #find(): Promise<void> {
    if (await this.#arrives(this.#expectedUntil - Date.now())) return;
    this.#closing.signal.throwIfAborted();
    // An outdated tab is the person's workspace all the same, so no second one is started.
    if (this.#tabs.refusal) throw this.#tabs.refusal;
    if (this.#mode === 'headless') return this.#startHeadless();
    if (this.#mode === 'none') throw this.#noTab('No Famulus tab is connected.');
    const failed = openInBrowser(appUrl(this.#options));
    const outcome = await Promise.race([this.#arrives(arrivalMs), failed]);
    if (outcome === false) throw this.#noTab('The browser opened no Famulus tab.');
    if (outcome !== true) throw this.#noTab(`The browser could not be opened: ${outcome}`);
  }

  async #startHeadless(): Promise<void> {
    const profile = headlessProfile(this.#options);
    const url = appUrl(this.#options);
    url.searchParams.set('tab', 'headless');
    for (let attempt = 1; ; attempt++) {
      await this.#chrome?.close();
      this.#closing.signal.throwIfAborted();
      const chrome = (this.#chrome = launchHeadless(url, profile, this.#options.debug));
      const outcome = await Promise.race([this.#arrives(arrivalMs), chrome.exited]);
      if (outcome === true) return;
      await chrome.close();
      if (outcome === false) throw this.#noTab('The headless tab did not connect in time.');
      log.debug(outcome);
      if (attempt === launchAttempts) throw this.#noTab(`No headless tab could start: ${outcome}`);
      if (await this.#arrives(attempt * 500)) return;
    }
  }

  #arrives(withinMs: number): Promise<boolean> {
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), Math.max(withinMs, 0)).unref();
    return until(this.#tabs.state, ({ status }) => status !== 'free', late.signal)
      .then(
        () => true,
        () => false,
      )
      .finally(() => clearTimeout(timer));
  }

  #noTab(message: string): Failure {
    const other = this.#mode === 'headless' ? 'run `famulus doctor`' : 'use --tab headless';
    const hint = `Open ${appOrigin(this.#options.port)} in Chrome and call again, or ${other}.`;
    return this.#tabs.refusal ?? new Failure('no_webapp', message, hint);
  }
}
