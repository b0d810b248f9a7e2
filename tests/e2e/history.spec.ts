import { expect, test, untilConnected } from '../support/fixtures';
import { button, rail } from '../support/studio';

const level = (init) =>
  `// The level of every patch.\nlevel = hslider("level", ${init}, 0, 1, 0.01);\n`;
const patch = 'import("my.lib");\nprocess = level;\n';

test("any two versions can be compared, and a library's opened and deleted one by one", async ({
  studio: { page, call },
}) => {
  const filename = 'my.lib';
  const submit = (init, label) => call('submit', { filename, code: level(init), label });
  const { sha1 } = await submit(0.1, 'quiet');
  await call('submit', { filename: 'a.dsp', code: patch });
  await submit(0.2, 'louder');
  await call('set_session', { sha1 });
  await submit(0.3, 'louder still, from the first, and with a label too long for a phone');
  await submit(0.4, 'loudest');
  const heard = async () => (await call('get_run_params', { filename: 'a.dsp' })).params;

  await button(page, 'What changed in version 3').click();
  const dialog = page.getByRole('dialog', { name: 'my.lib, version 3' });
  const sides = dialog.locator('.cm-deletedChunk, .cm-changedLine');
  await expect(dialog.getByRole('option', { selected: true })).toHaveText(
    'Version 1 · its parent · quiet',
  );
  await expect(sides).toHaveText([/0\.1,/, /0\.3,/]);
  await dialog.getByLabel('Compare with').selectOption('Version 4 · current · loudest');
  await expect(sides).toHaveText([/0\.3,/, /0\.4,/]);
  await button(dialog, 'Open this version').click();
  await expect.poll(heard).toEqual({ '/dsp/level': 0.3 });

  await button(page, 'What changed in version 3').click();
  await button(dialog, 'Delete this version').click();
  await expect.poll(heard).toEqual({ '/dsp/level': 0.4 });
  await rail(page)
    .getByRole('button', { name: /^my\.lib/ })
    .click();
  await expect(rail(page).locator('.version-number')).toHaveText(['4', '2', '1']);
});

test('two MCP sessions of one name are two assistants', async ({
  studio: { call, fail, sandbox },
}) => {
  const other = await sandbox.mcp();
  await call('submit', { filename: 'a.dsp', code: 'process = 0;' });
  await other.call('submit', { filename: 'b.dsp', code: 'process = 0.1;' });
  expect(await call('listen', { durationMs: 100 })).toMatchObject({
    filename: 'b.dsp',
    warnings: [expect.stringContaining('Another session of test-assistant')],
  });
  expect(await fail('undo', { mine: true })).toMatchObject({ code: 'conflict' });
  expect((await other.call('undo', { mine: true })).label).toBe('created b.dsp');
});

test('a page that goes in the middle of a write leaves no alarm behind', async ({
  studio: { page, call, raw },
}) => {
  const before = await call('list_sessions');
  await page.evaluate(() => {
    const { createWritable } = FileSystemFileHandle.prototype;
    FileSystemFileHandle.prototype.createWritable = function () {
      if (!this.name.includes('.entry')) return createWritable.call(this);
      document.title = 'writing';
      return new Promise(() => undefined);
    };
  });
  const unanswered = raw('submit', { code: 'process = 0;' });
  await expect(page).toHaveTitle('writing');
  await page.reload();
  expect((await unanswered).isError).toBe(true);
  await untilConnected(page);
  expect((await call('get_state')).notices).toBeUndefined();
  expect(await call('list_sessions')).toEqual(before);
});
