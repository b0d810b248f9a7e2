import type { Page } from '@playwright/test';
import { editorOf } from '../support/editor';
import { expect, test } from '../support/fixtures';
import { hand } from '../support/sharing';
import { button, rail } from '../support/studio';

const duet = `pitch = 440;
level = 0.2;
process = pitch * level / 1000;
`;
const paragraph = `// alpha bravo charlie delta
wobble(rate) = rate * (1 + level);
shape = wobble(3) : min(0.5) <: _, _;`;

const undoKey = (page: Page) => page.keyboard.press('ControlOrMeta+z');

test('a person types without looking up while two assistants work, and loses nothing', async ({
  studio: { page, call, sandbox },
}) => {
  const editor = editorOf(page);
  const bo = await sandbox.mcp(['--tab', 'none'], { name: 'Bo' });
  const filename = 'duet.dsp';
  const edit = (find, replace) => call('edit_code', { filename, edits: [{ find, replace }] });
  const read = () => bo.call('get_view_content', { view: 'dsp', filename });
  await call('submit', { filename, code: duet });
  await editor.shows(duet);
  let text = duet + paragraph;

  await test.step('a paragraph, beside edits of its file, of a library and of another patch', async () => {
    await editor.code.press('ControlOrMeta+End');
    await page.keyboard.type(paragraph.slice(0, 2));
    let [isTyping, pitch] = [true, 440];
    const keepEditing = async () => {
      while (isTyping) await edit(`${pitch};`, `${++pitch};`);
    };
    const keepSubmitting = async () => {
      for (let n = 1; isTyping; n++) {
        await bo.call('submit', { filename: 'bo.lib', code: `n = ${n};` });
        await bo.call('submit', { filename: 'bass.dsp', code: `process = 0.${n};` });
      }
    };
    // However slow the machine, each line meets at least one edit.
    const type = async () => {
      for (const line of paragraph.slice(2).split(/(?<=\n)/)) {
        const before = pitch;
        await page.keyboard.type(line, { delay: 30 });
        await expect.poll(() => pitch).toBeGreaterThan(before);
      }
    };
    await Promise.all([type().finally(() => (isTyping = false)), keepEditing(), keepSubmitting()]);
    await editor.shows((text = text.replace('440', `${pitch}`)));
    await expect(editor.assistantsLines).toHaveText([`pitch = ${pitch};`]);
  });

  await test.step('a selection and a composition outlast an edit of their line', async () => {
    await editor.goToEndOf('alpha');
    for (let i = 0; i < 'delta'.length; i++) await page.keyboard.press('Shift+ArrowLeft');
    await edit('// alpha', 'spare = 1; // alpha');
    await expect(editor.code).toContainText('spare = 1;');
    const input = await page.context().newCDPSession(page);
    const compose = (text) =>
      input.send('Input.imeSetComposition', {
        text,
        selectionStart: text.length,
        selectionEnd: text.length,
      });
    await compose('に');
    await edit('spare = 1', 'spare = 22');
    await expect(editor.code).toContainText('spare = 22;');
    await compose('にほん');
    await input.send('Input.insertText', { text: '日本' });
    await editor.shows(
      (text = text.replace('// alpha', 'spare = 22; // alpha').replace('delta', '日本')),
    );
  });

  await test.step('the editor stays, says who is where, and follows on request', async () => {
    await bo.call('submit', { filename: 'bass.dsp', code: 'process = 0;' });
    await button(page, 'Follow Bo to bass.dsp').click();
    await editor.shows('process = 0;');
    await button(rail(page), filename).click();
    await editor.shows(text);
    await editor.code.press('ControlOrMeta+s');
    await expect(editor.status).toContainText('Saved');
    expect((await read()).content).toBe(text);
  });

  await test.step('an overlap keeps both, and says so to both', async () => {
    await editor.goToEndOf('level = 0.2');
    for (const key of ['Backspace', 'Backspace', '7']) await page.keyboard.press(key);
    await expect.poll(async () => (await read()).draft).toContain('0.7');
    const { warnings } = await bo.call('submit', { filename, code: text.replace('0.2', '0.4') });
    expect(warnings.join()).toContain('still shows their own text');
    await expect(page.getByText('Bo changed the same code')).toBeVisible();
    await editor.shows(text.replace('0.2;', '0.7'));
    await button(page, 'Use theirs').click();
    await editor.shows((text = text.replace('0.2', '0.4')));
    await expect(page.getByText('Bo changed the same code')).toBeHidden();
  });

  await test.step('each text has its own typing history', async () => {
    await editor.code.press('ControlOrMeta+End');
    await page.keyboard.type(' // last');
    await page.keyboard.press('Alt+PageDown');
    await expect(editor.code).not.toContainText('// last');
    const older = await editor.lines.allTextContents();
    for (let i = 0; i < 3; i++) await undoKey(page);
    expect(await editor.lines.allTextContents()).toEqual(older);
    await page.keyboard.press('Alt+PageUp');
    await editor.shows(`${text} // last`);
    await undoKey(page);
    await editor.shows(text);
  });

  await test.step('keys that were never written to storage outlast a reload, in their file', async () => {
    await page.evaluate(
      () => (FileSystemFileHandle.prototype.createWritable = () => new Promise(() => undefined)),
    );
    await page.keyboard.type(' // at once');
    await hand(page, 'drop', { 'late.dsp': 'process = 0;' });
    await expect(page.getByRole('progressbar', { name: 'Loading late.dsp' })).toBeVisible();
    const asked: string[] = [];
    page.once('dialog', (dialog) => (asked.push(dialog.type()), dialog.accept()));
    await page.reload();
    expect(asked, 'an import that is under way makes the browser ask').toEqual(['beforeunload']);
    await editor.shows(`${text} // at once`);
    await expect
      .poll(() => page.evaluate(() => Object.keys(localStorage).join()))
      .not.toContain('keys');
  });
});
