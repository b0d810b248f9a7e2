import { createHash } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { join } from 'node:path';
import type { BrowserContext } from '@playwright/test';
import { emptyWorkspace, person, versionKey } from '../../app/workspace/state';
import { expect, test } from '../support/fixtures';
import { Sandbox } from '../support/sandbox';
import { button, rail } from '../support/studio';
import { patches } from './patches';
import { row } from './row';

const sha1Of = (text: string) => createHash('sha1').update(text).digest('hex');
const codeOf = (n: number) => `process = ${n};`;

/** The stored files of two patches that share `count` versions. */
function storedWorkspace(count: number): string[][] {
  const changes = Array.from({ length: count }, (_, n) => {
    const session = { filename: n % 2 ? 'odd.dsp' : 'even.dsp', sha1: sha1Of(codeOf(n)) };
    const version = {
      ...session,
      number: 1 + (n >> 1),
      parent: n >> 1 || null,
      label: '',
      author: person,
      createdAt: n + 1,
      compiles: true,
    };
    return ['versions', versionKey(version), version];
  });
  const snapshot = JSON.stringify({ format: 2, version: 1, head: emptyWorkspace.head, changes });
  return [
    ['log', '0000000001.snapshot', `${sha1Of(snapshot)}\n${snapshot}`],
    ...changes.map((_, n) => ['texts', sha1Of(codeOf(n)), codeOf(n)]),
  ].flatMap(([folder, name, text]) => [name, `${name}.copy`].map((file) => [folder, file, text]));
}

/** The studio on such a workspace, with a bridge of its own, and a timed turn for each row. */
async function studioWith(profile: BrowserContext, sandbox: Sandbox, count: number) {
  sandbox.debug = false;
  const { call } = await sandbox.mcp(['--tab', 'none', '--no-auto-render']);
  await expect.poll(() => sandbox.log).toContain('hosting at');
  const { url } = sandbox;
  const page = await profile.newPage();
  await page.goto(`${url}/api/hello`);
  await page.evaluate(async (files) => {
    const origin = await navigator.storage.getDirectory();
    const root = await origin.getDirectoryHandle('famulus', { create: true });
    for (const [folder, name, text] of files) {
      const parent = await root.getDirectoryHandle(folder!, { create: true });
      const file = await (await parent.getFileHandle(name!, { create: true })).createWritable();
      await file.write(text!);
      await file.close();
    }
  }, storedWorkspace(count));
  await sandbox.open(page);
  return {
    open: (round: number) =>
      button(rail(page), round % 2 ? 'odd.dsp' : 'even.dsp').evaluate(async (file: HTMLElement) => {
        const started = performance.now();
        file.click();
        do await new Promise(requestAnimationFrame);
        while (file.ariaCurrent !== 'true');
        return performance.now() - started;
      }),
    submit: (round: number) =>
      call('submit', { filename: 'odd.dsp', code: patches.sine.code(round) }),
    async start() {
      await sandbox.open(page);
      await call('get_run_ui');
    },
  };
}

test('5,000 versions against 500', async ({ sandbox, playwright, launchOptions }) => {
  const other = await Sandbox.create();
  // Only a lasting profile has its OPFS on disk.
  const profiles = await Promise.all(
    [other, sandbox].map(({ dir }) =>
      playwright.chromium.launchPersistentContext(join(dir, 'profile'), launchOptions),
    ),
  );
  try {
    const [few, many] = [
      await studioWith(profiles[0], other, 500),
      await studioWith(profiles[1], sandbox, 5_000),
    ];
    const rows = {
      open: 'Open a patch from the rail',
      submit: 'Submit a sine',
      start: 'Start up to a compiled patch',
    };
    for (const [turn, name] of Object.entries(rows)) {
      await row(`${name}, with 5,000 versions`, {
        baseline: few[turn],
        ours: many[turn],
        against: 'the same with 500',
        // A turn leaves work behind: a compile, and the keeping of its program.
        between: () => setTimeout(1000),
        goal: 1.5,
      });
    }
  } finally {
    await Promise.all(profiles.map((profile) => profile.close()));
    await other.close();
  }
});
