import { editorOf } from '../support/editor';
import { expect, untilConnected, test } from '../support/fixtures';

const tone = `import("stdfaust.lib");
pitch = 440;

level = 0.2;

process = os.osc(pitch) * level;`;

test('an edit swaps the sound, and a typo leaves it playing', async ({ studio }) => {
  const { page, call } = studio;
  const editor = editorOf(page);
  const heardHz = async () => (await call('get_spectrum')).content.peaks[0]?.hz ?? 0;
  await call('submit', { filename: 'tone.dsp', code: tone });
  await editor.shows(tone);
  await page.getByRole('button', { name: 'Play', exact: true }).click();
  await expect(editor.status).toContainText(/Compiled\s*0 in, 1 out\s*DSP load \d+%\s*Saved/);
  await expect.poll(heardHz).toBeCloseTo(440, -1.5);

  await editor.goToEndOf('pitch = 440');
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.type(' * 2');
  await expect(editor.status).toContainText('Draft');
  await page.keyboard.press('ControlOrMeta+s');
  await expect(editor.status).toContainText('Saved');
  await expect.poll(heardHz).toBeCloseTo(880, -1.5);
  const good = (await call('get_state')).sha1;

  await editor.goToEndOf('process');
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.type(' + os.oscc(1) * 0');
  await expect(editor.problem).toContainText(/Line 6.*os\.oscc.*Did you mean os\.osc\?/);
  await expect(page.locator('.cm-lintRange-error')).toHaveText('os.oscc');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(page.getByRole('alert')).toContainText('stays a draft');
  expect(await call('get_state')).toMatchObject({ sha1: good, hasDraft: true, audio: 'on' });
  expect(await heardHz()).toBeCloseTo(880, -1.5);

  await page.locator('.cm-lintRange-error').hover();
  await page.getByRole('button', { name: 'Use os.osc' }).click();
  await expect(editor.status).toContainText('Compiled');
  await expect(editor.problem).toBeHidden();

  await page.getByRole('button', { name: 'Discard draft' }).click();
  await editor.shows(tone.replace('440', '440 * 2'));
  await editor.code.press('ControlOrMeta+z');
  await expect(editor.code, 'undo brings a discarded draft back').toContainText('os.osc(1) * 0');

  await page.getByRole('button', { name: 'Discard draft' }).click();
  await call('submit', { filename: 'bad.dsp', code: 'process = ;', persistOnSuccessOnly: false });
  await expect(page.getByText('This is still tone.dsp, since bad.dsp does not')).toBeVisible();
});

test('typing survives a reload, in a CRLF file and in the empty slot', async ({ studio }) => {
  const { page, call } = studio;
  const editor = editorOf(page);
  const read = () => call('get_view_content', { view: 'dsp' });
  const code = tone.replaceAll('\n', '\r\n');
  await call('submit', { filename: 'tone.dsp', code });
  await editor.shows(tone);
  await editor.goToEndOf('level = 0.2');
  await page.keyboard.type('1');
  await page.keyboard.press('Backspace');
  expect((await call('get_state')).hasDraft).toBe(false);

  await page.keyboard.type(' 12 +');
  expect((await read()).draft).toBe(code.replace('0.2;', '0.2; 12 +'));
  await expect(editor.problem).toContainText('Line 4');
  await page.reload();
  await untilConnected(page);
  await editor.shows(tone.replace('0.2;', '0.2; 12 +'));
  await expect(editor.status).toContainText(/Error.*Draft/);

  await call('next_session');
  await page.getByRole('button', { name: 'Follow test-assistant to no patch' }).click();
  await expect(editor.status).toContainText('No patch');
  await editor.code.click();
  await page.keyboard.type('process = 0.25 * 0.5;', { delay: 5 });
  await expect.poll(async () => (await call('get_state')).filename).toBe('untitled.dsp');
  await expect(editor.status).toContainText(/Compiled.*Draft/);
  await page.reload();
  await untilConnected(page);
  await editor.shows('process = 0.25 * 0.5;');
  expect(await read()).toMatchObject({ filename: 'untitled.dsp', draft: 'process = 0.25 * 0.5;' });
});

test('completion, hover, go to definition and Vim keys', async ({ studio }) => {
  const { page, call } = studio;
  const editor = editorOf(page);
  const option = (name: RegExp) => page.getByRole('option', { name });
  const library = '// Takes <b>half</b>.\nhalve(x) = x / 2;';
  await call('submit', { filename: 'mine.lib', code: library });
  await call('submit', { filename: 'tone.dsp', code: `import("mine.lib");\n${tone}` });
  await editor.goToEndOf('process');
  await page.keyboard.press('ArrowLeft');

  await test.step('standard, user and local names complete', async () => {
    await page.keyboard.type(' : fi.resonl');
    await expect(page.locator('.cm-completionInfo')).toContainText('resonlp(fc,Q,gain)');
    await option(/^resonlp/).click();
    await page.keyboard.type('(pit');
    await option(/^pitch/).click();
    await page.keyboard.type(', 1, 1) : halv');
    await option(/^halve/).click();
    await expect(editor.lines.last()).toHaveText(
      'process = os.osc(pitch) * level : fi.resonlp(pitch, 1, 1) : halve;',
    );
  });

  await test.step('a user library opens at the definition, and Back returns', async () => {
    await page.keyboard.press('F12');
    await editor.shows(library);
    await page.getByRole('button', { name: 'Back', exact: true }).click();
    await expect(editor.code).toContainText(': halve;');
  });

  await test.step('a standard library opens read-only from the hover', async () => {
    await editor.code.getByText('fi.resonlp').hover();
    await expect(page.locator('.cm-tooltip-hover')).toContainText('resonant lowpass');
    await page.getByRole('button', { name: 'Go to definition' }).click();
    const reader = page.getByRole('textbox', { name: 'filters.lib' });
    await expect(reader).toBeFocused();
    await page.keyboard.type('x');
    await expect(reader.locator('.cm-activeLine')).toHaveText(/^resonlp\(fc,\s*Q,\s*gain\) =/);
    await page.keyboard.press('Escape');
    await expect(editor.code).toBeFocused();
  });

  await test.step('Ctrl-click finds a local name', async () => {
    await editor.goToEndOf('process');
    await page.keyboard.press('Home');
    for (let i = 0; i < 'process = os.osc(p'.length; i++) await page.keyboard.press('ArrowRight');
    const cursor = (await page.locator('.cm-cursor-primary:visible').boundingBox())!;
    await page.keyboard.down('ControlOrMeta');
    await page.mouse.click(cursor.x + 4, cursor.y + 6);
    await page.keyboard.up('ControlOrMeta');
    await expect(editor.code.locator('.cm-activeLine')).toHaveText('pitch = 440;');
  });

  await test.step('Vim keys edit, and :w commits', async () => {
    await page.keyboard.press('ControlOrMeta+k');
    await page.keyboard.type('vim');
    await page.keyboard.press('Enter');
    await expect(page.locator('.cm-vim-panel')).toBeVisible();
    await editor.code.focus();
    await page.keyboard.type('f4r8:w\n');
    await expect(editor.status).toContainText('Saved');
    expect((await call('get_view_content', { view: 'dsp' })).content).toContain('pitch = 840;');
  });
});
