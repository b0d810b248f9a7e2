import { test as base, expect, type BrowserContext, type Page } from '@playwright/test';
import type { Assistant } from './assistant';
import { launchWith } from './launch';
import { Sandbox } from './sandbox';

export { expect };
export { untilConnected } from './sandbox';

/** An MCP client, with the sandbox in which its bridge runs. */
type Client = Assistant & { sandbox: Sandbox };

interface TestFixtures {
  /** On `famulus mcp --tab headless`. The tests of one file share it, and so its workspace. */
  assistant: Client;
  /** The person's tab on a fresh workspace, beside an MCP client. `page` is the test's own. */
  studio: Client & { page: Page };
  /** A port and a folder of this test's own, on which to start whatever it needs. */
  sandbox: Sandbox;
  /** Uncaught errors and CSP violations of the test's pages. Any that remain fail the test. */
  pageFaults: string[];
}

interface WorkerFixtures {
  shared: { file?: string; client?: Client };
}

/** Adds the uncaught errors and CSP violations of a context's pages to `faults`. */
export async function watchFaults(context: BrowserContext, faults: string[]): Promise<void> {
  context.on('weberror', (fault) => faults.push(fault.error().stack ?? fault.error().message));
  // A violation whose error the page catches does not reach the console by itself.
  await context.addInitScript(() => {
    addEventListener('securitypolicyviolation', ({ violatedDirective, sourceFile }) => {
      console.error(`Content Security Policy: ${sourceFile} broke ${violatedDirective}`);
    });
  });
  context.on('console', (message) => {
    const text = message.text();
    if (message.type() === 'error' && /Content.Security.Policy/i.test(text)) faults.push(text);
  });
}

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from its first parameter. */
export const test = base.extend<TestFixtures, WorkerFixtures>({
  launchOptions: [({}, use) => use(launchWith()), { scope: 'worker' }],

  pageFaults: async ({}, use) => {
    const faults: string[] = [];
    await use(faults);
    expect(faults).toEqual([]);
  },

  context: async ({ context, pageFaults }, use) => {
    await watchFaults(context, pageFaults);
    await use(context);
  },

  sandbox: async ({}, use) => {
    const sandbox = await Sandbox.create();
    await use(sandbox);
    await sandbox.close();
    sandbox.checkHeadlessTab();
  },

  studio: async ({ sandbox, page }, use) => {
    const client = await sandbox.mcp(['--tab', 'none']);
    await expect.poll(() => sandbox.log).toContain('hosting at');
    await sandbox.open(page);
    await use({ ...client, sandbox, page });
  },

  shared: [
    async ({}, use) => {
      const shared: WorkerFixtures['shared'] = {};
      await use(shared);
      await shared.client?.sandbox.close();
    },
    { scope: 'worker' },
  ],

  assistant: async ({ shared }, use, { file }) => {
    if (shared.file !== file) {
      await shared.client?.sandbox.close();
      const sandbox = await Sandbox.create();
      Object.assign(shared, { file, client: { ...(await sandbox.mcp()), sandbox } });
      await expect.poll(() => sandbox.log).toContain('hosting at');
    }
    await use(shared.client!);
    shared.client!.sandbox.checkHeadlessTab();
  },
});
