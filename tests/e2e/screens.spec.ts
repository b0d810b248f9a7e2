import { readFileSync } from 'node:fs';
import type { Locator, Page } from '@playwright/test';
import { expect, test, untilConnected } from '../support/fixtures';
import { findCutOff, findSmallTargets } from '../support/layout';
import { button, choose, rail, usePalette } from '../support/studio';
import { eachDialog, eachView, longName } from '../support/tour';

/** It has keys, an input and each kind of widget, and two faults. */
const code = `import("stdfaust.lib");
voice = os.osc(hslider("freq", 440, 20, 2000, 1)) * button("gate");
level = hslider("level[style:knob]", 2, 0, 4, 0.01) * vslider("trim", 1, 0, 2, 0.1);
more = nentry("times", 1, 0, 3, 1) * (1 - checkbox("mute")) * nentry("way[style:radio{'Up':1;'Down':-1}]", 1, -1, 1, 2);
process = _ + voice * level * more + 0.3;`;

const pane = (page: Page, name: string) =>
  page.getByRole('tablist', { name: 'Panes' }).getByRole('tab', { name });
const heightOf = async (part: Locator) => (await part.boundingBox())!.height;
const editor = (page: Page) => page.getByRole('textbox', { name: 'Faust code' });

test.describe('a phone', () => {
  const [upright, sideways] = [
    { width: 360, height: 640 },
    { width: 844, height: 390 },
  ];
  test.use({ viewport: upright, hasTouch: true, isMobile: true });

  test('everything fits a finger and the screen, either way up', async ({ studio }) => {
    const { page, call } = studio;
    await call('submit', { filename: longName, code });
    await call('edit_code', { edits: [{ find: '440', replace: '220' }] });
    async function fits(what: string) {
      for (const size of [sideways, upright]) {
        await page.setViewportSize(size);
        await expect(page.locator('.sideways')).toHaveCount(Number(size === sideways));
        const faults = [...(await findCutOff(page)), ...(await findSmallTargets(page))];
        expect.soft(faults, `${what}, ${size.width} px wide`).toEqual([]);
      }
    }

    await test.step('the scope folds, and the controls get most of the view', async () => {
      await page.getByRole('slider', { name: 'level' }).waitFor();
      const view = await heightOf(page.getByRole('tabpanel', { name: 'Run' }));
      expect(view - (await heightOf(page.locator('.keys')))).toBeGreaterThan(upright.height / 2);
      await expect(page.locator('.scope canvas')).toHaveCount(0);
      await button(page, 'Show the scope').tap();
      await expect(page.locator('.scope canvas')).toBeInViewport({ ratio: 1 });
      await fits('The scope');
      await button(page, 'Hide the scope').tap();
    });

    await test.step('a finger that rests on a dot takes it out of Orbit', async () => {
      await page.getByRole('tab', { name: 'Orbit' }).tap();
      const dot = page.getByRole('slider', { name: 'level' });
      await dot.scrollIntoViewIfNeeded();
      const { x, y } = (await dot.boundingBox())!;
      const touch = await page.context().newCDPSession(page);
      const touchPoints = [{ x: x + 12, y: y + 12 }];
      await touch.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints });
      await expect(dot).toHaveAttribute('data-out', 'true');
      await touch.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
      await fits('Orbit');
      await expect(dot).toHaveAttribute('data-out', 'true');
      await page.getByRole('tab', { name: 'Controls' }).tap();
    });

    await eachView(page, fits);

    await test.step('the code gets most of the screen, even above a keyboard', async () => {
      await pane(page, 'Code').tap();
      const { issues } = await call('listen');
      await expect(button(page, `and ${issues.length - 1} more`)).toBeVisible();
      await editor(page).pressSequentially(' ');
      await button(page, 'Commit').waitFor();
      await fits('Code');
      for (const size of [sideways, { width: 360, height: 400 }, upright]) {
        await page.setViewportSize(size);
        const share = async () =>
          (await heightOf(page.locator('.editor-text').first())) / size.height;
        await expect.poll(share).toBeGreaterThan(0.6);
        await expect(editor(page)).toBeFocused();
      }
    });

    await pane(page, 'Activity').tap();
    await fits('Activity');
    await pane(page, 'Files').tap();
    await button(page, 'More').tap();
    await fits('Files, and the whole header');
    await eachDialog(page, fits);
  });
});

test('the keyboard never loses the focus', async ({ studio: { page } }) => {
  const { keyboard } = page;
  const focused = page.locator(':focus');
  const row = (name: string) => button(rail(page), name);

  await test.step('New patch and Discard lead into the code, and Tab says the way out', async () => {
    await usePalette(page, 'New patch');
    await page.getByRole('textbox', { name: 'Name' }).press('Enter');
    await expect(editor(page)).toBeFocused();
    await expect(editor(page)).toContainText('os.osc(freq)');
    await keyboard.press('Tab');
    await expect(page.getByText('Esc, then Tab leaves the code')).toBeVisible();
    await button(page, 'Discard draft').waitFor();
    await keyboard.press('Escape');
    await keyboard.press('Tab');
    await expect(button(page, 'Discard draft')).toBeFocused();
    await keyboard.press('Enter');
    await expect(editor(page)).toBeFocused();
  });

  await test.step('F1 shows what hovering does', async () => {
    for (const key of ['ControlOrMeta+Home', 'ArrowRight', 'F1']) await keyboard.press(key);
    await expect(page.locator('.cm-tooltip-hover')).toContainText('import');
  });

  await test.step('Next version stops at the newest, and keeps the focus', async () => {
    await button(page, 'Previous version').press('Enter');
    await expect(page).toHaveTitle(/^welcome/);
    await button(page, 'Next version').press('Enter');
    await expect(button(page, 'Next version')).toBeDisabled();
    await keyboard.press('Enter');
    await keyboard.press('Alt+PageUp');
    await expect(button(page, 'Next version')).toBeFocused();
    await expect(page).toHaveTitle(/^untitled/);
  });

  await test.step('Rename stays on the row, and Delete goes to the next', async () => {
    await row('untitled.dsp').press('F2');
    await page.getByRole('textbox', { name: 'Name' }).fill('sine');
    await keyboard.press('Enter');
    await expect(row('sine.dsp')).toBeFocused();
    await keyboard.press('Delete');
    await expect(row('welcome.dsp')).toBeFocused();
    await button(page, 'Bring it back').press('Enter');
    await expect(row('welcome.dsp')).toBeFocused();
  });

  await test.step('whatever else goes away hands the focus to what is nearest', async () => {
    await button(page, 'Evolve…').press('Enter');
    await button(page, 'Close Evolve').press('Enter');
    await expect(page.locator('.run').locator(focused)).toBeVisible();
    await row('welcome.dsp').press('ControlOrMeta+Shift+E');
    await expect(rail(page)).toBeHidden();
    await expect(page.locator('.view-pane').locator(focused)).toBeVisible();
  });
});

test('preferences of version 1 open, and what is chosen outlives a reload', async ({ studio }) => {
  const { page, call } = studio;
  const tab = (name: string) => page.getByRole('tab', { name, exact: true });
  const reload = () => page.reload().then(() => untilConnected(page));
  await call('submit', { filename: 'all.dsp', code });
  await page.evaluate(
    (stored) =>
      new Promise((resolve) => {
        indexedDB.open('famulus-preferences-1').onsuccess = ({ target }) => {
          const writing = target.result.transaction('preferences', 'readwrite');
          for (const [name, value] of stored) writing.objectStore('preferences').put(value, name);
          writing.oncomplete = resolve;
        };
      }),
    Object.entries(JSON.parse(readFileSync('tests/fixtures/formats/preferences-1.json', 'utf8'))),
  );
  await reload();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await expect(tab('Orbit')).toHaveAttribute('aria-selected', 'true');
  await expect(page.getByLabel('Time across the screen')).toHaveValue('50 ms');
  await expect(page.getByLabel('Width of the files')).toHaveAttribute('aria-valuenow', '250');

  await test.step('Escape and Tab leave the code with the keys of Vim too', async () => {
    await page.locator('.cm-vim-panel').waitFor();
    await page.keyboard.press('ControlOrMeta+E');
    await expect(editor(page)).toBeFocused();
    for (const key of ['i', 'Escape', 'Tab']) await page.keyboard.press(key);
    await expect(editor(page)).not.toBeFocused();
  });

  await choose(page, 'Input: Silence', 'Noise');
  await button(page, 'Octave up').click();
  await button(page, 'Velocity down').click();
  await button(page, 'Hide the scope').click();
  await tab('Listen').click();
  await page.getByRole('combobox', { name: 'Length' }).selectOption('1 s');
  await tab('Compare').click();
  await tab('Run').click();
  await expect(button(page, 'Input: Noise')).toBeVisible();

  await reload();
  await expect(button(page, 'Input: Noise')).toBeVisible();
  await expect(page.getByRole('status', { name: 'Octave' })).toHaveText('C5');
  await expect(page.getByRole('status', { name: 'Velocity' })).toHaveText('0.7');
  await expect(button(page, 'Show the scope')).toBeVisible();
  await tab('Listen').click();
  await expect(tab('Compare')).toHaveAttribute('aria-selected', 'true');
  await expect(page.getByRole('combobox', { name: 'Length' })).toHaveValue('1 s');
});
