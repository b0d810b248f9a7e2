import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, linkSync, lstatSync, mkdirSync, readFileSync } from 'node:fs';
import { renameSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { sync } from '../../../app/services/sync/sync';
import { isMissingOnDisk, latestCommit, versionsOf } from '../../../app/workspace/sessions';
import { encodeWav } from '../../../shared/engine/audio-files/wav';
import { saves, setUp } from './support';

const patch = (a = 1, b = 2) => `a = ${a};\n// one\n// two\nb = ${b};\nprocess = (a + b) / 100;\n`;
const user = 'import("gain.lib");\nprocess = gain;\n';
const tree = { 'src/a.dsp': patch(), 'src/main.dsp': user, 'lib/gain.lib': 'gain = 0.5;\n' };
const slowly = { timeout: 20_000 };
const onUnix = test.skipIf(process.platform === 'win32');

async function opened(files = tree, ...options) {
  const project = await setUp(files, ...options);
  const workspace = () => project.tab().store.workspace;
  return {
    ...project,
    reply: await project.open(),
    versions: (name) => versionsOf(workspace(), `synth/${name}`),
    isMissing: (name) => isMissingOnDisk(workspace(), `synth/${name}`),
    async peakDb() {
      const take = { filename: 'synth/src/main.dsp', detail: 'light', durationMs: 20 };
      return Math.round((await project.call('render_audio', take)).render.peakDbFS);
    },
  };
}

describe('from the disk', () => {
  test('changes that come faster than they are synced share a sync, so no backlog grows', async () => {
    const { app } = (await opened()).tab();
    const [project] = app.projects.all;
    await project.syncs.drained();
    const scan = vi.spyOn(project.disk, 'scan');
    const first = sync(app, project);
    await expect.poll(() => scan.mock.calls.length, { interval: 1 }).toBe(1);
    await Promise.all([first, ...Array.from({ length: 20 }, () => sync(app, project))]);
    expect(scan).toHaveBeenCalledTimes(2);
  });

  test('opening takes sources and sounds, passes over the rest, and is no undo step', async () => {
    const { reply, call, peakDb, list, open } = await opened({
      ...tree,
      'hit.wav': encodeWav([new Float32Array(480)], 48_000, 'float32'),
      'broken.wav': 'no sound',
      'binary.lib': Uint8Array.of(1, 0, 0, 0, 0, 0, 0, 2, 255),
      '.git/x.dsp': '',
      'node_modules/x.dsp': '',
      'notes.txt': '',
      '.famulus-00000000-0000-0000-0000-000000000000': 'left by a killed bridge',
    });
    expect(reply).toMatchObject({ folder: 'synth', filename: 'synth/src/main.dsp' });
    const names = ['hit.wav', 'lib/gain.lib', 'src/a.dsp', 'src/main.dsp'];
    expect(reply.files).toEqual(names.map((name) => `synth/${name}`));
    expect(reply.warnings.join()).toMatch(/binary\.lib was not read.*broken\.wav was not read/);
    expect(await peakDb()).toBe(-6);
    expect((await call('get_history')).total).toBe(0);
    expect(list().join()).not.toContain('.famulus');
    expect(await open()).toEqual(reply);
  });

  test.for(Object.entries(saves))('a save %s makes one version', async ([, save]) => {
    const { path, shows, versions, call, isMissing } = await opened();
    await save(path('src/a.dsp'), patch(3));
    await shows('src/a.dsp', patch(3));
    await save(path('src/a.dsp'), patch(3));
    expect((await call('get_history')).total).toBe(0);
    expect(versions('src/a.dsp').map(({ author }) => author.name)).toEqual(['disk', 'disk']);
    expect(isMissing('src/a.dsp')).toBe(false);
  });

  test('a git checkout changes, adds and removes many files, and the way back is clean', async () => {
    const many = (n) => Array.from({ length: 40 }, (_, at) => [`many/${at}.dsp`, patch(at, n)]);
    const project = await opened({ ...tree, ...Object.fromEntries(many(1)) });
    const { root, write, path, shows, isMissing, peakDb, versions } = project;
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
    for (const args of ['init -b one', 'add .', 'commit -m one', 'checkout -b two'])
      git(...args.split(' '));
    for (const [name, text] of many(2)) write(name, text);
    rmSync(path('lib'), { recursive: true });
    write('other/gain.lib', 'gain = 0.25;\n');
    for (const args of ['add .', 'commit -m two', 'checkout one', 'checkout two'])
      git(...args.split(' '));

    await expect.poll(() => isMissing('lib/gain.lib'), slowly).toBe(true);
    for (const [name, text] of many(2)) await shows(name, text);
    expect(await peakDb()).toBe(-12);
    git('checkout', 'one');
    await expect.poll(() => isMissing('other/gain.lib'), slowly).toBe(true);
    for (const [name, text] of many(1)) await shows(name, text);
    expect(await peakDb()).toBe(-6);
    expect([git('status', '--porcelain'), versions('many/7.dsp').length]).toEqual(['', 3]);
  });

  test('a file that vanishes stays away until it is brought back, in its old form', async () => {
    const crlf = patch().replaceAll('\n', '\r\n');
    const { path, isMissing, submit, read, call, list } = await opened({
      ...tree,
      'src/a.dsp': crlf,
    });
    rmSync(path('src'), { recursive: true });
    await expect.poll(() => isMissing('src/a.dsp') && isMissing('src/main.dsp'), slowly).toBe(true);
    await submit('lib/gain.lib', 'gain = 1;');
    expect(list()).toEqual(['lib/gain.lib']);
    expect(await call('list_files')).toMatchObject({
      total: 1,
      missing: ['synth/src/a.dsp', 'synth/src/main.dsp'],
    });
    await submit('src/a.dsp', patch());
    await call('restore_file', { filename: 'synth/src/main.dsp' });
    expect([read('src/a.dsp'), read('src/main.dsp'), isMissing('src/a.dsp')]).toEqual([
      crlf,
      user,
      false,
    ]);
  });

  test('an include path outside the folder is followed, and never written', async () => {
    const { write, open, shows, submit, call, list } = await setUp({ 'main.dsp': user });
    write('../common/gain.lib', 'gain = 0.5;');
    expect((await open({ includePaths: ['../common', 'none'] })).warnings.join()).toContain(
      'none holds no',
    );
    expect((await call('get_errors')).errors).toBe('');
    await expect(submit('common/gain.lib', 'gain = 1;')).rejects.toMatchObject({
      code: 'forbidden',
    });
    await submit('common/new.lib', 'x = 1;');
    write('../common/gain.lib', 'gain = 0.25;');
    await shows('common/gain.lib', 'gain = 0.25;');
    expect(list()).toEqual(['main.dsp']);
  });

  test('values follow a control that a save renames, and a file that is moved', async () => {
    const slider = (name) => `process = hslider("${name}", 0, 0, 1, 0.1);`;
    const { call, write, path } = await opened({ 'a.dsp': slider('level') });
    const values = async () => (await call('get_run_params')).params;
    await call('set_run_params', { params: { level: 0.5 } });
    write('a.dsp', slider('volume'));
    await expect
      .poll(async () => Object.entries(await values()).join(), slowly)
      .toMatch(/volume,0.5/);
    renameSync(path('a.dsp'), path('b.dsp'));
    await expect.poll(async () => (await call('get_state')).filename, slowly).toBe('synth/b.dsp');
    expect(Object.values(await values())).toEqual([0.5]);
  });

  test('a folder that is moved away is not made anew', async () => {
    const { root, submit } = await opened();
    renameSync(root, `${root} moved`);
    expect((await submit('src/a.dsp', patch(5))).warnings.join()).toContain('Not yet on disk');
    expect(existsSync(root)).toBe(false);
  });
});

describe('to the disk', () => {
  test('commits, renames and deletions are written, with their undo and redo', async () => {
    const { edit, submit, read, call, list } = await opened({ 'a.dsp': patch() });
    const state = () => list().map((name) => [name, read(name)]);
    const states = [state()];
    const steps = [
      () => edit('a.dsp', 'a = 1', 'a = 3'),
      () => call('rename_file', { filename: 'synth/a.dsp', to: 'synth/new/b.dsp' }),
      () => submit('new/b.dsp', patch(4)),
      () => call('delete_file', { filename: 'synth/new/b.dsp' }),
    ];
    for (const step of steps) states.push((await step(), state()));
    expect(states).toEqual([
      [['a.dsp', patch()]],
      [['a.dsp', patch(3)]],
      [['new/b.dsp', patch(3)]],
      [['new/b.dsp', patch(4)]],
      [],
    ]);
    for (const expected of states.toReversed().slice(1))
      expect((await call('undo'), state())).toEqual(expected);
    for (const expected of states.slice(1)) expect((await call('redo'), state())).toEqual(expected);
  });

  test('looking at an old version writes nothing, and only delete_file removes a file', async () => {
    const { submit, read, call, versions, list, text } = await opened({ 'a.dsp': patch() });
    const latest = await submit('a.dsp', patch(3));
    await call('set_session', { filename: 'synth/a.dsp', sha1: versions('a.dsp')[0].sha1 });
    await submit('b.dsp', patch(4));
    expect(read('a.dsp')).toBe(patch(3));
    expect((await call('undo')).warnings.join()).toContain('back in the project: synth/b.dsp');
    await expect(call('delete_session', { sha1: latest.sha1 })).rejects.toMatchObject({
      code: 'conflict',
    });
    await call('rename_file', { filename: 'synth/b.dsp', to: 'out.dsp' });
    expect([list(), await text('b.dsp')]).toEqual([['a.dsp', 'b.dsp'], patch(4)]);
    await submit('a.dsp', patch());
    expect(read('a.dsp')).toBe(patch());

    await call('close_project');
    await call('delete_file', { filename: 'synth/a.dsp' });
    await submit('b.dsp', patch(9));
    expect([read('a.dsp'), read('b.dsp')]).toEqual([patch(), patch(4)]);
  });

  const accented = (a) => `// café, déjà vu\n${patch(a)}`;
  const forms = {
    'UTF-8 with a mark': (text) => Buffer.from(`\uFEFF${text}`),
    CRLF: (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
    CR: (text) => Buffer.from(text.replaceAll('\n', '\r')),
    'mixed line ends': (text) => Buffer.from(text.replace(/(;|one)\n/g, '$1\r\n')),
    'no last line end': (text) => Buffer.from(text.trimEnd()),
    'Windows-1252': (text) => Buffer.from(text, 'latin1'),
    'UTF-16': (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
    'big-endian UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  };
  test('a file keeps its encoding, mark and line ends, or is not written', async () => {
    const files = Object.entries(forms).map(([name, form]) => [`${name}.dsp`, form(accented(1))]);
    const { edit, path } = await opened(Object.fromEntries(files));
    for (const [name, form] of Object.entries(forms)) {
      await edit(`${name}.dsp`, 'a = 1', 'a = 7');
      expect(readFileSync(path(`${name}.dsp`)), name).toEqual(form(accented(7)));
    }
    const { warnings } = await edit('Windows-1252.dsp', 'one', '→');
    expect(warnings.join()).toMatch(/not written.*windows-1252/);
    expect(readFileSync(path('Windows-1252.dsp'))).toEqual(forms['Windows-1252'](accented(7)));
  });

  onUnix('a file keeps its mode and its links; what leads outside is read-only', async () => {
    const { dir, path, open, submit, read, shows, call } = await setUp({
      'a.dsp': patch(),
      'locked.dsp': patch(),
    });
    const outside = (name) => join(dir, 'outside', name);
    mkdirSync(outside(''));
    for (const name of ['o.dsp', 'h.dsp', 'secret']) writeFileSync(outside(name), patch());
    chmodSync(path('a.dsp'), 0o750);
    chmodSync(path('locked.dsp'), 0o444);
    symlinkSync('a.dsp', path('soft.dsp'));
    linkSync(path('a.dsp'), path('hard.dsp'));
    linkSync(outside('h.dsp'), path('h.dsp'));
    for (const [target, name] of [
      ['o.dsp', 'o.dsp'],
      ['secret', 's.dsp'],
      ['', 'far'],
      ['..', 'loop'],
    ])
      symlinkSync(outside(target), path(name));
    expect((await open()).files.join()).not.toMatch(/\/s\.dsp|loop/);

    await submit('soft.dsp', patch(3));
    for (const name of ['a.dsp', 'hard.dsp']) await shows(name, patch(3));
    const { mode, nlink } = statSync(path('a.dsp'));
    expect([mode & 0o777, nlink, lstatSync(path('soft.dsp')).isSymbolicLink()]).toEqual([
      0o750,
      2,
      true,
    ]);

    for (const name of ['o.dsp', 'far/o.dsp', 'h.dsp', 'locked.dsp']) {
      const filename = `synth/${name}`;
      const forbidden = { code: 'forbidden', message: expect.stringContaining('read-only') };
      await expect(submit(name, patch(4))).rejects.toMatchObject(forbidden);
      await expect(call('delete_file', { filename })).rejects.toMatchObject(forbidden);
      await expect(call('rename_file', { filename, to: 'synth/z.dsp' })).rejects.toMatchObject(
        forbidden,
      );
      expect(read(name)).toBe(patch());
    }
    for (const name of ['../new.dsp', '.git/new.dsp', 'x//new.dsp']) {
      await expect(submit(name, patch(4))).rejects.toMatchObject({ code: 'invalid_args' });
    }
    expect((await submit('far/new.dsp', patch(4))).warnings[0]).toContain('outside the project');
    expect(existsSync(outside('new.dsp'))).toBe(false);
    await saves['by rename'](outside('o.dsp'), patch(6));
    await shows('o.dsp', patch(6));
  });
});

describe('from both sides', () => {
  test('changes made with no bridge merge, or else the disk stands and both are told', async () => {
    const files = { 'a.dsp': patch(), 'b.dsp': patch(), 'c.dsp': patch() };
    const { restartBridge, submit, write, open, read, text, versions, notices, path, tab } =
      await opened(files);
    await restartBridge();
    for (const name in files) await submit(name, patch(3));
    write('a.dsp', patch(1, 4));
    write('b.dsp', patch(5));
    rmSync(path('c.dsp'));
    const { warnings } = await open();

    expect([read('a.dsp'), await text('a.dsp')]).toEqual([patch(3, 4), patch(3, 4)]);
    expect([read('b.dsp'), await text('b.dsp')]).toEqual([patch(5), patch(5)]);
    expect(await tab().texts.get(versions('b.dsp')[1].sha1)).toBe(patch(3));
    expect(existsSync(path('c.dsp'))).toBe(false);
    expect(warnings).toEqual([
      expect.stringMatching(/b\.dsp was changed.*version 2/),
      expect.stringMatching(/c\.dsp was removed.*version 2/),
    ]);
    expect(await notices()).toEqual(warnings);
  });

  test('a save during the compile of a commit is merged with it', async () => {
    const { tab, write, submit, read, text, call } = await opened({ 'a.dsp': patch() });
    const { app } = tab();
    const { compiler } = app;
    const compile = async (...args) => {
      app.compiler = compiler;
      write('a.dsp', patch(1, 4));
      await call('sync_project', { path: app.projects.all[0].path });
      return compiler.compile(...args);
    };
    app.compiler = { ...compiler, compile };
    await submit('a.dsp', patch(3));
    expect([read('a.dsp'), await text('a.dsp')]).toEqual([patch(3, 4), patch(3, 4)]);
  });

  onUnix('a slow save that a commit cuts in two still reaches the file', async () => {
    const { path, shows, edit, read } = await opened({ 'a.lib': 'a = 1;\nb = 2;\n' });
    const file = openSync(path('a.lib'), 'w');
    writeSync(file, 'a = 3;\n');
    await shows('a.lib', 'a = 3;\n');
    await edit('a.lib', '3', '4');
    writeSync(file, 'b = 5;\n');
    closeSync(file);
    await shows('a.lib', 'a = 3;\nb = 5;\n');
    expect(read('a.lib')).toBe('a = 3;\nb = 5;\n');
  });

  test('undo and redo leave later saves in place', async () => {
    const { submit, write, shows, call, read, text } = await opened({ 'a.dsp': patch() });
    await submit('a.dsp', patch(3));
    write('a.dsp', patch(3, 4));
    await shows('a.dsp', patch(3, 4));
    expect((await call('undo'), read('a.dsp'))).toBe(patch(1, 4));
    expect((await call('redo'), read('a.dsp'))).toBe(patch(3, 4));
    write('a.dsp', patch(5, 4));
    await shows('a.dsp', patch(5, 4));
    expect((await call('undo')).warnings.join()).toContain('do not merge');
    expect([read('a.dsp'), await text('a.dsp')]).toEqual([patch(5, 4), patch(5, 4)]);
  });

  test("a save keeps the person's typing", async () => {
    const { write, shows, call, tab } = await opened({ 'a.dsp': patch() });
    const { filename, sha1 } = latestCommit(tab().store.workspace, 'synth/a.dsp')!;
    await tab().person('set_draft', { filename, sha1, text: patch(3) });
    write('a.dsp', patch(1, 4));
    await shows('a.dsp', patch(1, 4));
    expect((await call('get_view_content', { view: 'dsp', filename })).draft).toBe(patch(3, 4));
  });

  test('what was loaded, or changed before the first opening, is never written', async () => {
    const { call, root, submit, open, read, write, text, list } = await setUp({ 'a.dsp': patch() });
    await call('load', { path: root });
    await submit('a.dsp', patch(3));
    await submit('b.dsp', patch(3));
    await open();
    expect([list(), read('a.dsp'), await text('a.dsp')]).toEqual([['a.dsp'], patch(), patch()]);

    await call('close_project', { path: root });
    write('a.dsp', patch(4));
    await call('load', { path: root });
    write('a.dsp', patch());
    await open();
    expect([read('a.dsp'), await text('a.dsp')]).toEqual([patch(), patch()]);
    write('a.dsp', patch(4));
    await call('sync_project', { path: root });
    await call('undo');
    expect([read('a.dsp'), await text('a.dsp')]).toEqual([patch(4), patch(4)]);
  });
});

describe('the right to the folder', () => {
  test('it comes only from a client, within --files, and ends with close_project', async () => {
    const { dir, root, path, call, open, tab } = await setUp(tree, (dir) => ({
      files: [join(dir, 'synth')],
    }));
    const code = (promise) =>
      promise.then(
        () => 'done',
        (failure) => failure.code,
      );
    expect(await code(tab().person('open_project', { path: root }))).toBe('forbidden');
    expect(await code(call('sync_project', { path: root }))).toBe('forbidden');
    expect(await code(call('open_project', { path: dir }))).toBe('forbidden');
    expect(await code(call('open_project', { path: path('nothing') }))).toBe('not_found');
    expect(await code(call('open_project', { path: path('src/a.dsp') }))).toBe('invalid_args');
    expect(await code(open({ includePaths: ['../far'] }))).toBe('forbidden');
    expect(await code(call('sync_project', { path: root }))).toBe('forbidden');

    writeFileSync(join(dir, 'far.dsp'), patch());
    if (process.platform !== 'win32') symlinkSync(join(dir, 'far.dsp'), path('far.dsp'));
    expect((await open({ includePaths: ['lib/', path('src'), '.'] })).files).toHaveLength(3);
    expect(tab().store.workspace.projects.get('synth').includePaths).toEqual(['lib', 'src', '.']);
    expect(await code(call('open_project', { path: path('src') }))).toBe('conflict');
    expect((await call('get_state')).projects).toEqual([{ folder: 'synth', path: root }]);
    const [{ disk }] = tab().projects.all;
    await call('close_project');
    expect(await code(disk.scan())).toBe('forbidden');
    expect(await code(call('close_project'))).toBe('not_found');
  });
});
