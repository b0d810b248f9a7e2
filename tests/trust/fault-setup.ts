import { join } from 'node:path';
import { chromium, type BrowserContext, type Page } from '@playwright/test';
import { seededRandom } from '../../shared/engine/random';
import { launchWith } from '../support/launch';
import { expect, watchFaults } from '../support/fixtures';
import { Sandbox } from '../support/sandbox';
import { prepareMischief } from './in-page';
import { EditChecker } from './edit-checker';
import { openProxy } from './proxy';

/** A bridge and a person's tab, with a proxy between them and a checker of the work. */
export class FaultSetup {
  sandbox: Sandbox;
  bridge: Awaited<ReturnType<Sandbox['mcp']>>;
  proxy: Awaited<ReturnType<typeof openProxy>>;
  context: BrowserContext;
  page: Page;
  readonly pageFaults: string[] = [];
  readonly checker = new EditChecker(() => this.bridge, seededRandom(1));

  async open(): Promise<void> {
    this.sandbox = await Sandbox.create();
    this.proxy = await openProxy(this.sandbox.port);
    // Only a lasting profile has its OPFS on disk.
    this.context = await chromium.launchPersistentContext(join(this.sandbox.dir, 'profile'), {
      ...launchWith(),
    });
    await watchFaults(this.context, this.pageFaults);
    await this.context.addInitScript(prepareMischief);
    this.page = await this.context.newPage();
    await this.startBridge();
    await this.reload();
    await this.checker.open();
  }

  async startBridge(): Promise<void> {
    this.bridge = await this.sandbox.mcp(['--tab', 'none']);
    await expect.poll(this.bridge.log).toContain('hosting at');
  }

  /** Does what disconnects the tab, and waits until a tab is active again. */
  async reconnecting(action: () => Promise<unknown>): Promise<void> {
    const activations = () => this.sandbox.log.split('is active').length;
    const before = activations();
    await action();
    await expect.poll(activations, { intervals: [20] }).toBeGreaterThan(before);
  }

  /** After this, all that the app knows it has read from the disk. */
  reload(): Promise<void> {
    return this.reconnecting(() => this.page.goto(`${this.sandbox.url}/?mcp=${this.proxy.url}`));
  }

  async close(): Promise<void> {
    await this.context?.close();
    await this.proxy?.close();
    await this.sandbox?.close();
  }
}
