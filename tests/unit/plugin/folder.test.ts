import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { grantAccess } from '../../../bridge/files/access';
import { defaults } from '../../../bridge/options';
import { chooseFormats } from '../../../bridge/plugins/build';
import { buildForTab } from '../../../bridge/plugins/for-tab';
import { installPlugins } from '../../../bridge/plugins/install';
import { describeInstall, findToolchain } from '../../../bridge/plugins/toolchain';
import { encodeWav } from '../../../shared/engine/audio-files/wav';
import { buildPatch } from '../../../shared/engine/measure/patch';
import { exportPluginSource } from '../../../shared/engine/plugin/export';
import { madeByFamulus } from '../../../shared/engine/plugin/identity';
import { renderApi } from '../../../shared/engine/workers/render-api';
import { compileService } from '../../support/faust';
import { plant } from '../../support/sharing';

let dir: string;
beforeEach(() => void (dir = mkdtempSync(join(tmpdir(), 'famulus-'))));
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(dir, { recursive: true });
});

const click = { sampleRate: 22_050, channels: [Float32Array.of(1, 0)] };

/** Exports a source into a folder in memory. */
async function exportTo(disk: Map<string, Uint8Array>, given, more = {}) {
  const source = { filename: 'a.dsp', files: {}, ...given };
  const { program } = await compileService.compile(source);
  const settings = { values: {}, voices: null, presets: [{ name: 'Up', params: { '/dsp/a': 1 } }] };
  const request = {
    patch: buildPatch({ filename: source.filename, sha1: '' }, program, settings),
    ...{ source, preset: 'live', signal: new AbortController().signal },
    render: { run: async (job) => job(renderApi) },
    sounds: {
      named: async (name, sampleRate) => ({ sha1: name, sound: { ...click, sampleRate } }),
    },
    readSoundFile: async () => encodeWav(click.channels, click.sampleRate),
  };
  return exportPluginSource(
    { ...request, ...more },
    {
      path: 'out',
      list: async () => [...disk.keys()].map((path) => ({ name: path.split('/')[0] })),
      read: async (path) => disk.get(path),
      write: async (path, bytes) => void disk.set(path, bytes),
      remove: async (path) => void disk.delete(path),
    },
  );
}

const sliders = (...names: string[]) => ({
  code: `process = ${names.map((name) => `hslider("${name}", 0, 0, 1, 0.1)`).join(' + ')};`,
});

test('nothing is written for a patch that cannot be a plugin, or into a folder of other files', async () => {
  const [empty, used] = [new Map(), new Map([['notes.txt', new Uint8Array()]])];
  await expect(exportTo(empty, { code: 'process = par(i, 65, i);' })).rejects.toThrow(/65 outputs/);
  await expect(exportTo(empty, sliders('a'), { preset: 'Down' })).rejects.toThrow(/no preset/);
  await expect(exportTo(used, sliders('a'))).rejects.toMatchObject({ code: 'conflict' });
  expect([empty.size, used.size]).toEqual([0, 1]);
});

test('a second export keeps the places of parameters and the files of others, and removes its own old ones', async () => {
  const disk = new Map([
    [
      'famulus-plugin.json',
      readFileSync(join(import.meta.dirname, '../../fixtures/formats/plugin-1.json')),
    ],
  ]);
  disk.set('faust/old.lib', new Uint8Array()).set('notes.txt', new Uint8Array());
  const { spec, files } = await exportTo(disk, sliders('a', 'c'), { preset: 'Up' });
  expect(spec.parameters).toEqual(['/b', '/c', '/a']);
  expect(spec.presets[0].values).toEqual([1, 0]);
  expect([...disk.keys()].sort()).toEqual([...files, 'notes.txt'].sort());
  expect((await exportTo(disk, sliders('b'))).spec.parameters).toEqual(['/b']);
  expect((await exportTo(disk, sliders('a'), { name: 'Other' })).spec.parameters).toEqual(['/a']);
});

test.for(['../mine', '/etc/mine', 'a/../../mine', 'C:mine', '..\\mine'])(
  'a manifest that names %s is refused',
  async (path) => {
    const manifest = {
      type: 'famulus.plugin',
      version: 1,
      name: 'a',
      files: [path],
      parameters: [],
    };
    const disk = new Map([['famulus-plugin.json', Buffer.from(JSON.stringify(manifest))]]);
    await expect(exportTo(disk, sliders('a'))).rejects.toThrow(/damaged/);
  },
);

test('faust/ holds the patch with its libraries and sounds, and compiles there', async () => {
  const disk = new Map();
  const { spec } = await exportTo(disk, {
    filename: '/home/me/keys/a.dsp',
    code: `import("lib/x.lib"); process = x + library("../shared/x.lib").x + library("y.lib").y
      + (0, 0 : soundfile("s [url:{'../hits/click.wav'}]", 1) : !, !, _);`,
    files: {
      '/home/me/keys/lib/x.lib': 'x = 1;',
      '/home/me/shared/x.lib': 'x = 2;',
      '/opt/y.lib': 'y = 4;',
    },
    sounds: ['/home/me/hits/click.wav'],
    projects: [{ folder: '', includePaths: ['/opt/'] }],
  });
  expect(spec.sounds).toMatchObject([{ sampleRate: 22_050, frames: 2 }]);
  const paths = [...disk.keys()].filter((path) => path.startsWith('faust/'));
  expect(paths.map((path) => path.slice(6)).sort()).toEqual([
    'a.dsp',
    'click.wav',
    'lib/x.lib',
    'x.lib',
    'y.lib',
  ]);
  const {
    'faust/a.dsp': code,
    'faust/click.wav': _,
    ...files
  } = Object.fromEntries(paths.map((path) => [path, Buffer.from(disk.get(path)).toString()]));
  const projects = [{ folder: '', includePaths: [] }];
  const { program } = await compileService.compile({
    filename: 'faust/a.dsp',
    code,
    files,
    sounds: ['faust/click.wav'],
    projects,
  });
  expect(program.uses).toHaveLength(3);
  expect([program.notes ?? [], [...(program.missingSounds ?? [])]]).toEqual([[], []]);
});

test.for([
  [
    'linux',
    'ID=ubuntu\nID_LIKE=debian',
    /^Run `sudo apt install cmake g\+\+ make dpf-source`, and/,
  ],
  [
    'linux',
    'ID="rocky"\nID_LIKE="rhel fedora"',
    /`sudo dnf install cmake gcc-c\+\+ make`, then `git clone .*DPF"`.*checkout \w{40}`/,
  ],
  ['linux', 'ID=nixos', /your package manager's command for CMake/],
  ['darwin', '', /`brew install cmake`, then `xcode-select --install`, then `git clone/],
  ['win32', '', /`winget install Kitware.CMake`, then `winget install Microsoft.VisualStudio/],
])('the hint on %s with %j', ([platform, osRelease, hint]) => {
  const system = { platform, env: {}, dataDir: '/data' };
  expect(describeInstall(['CMake', 'a C++ compiler', 'DPF'], system, osRelease)).toMatch(hint);
});

test('missing tools are named', async () => {
  await expect(
    findToolchain({ platform: 'linux', env: { PATH: dir, DPF_DIR: dir }, dataDir: dir }),
  ).rejects.toMatchObject({
    message: 'A build needs CMake, a C++ compiler and DPF, which were not found.',
    hint: expect.stringContaining(`DPF_DIR is ${dir}`),
  });
  expect(chooseFormats(undefined, 'darwin')).toContain('au');
  expect(() => chooseFormats(['au'], 'linux')).toThrow(/only on macOS/);
});

test('a tab gets no build from a confined or exposed bridge, nor outside its path', async () => {
  const access = await grantAccess([{ path: join(dir, 'out'), use: 'write' }], null);
  const request = { path: join(dir, 'out'), access, spec: Buffer.from('{}') };
  for (const options of [{ files: [dir] }, { public: true }, { host: 'studio.example' }]) {
    await expect(buildForTab({ ...defaults, ...options }, request)).rejects.toThrow(
      /starts no compiler/,
    );
  }
  await expect(buildForTab(defaults, { ...request, path: dir })).rejects.toThrow(/may not write/);
  await expect(buildForTab(defaults, request)).rejects.toThrow(/The plugin is damaged/);
  expect(readdirSync(dir)).toEqual([]);
});

test('an install replaces only a plugin that Famulus made', async () => {
  vi.stubEnv('HOME', dir).stubEnv('USERPROFILE', dir);
  plant(dir, {
    'built/a.vst3/Contents/a.so': `new ${madeByFamulus}`,
    'built/a.clap': `new ${madeByFamulus}`,
    '.vst3/a.vst3/Contents/old.so': `old ${madeByFamulus}`,
    '.clap/a.clap': 'bought',
  });
  const built = ['vst3', 'clap'].map((format) => ({
    format,
    path: join(dir, `built/a.${format}`),
  }));
  const install = () => installPlugins(built, { platform: 'linux', env: {} });
  await expect(install()).rejects.toMatchObject({ code: 'conflict' });
  expect(readFileSync(join(dir, '.clap/a.clap'), 'utf8')).toBe('bought');
  expect(existsSync(join(dir, '.vst3/a.vst3/Contents/old.so'))).toBe(true);

  rmSync(join(dir, '.clap'), { recursive: true });
  await install();
  expect(readdirSync(join(dir, '.vst3'), { recursive: true }).sort()).toEqual([
    'a.vst3',
    join('a.vst3', 'Contents'),
    join('a.vst3', 'Contents', 'a.so'),
  ]);
  expect(readFileSync(join(dir, '.clap/a.clap'), 'utf8')).toMatch(/^new/);
});
