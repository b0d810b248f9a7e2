import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from '../support/fixtures';
import { amplitudeAt } from '../support/tones';
import { readWav } from '../support/wav';
import { unzip } from '../support/zip';

// Each fixture was written by the release that brought its format, and all hold one piece of work.
const fixture = (name) => fileURLToPath(new URL(`../fixtures/formats/${name}`, import.meta.url));
const filename = 'Bell 鈴.dsp';

/** What every format holds: the patch, its library, its value and its voices. */
async function expectPatch(call) {
  expect(await call('get_state')).toMatchObject({ filename });
  expect((await call('get_polyphony')).voices).toBe(4);
  const take = { detail: 'wav', durationMs: 200, preset: 'live', polyVoices: 0 };
  const { channels } = readWav(readFileSync((await call('render_audio', take)).path));
  expect(amplitudeAt(channels[0], 660)).toBeCloseTo(0.25, 3);
}

async function expectPreset(call) {
  expect((await call('recall_preset', { name: 'Leise' })).params).toEqual({ '/dsp/level': 0.1 });
}

async function expectWholeWorkspace(call) {
  await expectPatch(call);
  expect((await call('list_sessions', { filename })).sessions).toMatchObject([
    { label: 'from the library', author: 'person', current: true },
    { label: 'first try', author: 'Fixture' },
  ]);
  expect((await call('get_view_content', { view: 'dsp' })).draft).toContain('// half a thou');
  expect((await call('list_sounds')).sounds).toMatchObject([{ name: 'hit.wav', durationMs: 10 }]);
  const input = { type: 'sound', name: 'hit.wav' };
  const through = { filename: 'wire.dsp', detail: 'light', durationMs: 10, input };
  expect((await call('render_audio', through)).render.peakDbFS).toBeCloseTo(-6.02, 1);
  const state = await call('get_state');
  expect(state.view).toBe('signals');
  expect(state.notices).toBeUndefined();
}

test('a workspace of format 1 opens whole, with its undo history', async ({
  studio: { call, page, sandbox },
}) => {
  const files = Object.entries(await unzip(readFileSync(fixture('workspace-1.zip'))));
  await page.goto(`${sandbox.url}/api/hello`);
  await page.evaluate(
    async (files) => {
      const origin = await navigator.storage.getDirectory();
      await origin.removeEntry('famulus', { recursive: true });
      for (const [path, bytes] of files) {
        const parts = ['famulus', ...path.split('/')];
        let folder = origin;
        for (const name of parts.slice(0, -1))
          folder = await folder.getDirectoryHandle(name, { create: true });
        const file = await folder.getFileHandle(parts.at(-1), { create: true });
        await new Blob([new Uint8Array(bytes)]).stream().pipeTo(await file.createWritable());
      }
    },
    files.map(([path, bytes]) => [path, [...bytes]]),
  );
  await sandbox.open(page);
  await expectWholeWorkspace(call);
  expect((await call('undo')).label).toBe('set level to 0.25');
  await expectPreset(call);
});

test('a link, a saved folder and an archive of format 1 open whole', async ({
  assistant: { call },
}) => {
  await call('load', { link: readFileSync(fixture('link-1.txt'), 'utf8') });
  await expectPatch(call);
  await call('undo');

  await call('load', { path: fixture('folder-1') });
  await expectPatch(call);
  await expectPreset(call);
  await call('undo');
  await call('undo');

  expect((await call('list_sessions')).total).toBe(0);
  await call('load', { path: fixture('archive-1.zip') });
  await expectWholeWorkspace(call);
  await expectPreset(call);
});
