import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findProgram } from '../../../bridge/chrome/find.js';
import { grantAccess } from '../../../bridge/files/access';
import { resolvePaths } from '../../../bridge/files/paths';
import { putRender, renderFolder, sweepRenders } from '../../../bridge/files/renders';
import { encodeWav } from '../../../shared/engine/audio-files/wav';
import { contract } from '../../../shared/contract/protocol';
import { http } from '../../support/http';
import { openHost, connectedTab, tempFolder } from './support';

const isWindows = process.platform === 'win32';

function plant(dir: string, ...files: string[]) {
  for (const file of files) {
    fs.mkdirSync(join(dir, file, '..'), { recursive: true });
    fs.writeFileSync(join(dir, file), file);
  }
}

const refusal = (attempt: Promise<unknown>) =>
  attempt.then(
    () => null,
    ({ code }) => code,
  );

test('paths become absolute, and other arguments stay as they came', () => {
  const tool = contract.get('render_audio');
  const resolved = (path: unknown) => resolvePaths(tool, { input: { path }, preset: '~/a' }).args;
  const expected = (path: unknown) => ({ input: { path }, preset: '~/a' });
  expect(resolved('~/my takes/a.wav')).toEqual(expected(join(homedir(), 'my takes', 'a.wav')));
  expect(resolved('~a.wav')).toEqual(expected(resolve('~a.wav')));
  expect(resolved(7)).toEqual(expected(7));
  for (const args of [null, 'text', { input: 'text' }, { input: null }]) {
    expect(resolvePaths(tool, args)).toEqual({ args, paths: [] });
  }
});

describe('a call reaches', () => {
  test('only the paths that it was given, in the way that it was given them', async () => {
    const dir = tempFolder();
    plant(
      dir,
      'patch/a.dsp',
      'patch/libs/b.lib',
      'patchwork/c.dsp',
      'take.wav',
      'other.wav',
      'notes.txt',
    );
    if (!isWindows) fs.symlinkSync('notes.txt', join(dir, 'notes.lib'));
    const access = await grantAccess(
      [
        { path: join(dir, 'patch/a.dsp'), use: 'read-beside' },
        { path: join(dir, 'take.wav'), use: 'read' },
        { path: join(dir, 'out'), use: 'write' },
      ],
      null,
    );
    const may = async (use: 'read' | 'write', path: string) =>
      (await refusal(access.locate(`${dir}/${path}`, use))) === null;
    for (const path of [
      'patch/libs/b.lib',
      'take.wav',
      'out/new',
      'patchwork/c.dsp',
      'patch/../other.wav',
    ]) {
      expect(await may('read', path), path).toBe(true);
    }
    for (const path of [
      'notes.txt',
      'patch/../notes.txt',
      '',
      ...(isWindows ? [] : ['notes.lib']),
    ]) {
      expect(await may('read', path), path).toBe(false);
    }
    expect(await may('write', 'out/deep/new.wav')).toBe(true);
    for (const path of ['patch/a.dsp', 'take.wav', 'other.wav', 'out/../x']) {
      expect(await may('write', path), path).toBe(false);
    }
    const sound = await grantAccess([{ path: join(dir, 'patch/libs/b.lib'), use: 'read' }], null);
    expect(await refusal(sound.locate(join(dir, 'other.wav'), 'read'))).toBe('forbidden');
  });

  test.skipIf(isWindows)('nothing outside --files, whatever links there', async () => {
    const dir = tempFolder();
    plant(dir, 'in/a.dsp', 'out/b.dsp');
    fs.symlinkSync(join(dir, 'out'), join(dir, 'in/folder'));
    fs.symlinkSync('../out/missing.dsp', join(dir, 'in/dangling.dsp'));
    fs.symlinkSync('in', join(dir, 'alias'));
    const grant = (path: string) =>
      grantAccess([{ path: join(dir, path), use: 'write' }], [join(dir, 'alias')]);
    const inside = await grant('in');
    for (const path of ['out/b.dsp', 'in/folder/b.dsp', 'in/folder/new/c', 'in/dangling.dsp']) {
      expect(await refusal(grant(path)), path).toBe('forbidden');
      expect(await refusal(inside.locate(join(dir, path), 'write')), path).toBe('forbidden');
    }
    expect(await inside.locate(join(dir, 'alias/a.dsp'), 'read')).toBe(join(dir, 'in/a.dsp'));
  });

  test('its files until it answers, or until its job lets go', async () => {
    const { call, port, dir } = await openHost();
    plant(dir, 'take.wav');
    const path = join(dir, 'take.wav');
    const tab = await connectedTab(port);
    const reply = call('render_audio', { input: { path } });
    const { id } = await tab.next('req');
    const read = () => tab.ask({ type: 'read', call: id, path });
    expect(String((await read()).bytes)).toBe('take.wav');
    tab.send({ type: 'hold', call: id });
    tab.send({ type: 'resp', id, result: {} });
    await reply;
    expect((await read()).error).toBeUndefined();
    tab.send({ type: 'release', call: id });
    expect((await read()).error.code).toBe('forbidden');
  });
});

test('a refusal does not tell whether the path exists; an open port implies the policy', async () => {
  const { call, dir, options } = await openHost();
  const path = join(dir, 'private/take.wav');
  const failure = (path: string) =>
    call('render_audio', { input: { path } }).catch((thrown) => thrown.toJSON());
  expect((await failure(path)).code).toBe('no_webapp');
  options.public = true;
  const before = await failure(path);
  plant(dir, 'private/take.wav');
  expect(before.code).toBe('forbidden');
  expect(await failure(path)).toEqual(before);
  expect((await failure(join(await renderFolder(), 'a.wav'))).code).toBe('no_webapp');
});

describe('the render folder', () => {
  test('takes a name, never a path', async () => {
    const dir = tempFolder();
    for (const name of ['../a.wav', '/a.wav', 'a\\b.wav', 'a.sh', '.wav', '-a.wav', 'a.wav\n']) {
      expect(await refusal(putRender(name, new Uint8Array())), name).toBe('forbidden');
    }
    expect(await putRender('a-1.wav', Buffer.from('x'))).toBe(
      join(dir, 'faustcode-renders/a-1.wav'),
    );
  });

  test.skipIf(isWindows)("is this user's alone, and never a link", async () => {
    const usual = join(tempFolder(), 'faustcode-renders');
    fs.mkdirSync(usual, { mode: 0o755 });
    expect(fs.statSync(await renderFolder()).mode & 0o777).toBe(0o700);
    fs.renameSync(usual, `${usual}.elsewhere`);
    fs.symlinkSync(`${usual}.elsewhere`, usual);
    expect(await renderFolder()).toBe(`${usual}-${process.getuid!()}`);
  });

  test('leaves the same audio in place for another hour, and replaces any other', async () => {
    tempFolder();
    const path = await putRender('a.wav', Buffer.from('x'));
    fs.utimesSync(path, 1, 1);
    const { ino } = fs.statSync(path);
    await putRender('a.wav', Buffer.from('x'));
    expect(fs.statSync(path).ino).toBe(ino);
    expect(fs.statSync(path).mtimeMs).toBeGreaterThan(1000);
    expect(fs.readFileSync(await putRender('a.wav', Buffer.from('y')), 'utf8')).toBe('y');
  });

  test('shows a render only when its last piece has come, though two arrive at once', async () => {
    tempFolder();
    const put = (upload, text, hasMore) =>
      putRender('a.wav', Buffer.from(text), { upload, hasMore });
    const path = await put('first', 'ab', true);
    await put('second', 'AB', true);
    expect(fs.existsSync(path)).toBe(false);
    expect(fs.readFileSync(await put('first', 'c', false), 'utf8')).toBe('abc');
    expect(fs.readFileSync(await put('second', 'C', false), 'utf8')).toBe('ABC');
    expect(fs.readdirSync(await renderFolder())).toEqual(['a.wav']);
  });

  test('loses its files after an hour', async () => {
    tempFolder();
    for (const minutes of [59, 61]) {
      const then = new Date(Date.now() - minutes * 60_000);
      fs.utimesSync(await putRender(`${minutes}.wav`, Buffer.from('x')), then, then);
    }
    sweepRenders()();
    await expect
      .poll(async () => fs.readdirSync(await renderFolder()), { timeout: 20_000 })
      .toEqual(['59.wav']);
  });
});

describe('/api/audio', () => {
  test.each([
    [undefined, 200, '0123456789', undefined],
    ['bytes=0-0', 206, '0', 'bytes 0-0/10'],
    ['bytes=7-', 206, '789', 'bytes 7-9/10'],
    ['bytes=8-99', 206, '89', 'bytes 8-9/10'],
    ['bytes=-2', 206, '89', 'bytes 8-9/10'],
    ['bytes=10-', 416, expect.stringContaining('10 bytes'), 'bytes */10'],
    ['bytes=0-1,4-5', 200, '0123456789', undefined],
  ])('answers the range %s', async (range, ...expected) => {
    const { port } = await openHost();
    await putRender('a.wav', Buffer.from('0123456789'));
    const { status, body, headers } = await http(port, '/api/audio/a.wav', {
      headers: range ? { range } : {},
    });
    expect([status, String(body), headers['content-range']]).toEqual(expected);
  });

  test('serves nothing but renders', async () => {
    const { port, dir } = await openHost();
    plant(dir, 'secret.wav');
    for (const name of ['missing.wav', 'missing.mp3', '..%2Fsecret.wav', '../secret.wav', '']) {
      expect((await http(port, `/api/audio/${name}`)).status, name).toBe(404);
    }
  });

  test('serves MP3 where ffmpeg can make it, else the WAV', async () => {
    const { port } = await openHost();
    const tone = Float32Array.from({ length: 4800 }, (_, at) => Math.sin(at / 10) / 2);
    await putRender('tone.wav', encodeWav([tone], 48_000, 'float32'));
    await putRender('odd.wav', Buffer.from('no audio'));
    const served = async (name: string) => {
      const { headers, body } = await http(port, `/api/audio/${name}.mp3`);
      return `${headers['content-type']} ${body.toString('latin1', 0, 3)}`;
    };
    expect(await served('tone')).toBe(findProgram('ffmpeg') ? 'audio/mpeg ID3' : 'audio/wav RIF');
    expect(await served('odd')).toBe('audio/wav no ');
  });
});
