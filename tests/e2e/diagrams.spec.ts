import { readFile, writeFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import type { Page } from '@playwright/test';
import { expect, test } from '../support/fixtures';

const reverb = 'import("stdfaust.lib");\nprocess = dm.zita_light;';

const scaleOf = (page: Page) =>
  page.locator('.picture').evaluate((picture) => Number(picture.style.scale));
const cornerOf = async (page: Page) => (await page.locator('.picture svg').boundingBox())!;
const settled = (page: Page) => page.locator('.drawing-area[aria-busy=false] .picture').waitFor();

async function downloaded(page: Page, item: RegExp) {
  await page.getByRole('button', { name: 'Download' }).click();
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: item }).click(),
  ]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), 'latin1') };
}

test.use({ hasTouch: true });

test("a reverb's diagram opens box by box, pans, zooms and downloads", async ({ studio }) => {
  const { page, call } = studio;
  const crumbs = page.getByRole('navigation', { name: 'Breadcrumb' }).getByRole('button');
  const reverbBox = page.getByRole('link', { name: 'Open zita_rev1' });
  await call('submit', { filename: 'room.dsp', code: reverb });
  await page.getByRole('tab', { name: 'Diagram' }).click();
  await settled(page);

  await reverbBox.click();
  await expect(crumbs).toHaveText(['process', /^zita_rev1/]);
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await expect(crumbs).toHaveCount(3);
  await page.keyboard.press('Backspace');
  await expect(crumbs).toHaveCount(2);

  await call('edit_code', { edits: [{ find: 'process', replace: 'spare = 1;\nprocess' }] });
  await settled(page);
  await expect(crumbs, 'a new version opens at the same box').toHaveCount(2);
  await crumbs.first().click();

  await page.getByRole('button', { name: 'Fit', exact: true }).click();
  const fit = await scaleOf(page);
  await page.getByRole('button', { name: 'Zoom in' }).click();
  expect(await scaleOf(page)).toBeCloseTo(fit * 1.5);
  await page.getByRole('button', { name: 'Fit', exact: true }).click();

  const before = await cornerOf(page);
  const box = (await reverbBox.boundingBox())!;
  await page.mouse.move(box.x + 3, box.y + 3);
  await page.mouse.down();
  await page.mouse.move(box.x + 43, box.y + 23, { steps: 4 });
  await page.mouse.up();
  expect((await cornerOf(page)).x).toBeCloseTo(before.x + 40, 0);
  await expect(crumbs, 'a drag opens no box').toHaveCount(1);
  await page.keyboard.press('ArrowRight');
  expect((await cornerOf(page)).x).toBeLessThan(before.x);
  await page.keyboard.press('0');

  await reverbBox.tap();
  await expect(crumbs).toHaveCount(2);
  const unpinched = await scaleOf(page);
  const touch = await page.context().newCDPSession(page);
  const { x, y } = box;
  const fingers = (apart: number) => [0, 1].map((id) => ({ id, x: x + id * apart, y }));
  await touch.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: fingers(40) });
  await touch.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: fingers(120) });
  await touch.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  await expect.poll(() => scaleOf(page)).toBeCloseTo(unpinched * 3, 1);

  const svg = await downloaded(page, /SVG/);
  expect(svg.name).toBe('room-zita_rev1_stereo.svg');
  await test.step('the downloaded file opens its boxes by itself', async () => {
    const file = test.info().outputPath(svg.name);
    await writeFile(file, svg.text, 'latin1');
    const viewer = await page.context().newPage();
    await viewer.goto(pathToFileURL(file).href);
    const shown = viewer.locator('g[id]:visible');
    await expect(shown).toHaveId('zita_rev1_stereo');
    await shown.getByText('zita_rev_fdn').click();
    await expect(shown).toHaveId('zita_rev_fdn');
    await viewer.close();
  });
  expect((await downloaded(page, /ZIP/)).text).toContain('process.svg');

  await call('edit_code', { edits: [{ find: 'process', replace: 'process = 1;\neffect' }] });
  await page.getByRole('tab', { name: 'Effect' }).click();
  await reverbBox.click();
  await expect(crumbs).toHaveText(['effect', /^zita_rev1/]);
});

test('graphs load when shown, follow the patch, and keep labels as text', async ({ studio }) => {
  const { page, call } = studio;
  const picture = page.locator('.picture');
  const dot = page.getByRole('group', { name: 'DOT text' });
  const graphviz = () => page.workers().filter((worker) => worker.url().includes('layout'));
  await call('submit', {
    filename: 'room.dsp',
    code: 'comb(n) = + ~ (@(n) : *(0.5)); process = comb(100), comb(101); effect = sin, cos;',
  });
  expect(graphviz()).toHaveLength(0);

  await page.getByRole('tab', { name: 'Signals' }).click();
  await settled(page);
  expect(graphviz()).toHaveLength(1);
  await expect(picture).toContainText('OUT[1]');
  await page.getByRole('link', { name: 'Open comb' }).click();
  await expect(picture).toContainText('0.5*x');
  await page.getByRole('tab', { name: 'Effect' }).click();
  await page.getByRole('button', { name: 'All', exact: true }).click();
  await expect(picture).toContainText('cos(x)');
  expect((await call('get_view_content', { diagram: 'effect' })).content).toContain('cos(x)');
  await page.getByRole('tab', { name: 'Voice' }).click();
  await page.getByRole('button', { name: 'DOT' }).click();
  await expect(picture).toContainText('0.5*x');
  expect(await call('get_view_content', { summary: true })).toMatchObject({
    content: expect.stringContaining('comb (room.dsp:1) <- IN[0] and IN[1]'),
    diagrams: ['process', 'effect'],
  });
  const { content } = await call('get_view_content');
  expect(await dot.textContent()).toBe(content);
  expect(await downloaded(page, /DOT/)).toEqual({
    name: 'room-signals.dot',
    text: expect.any(String),
  });
  expect((await downloaded(page, /SVG/)).text).toContain('OUT[1]');

  await page.getByRole('tab', { name: 'Tasks' }).click();
  await expect(dot).toContainText('loopgraph');
  await expect(picture).toContainText('L0: comb');

  const label = '<img src=x>&lt;';
  await call('submit', { filename: 'room.dsp', code: `process = button("${label}");` });
  for (const name of ['Signals', 'Diagram']) {
    await page.getByRole('tab', { name }).click();
    await expect(picture).toContainText(label);
    await expect(picture.locator('img, image')).toHaveCount(0);
  }

  await call('submit', { filename: 'room.dsp', code: 'process = ;', persistOnSuccessOnly: false });
  await expect(page.getByText('Only code that compiles can be drawn.')).toBeVisible();
  await expect(picture).toHaveCount(0);
});
