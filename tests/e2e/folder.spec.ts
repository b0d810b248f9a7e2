import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { seededRandom } from '../../shared/engine/random';
import { editorOf } from '../support/editor';
import { expect, test } from '../support/fixtures';
import { button, choose } from '../support/studio';

function writeAll(root: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
}

test('a person edits a clone in their editor and in the studio, hears it, and has a clean diff', async ({
  sandbox,
  page,
}) => {
  const root = join(sandbox.dir, 'synths');
  const main =
    'import("stdfaust.lib");\r\nimport("tuning.lib");\r\nprocess = os.osc(pitch) * 0.2;\r\n';
  writeAll(root, {
    'src/main.dsp': main,
    'src/old.dsp': 'process = 0;\n',
    'lib/tuning.lib': 'pitch = 440;\n',
  });
  const settings = [
    'user.name=t',
    'user.email=t@example.com',
    'commit.gpgsign=false',
    'core.autocrlf=false',
  ];
  const git = (...args) =>
    execFileSync('git', [...settings.flatMap((it) => ['-c', it]), ...args], {
      cwd: root,
      stdio: 'pipe',
    }).toString();
  for (const args of ['init', 'add .', 'commit -m first']) git(...args.split(' '));

  await sandbox.serve(['--tab', 'none']);
  const { call } = await sandbox.mcp(['--project', '.'], { cwd: root });
  await expect.poll(() => sandbox.log).toContain('joined');
  await sandbox.open(page);
  await expect(button(page, 'Project: synths')).toBeVisible();
  await button(page, 'Play').click();
  const hears = (hz) =>
    expect(async () => {
      const { peaks } = (await call('get_spectrum')).content;
      expect(Math.abs(peaks[0].hz / hz - 1)).toBeLessThan(0.03);
    }).toPass({ intervals: [100], timeout: 30_000 });
  await hears(440);
  writeAll(root, { 'lib/tuning.lib': 'pitch = 660;\n' });
  await hears(660);

  const editor = editorOf(page);
  await editor.goToEndOf('process');
  for (let left = 0; left < ') * 0.2;'.length; left++) await page.keyboard.press('ArrowLeft');
  await page.keyboard.type(' * 2');
  await page.keyboard.press('ControlOrMeta+Enter');
  await hears(1320);
  await expect
    .poll(() => readFileSync(join(root, 'src/main.dsp'), 'utf8'))
    .toBe(main.replace('pitch)', 'pitch * 2)'));
  expect(git('diff', '--numstat')).toBe('1\t1\tlib/tuning.lib\n1\t1\tsrc/main.dsp\n');
  git('checkout', '.');
  await hears(440);
  await editor.shows(main.replaceAll('\r', ''));

  const old = join(root, 'src/old.dsp');
  rmSync(old);
  await page.locator('.rail-row.missing').waitFor();
  await choose(page, 'Actions for synths/src/old.dsp', 'Bring back');
  await expect.poll(() => git('status', '--porcelain')).toBe('');
  await choose(page, 'Actions for synths/src/old.dsp', 'Delete');
  await expect(page.getByRole('dialog')).toContainText(old);
  await button(page.getByRole('dialog'), 'Delete').click();
  await expect.poll(() => existsSync(old)).toBe(false);
});

test('the bridge or the tab is killed in a two-way edit, and nothing acknowledged is lost', async ({
  sandbox,
}) => {
  const random = seededRandom(Number(process.env.FAMULUS_SEED ?? 1));
  const rounds = test.info().config.metadata.isThorough ? 20 : 2;
  const [outer, filename] = [join(sandbox.dir, 'outer'), 'duet/duet.lib'];
  const [root, padding] = [join(outer, 'duet'), '// padding\n'.repeat(2000)];
  const path = join(outer, filename);
  writeAll(outer, { [filename]: `editor = 0;\n${padding}// END\n`, 'beside.lib': 'beside = 0;' });
  const read = () => readFileSync(path, 'utf8');
  const isWhole = /^editor = \d+;\n(\/\/ padding\n){2000}\/\/ (m\d+ )*END\n$/;

  let bridge = await sandbox.mcp(['--project', root]);
  const text = async (session = {}) =>
    (await bridge.call('get_view_content', { view: 'dsp', filename, ...session })).content;
  const acknowledged = new Map<string, string>();
  let [saves, marks] = [0, 0];

  for (let round = 0; round < rounds; round++) {
    await text();
    let isKilled = false;
    const editing = (async () => {
      while (!isKilled) {
        const before = read();
        expect([isWhole.test(before), before.startsWith(`editor = ${saves};`)]).toEqual([
          true,
          true,
        ]);
        const after = before.replace(/\d+/, String(++saves));
        if (random() < 0.5) writeFileSync(path, after);
        else {
          writeFileSync(`${path}~`, after);
          renameSync(`${path}~`, path);
        }
        await sleep(200 * random());
      }
    })();
    const calling = (async () => {
      while (!isKilled) {
        const mark = `m${++marks} `;
        const edits = [{ find: 'END', replace: `${mark}END` }];
        const reply = await bridge.call('edit_code', { filename, edits }).catch((error) => {
          if (!isKilled) throw error;
        });
        if (reply) acknowledged.set(mark, reply.sha1);
      }
    })();
    const before = acknowledged.size;
    const killing = (async () => {
      await expect.poll(() => acknowledged.size, { intervals: [10] }).toBeGreaterThan(before + 1);
      await sleep(500 * random());
      const browser = Number([...bridge.log().matchAll(/as process (\d+)/g)].at(-1)[1]);
      process.kill(round % 2 ? browser : bridge.pid, 'SIGKILL');
      isKilled = true;
    })();
    await Promise.all([editing, calling, killing]).finally(() => (isKilled = true));
    expect(read()).toMatch(isWhole);

    if (round % 2 === 0) bridge = await sandbox.mcp(['--project', root]);
    await expect(async () => expect(await text()).toBe(read())).toPass();
    expect(read().startsWith(`editor = ${saves};`)).toBe(true);
    for (const [mark, sha1] of acknowledged) expect(await text({ sha1 })).toContain(mark);
    expect(readdirSync(outer, { recursive: true }).sort()).toEqual([
      'beside.lib',
      'duet',
      join(filename),
    ]);
    expect(readFileSync(join(outer, 'beside.lib'), 'utf8')).toBe('beside = 0;');
  }
  const onDisk = [...acknowledged.keys()].filter((mark) => read().includes(mark));
  if (rounds > 2)
    console.log(
      `${saves} saves; of ${acknowledged.size} edits acknowledged, ${onDisk.length} on disk`,
    );
  // The editor may save over an edit between its own read and write, but that is a matter of microseconds.
  expect(onDisk.length).toBeGreaterThanOrEqual(acknowledged.size - rounds);
});
