import { createHash } from 'node:crypto';
import type { Browser } from '@playwright/test';
import { emptyWorkspace, person, sessionKey } from '../../app/workspace/state';
import { test } from '../support/fixtures';
import { button, rail } from '../support/studio';
import { row } from './row';

const sha1Of = (text: string) => createHash('sha1').update(text).digest('hex');
const codeOf = (n: number) => `process = ${n};`;

/** The stored files of two patches that share `count` versions. Old texts are never read. */
function storedWorkspace(count: number): string[][] {
  const changes = Array.from({ length: count }, (_, n) => {
    const session = { filename: n % 2 ? 'odd.dsp' : 'even.dsp', sha1: sha1Of(codeOf(n)) };
    const version = { ...session, label: '', author: person, createdAt: n + 1, compiles: true };
    return ['versions', sessionKey(version), version];
  });
  const snapshot = JSON.stringify({ version: 1, head: emptyWorkspace.head, changes });
  return [
    ['log', '0000000001.snapshot', `${sha1Of(snapshot)}\n${snapshot}`],
    ...[count - 2, count - 1].map((n) => ['texts', sha1Of(codeOf(n)), codeOf(n)]),
  ];
}

/** Opens the studio on that workspace. Each turn opens the other patch, and times it in the page. */
async function opener(browser: Browser, url: string, count: number) {
  const page = await browser.newPage();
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
  await page.goto(url);
  return (round: number) =>
    button(rail(page), round % 2 ? 'odd.dsp' : 'even.dsp').evaluate(async (file: HTMLElement) => {
      const started = performance.now();
      file.click();
      do await new Promise(requestAnimationFrame);
      while (file.ariaCurrent !== 'true');
      return performance.now() - started;
    });
}

test('the rail', async ({ sandbox, browser }) => {
  sandbox.debug = false;
  await sandbox.serve(['--tab', 'none']);
  await row('Open a patch from the rail, with 5,000 versions', {
    baseline: await opener(browser, sandbox.url, 500),
    ours: await opener(browser, sandbox.url, 5_000),
    against: 'the same with 500',
    goal: 1.5,
  });
});
