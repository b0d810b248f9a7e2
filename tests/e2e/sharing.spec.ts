import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { limits } from '../../shared/contract/limits';
import { editorOf } from '../support/editor';
import { expect, untilConnected, test } from '../support/fixtures';
import { command, toneWav } from '../support/live';
import { downloaded, expectAccessibleDialog, hand } from '../support/sharing';
import { listen } from '../support/static-host';
import { button, choose, rail, usePalette } from '../support/studio';
import { unzip } from '../support/zip';

const library = '// 音色\nbright = 3;';
const code = `// Колокол, ベル 🔔
import("stdfaust.lib");
import("tone.lib");
process = os.osc(hslider("höhe", 220, 50, 900, 1) * bright) / 4;`;

const filenames = async ({ call }) =>
  (await call('list_sessions')).sessions.map(({ filename }) => filename).sort();
const alert = (page, text) => page.getByRole('alert').filter({ hasText: text });

test('a link and an archive made in one profile open in another, and render the same bytes', async ({
  studio,
  browser,
}) => {
  const { page, call, sandbox } = studio;
  const take = { durationMs: 300, preset: 'live', detail: 'wav' };
  const rendered = async () => readFileSync((await call('render_audio', take)).path);
  await call('submit', { filename: 'tone.lib', code: library });
  await call('submit', { filename: 'колокол.dsp', code });
  await call('set_run_param', { path: 'höhe', value: 333 });
  const original = await rendered();

  await button(page, 'Share').click();
  const dialog = page.getByRole('dialog', { name: 'Share колокол.dsp' });
  const field = dialog.getByRole('textbox', { name: 'Link', exact: true });
  await expect(dialog).toContainText('opens only for someone who runs Famulus');
  await expectAccessibleDialog(page);
  const link = await field.inputValue();
  const ide = new URL((await dialog.getByRole('link').getAttribute('href'))!);
  expect(ide.searchParams.get('code_string')).toBe(code);
  await dialog.getByLabel('Links start with').fill('example.org/famulus/?token=x');
  await page.keyboard.press('Enter');
  const hosted = `https://example.org/famulus/${new URL(link).hash}`;
  await expect(field).toHaveValue(hosted);
  expect((await call('get_share_link')).url).toBe(hosted);
  const path = join(sandbox.dir, 'all.zip');
  await command(studio, 'export_workspace', { path });
  await page.close();

  const profile = await browser.newContext();
  const other = await profile.newPage();
  await other.goto(link);
  await editorOf(other).shows(code);
  await untilConnected(other);
  expect(other.url()).toBe(`${sandbox.url}/`);
  expect(await call('get_state')).toMatchObject({ filename: 'колокол.dsp', audio: 'off' });
  expect((await call('get_run_params')).params).toEqual({ '/dsp/höhe': 333 });
  expect((await rendered()).equals(original)).toBe(true);
  expect(await filenames(studio)).toEqual(['tone.lib', 'welcome.dsp', 'колокол.dsp']);
  await call('undo');
  expect(await call('load', { path })).toMatchObject({ filename: 'колокол.dsp', errors: '' });
  expect((await rendered()).equals(original)).toBe(true);
  await profile.close();
});

test('links open by address, paste and palette, never with sound or an unasked request', async ({
  studio,
}) => {
  const { page, call, sandbox } = studio;
  const editor = editorOf(page);
  const ideFields = (name: string) =>
    `name=${name}&code_string=${encodeURIComponent(`process = 0; // ${name}`)}`;
  await button(page, 'Play').click();
  await button(page, 'Stop').waitFor();

  const { url } = await call('get_share_link');
  await page.goto(url.slice(0, -20));
  await expect(alert(page, 'damaged or cut off')).toBeVisible();
  expect(await call('get_state')).toMatchObject({ filename: 'welcome.dsp', audio: 'on' });
  await page.goto(`${sandbox.url}/#${ideFields('hash')}`);
  await editor.shows('process = 0; // hash');
  expect((await call('get_state')).audio).toBe('off');

  await editor.code.press('ControlOrMeta+Home');
  await hand(page, 'paste', `https://faustide.grame.fr/?${ideFields('pasted')}`);
  await editor.shows('process = 0; // pasted');
  await editor.goToEndOf('pasted');
  await hand(page, 'paste', ` ${url}`);
  await expect(editor.code).toContainText('// pasted http');
  await page.keyboard.press('ControlOrMeta+K');
  await page
    .getByRole('combobox', { name: 'Command' })
    .fill(`https://example.org/?${ideFields('typed')}`);
  await page.keyboard.press('Enter');
  await editor.shows('process = 0; // typed');

  const asked: string[] = [];
  const server = await listen((request, response) => {
    asked.push(request.url!);
    response.setHeader('Access-Control-Allow-Origin', '*');
    response.end(
      request.url === '/far.dsp' ? 'process = 0.5; // é' : ' '.repeat(limits.sourceBytes + 1),
    );
  });
  const remote = (name) =>
    `${sandbox.url}/?voices=4&autorun=1&code=http://localhost:${server.port}/${name}`;
  await page.goto(remote('declined.dsp'));
  await button(page, 'Fetch').waitFor();
  await expectAccessibleDialog(page);
  await button(page, 'Cancel').click();
  await expect(page).toHaveURL(`${sandbox.url}/`);
  await hand(page, 'paste', remote('huge.dsp'));
  await button(page, 'Fetch').click();
  await expect(alert(page, 'past the limit')).toBeVisible();
  await usePalette(page, 'open a link');
  await page.getByRole('textbox', { name: 'Link' }).fill(remote('far.dsp'));
  await page.keyboard.press('Enter');
  await button(page, 'Fetch').click();
  await editor.shows('process = 0.5; // é');
  server.stop();
  expect(asked).toEqual(['/huge.dsp', '/far.dsp']);
  await untilConnected(page);
  expect((await call('get_polyphony')).voices).toBe(4);
  expect(await filenames(studio)).toEqual([
    'far.dsp',
    'hash.dsp',
    'pasted.dsp',
    'typed.dsp',
    'welcome.dsp',
  ]);
});

test('files come in and go out, and export, wipe and import give the same workspace', async ({
  studio,
  context,
}) => {
  const { page, call, sandbox } = studio;
  const exported = (item: string) => downloaded(page, () => choose(page, 'Export', item));
  const sampler = `import("lib/tone.lib");\nprocess = 0, bright : soundfile("s[url:{'hit.wav'}]", 1) : !, !, _;`;
  const session = { filename: 'old.dsp', code: 'process = 0.1;', createdAt: 1, usageScore: 2 };
  await hand(page, 'paste', {
    'old.faustcode.json': JSON.stringify({ type: 'faustcode.session', archiveVersion: 1, session }),
    'broken.dsp': 'process = (;',
    'cut.zip': 'PK',
  });
  await expect(alert(page, 'cut.zip is damaged')).toBeVisible();
  await expect(button(rail(page), 'broken.dsp')).toBeVisible();
  await expect(button(rail(page), 'old.dsp')).toBeVisible();
  await hand(page, 'drop', {
    'hit.wav': toneWav(440),
    'tone.lib': library,
    'sampler.dsp': sampler,
  });
  await expect(page.getByText('Loaded sampler.dsp, lib/tone.lib and hit.wav.')).toBeVisible();
  expect((await call('get_history')).total).toBe(3);
  await call('save_preset', { name: 'Kept' });

  expect(await exported('Source')).toEqual({ name: 'sampler.dsp', bytes: Buffer.from(sampler) });
  expect(String((await exported('Block diagram (SVG)')).bytes)).toMatch(/<svg[^]*soundfile/);
  for (const graph of ['Signals', 'Tasks'])
    expect(String((await exported(`${graph} graph (DOT)`)).bytes)).toMatch(/digraph/);
  const entriesOf = async (item) => unzip((await exported(item)).bytes);
  const compiled = Object.keys(await entriesOf('WebAssembly with its JSON (ZIP)'));
  expect(compiled.join()).toMatch(/sampler\.wasm/);
  expect(Object.keys(await entriesOf('Patch with its files and audio (ZIP)'))).toEqual(
    expect.arrayContaining(
      ['sampler.dsp', 'lib/tone.lib', 'hit.wav', 'sampler.wav'].map((name) => `sampler/${name}`),
    ),
  );

  await editorOf(page).code.fill('process = a draft');
  await button(page, 'Back up').click();
  const backup = await downloaded(page, () => button(page, 'Download a backup').click());
  await page.keyboard.press('Escape');
  await expect(button(page, 'Back up')).toBeHidden();

  await page.goto(`${sandbox.url}/api/hello`);
  const devtools = await context.newCDPSession(page);
  await devtools.send('Storage.clearDataForOrigin', { origin: sandbox.url, storageTypes: 'all' });
  await sandbox.open(page);
  expect(await filenames(studio)).toEqual(['welcome.dsp']);
  await choose(page, 'Actions for welcome.dsp', 'Delete');
  const [picker] = await Promise.all([
    page.waitForEvent('filechooser'),
    choose(page, 'Import', 'Import files…'),
  ]);
  await picker.setFiles({ name: backup.name, mimeType: 'application/zip', buffer: backup.bytes });
  await editorOf(page).shows('process = a draft');

  const contentsOf = (entries) => ({
    ...entries,
    'famulus-workspace.json': JSON.parse(String(Buffer.from(entries['famulus-workspace.json']))),
  });
  expect(contentsOf(await entriesOf('Whole workspace (ZIP)'))).toEqual(
    contentsOf(await unzip(backup.bytes)),
  );
});
