import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import wavefile from 'wavefile';
import { encodeWav } from '../../shared/engine/audio-files/wav';
import { root } from '../../scripts/setup.js';
import { connectAssistant } from '../support/assistant';
import { expect, test } from '../support/fixtures';

function plant(dir: string, files: Record<string, string | Uint8Array>) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text);
  }
}

test('render makes a WAV of the take that its flags give, and leaves nothing behind', async ({
  sandbox,
}) => {
  const { dir } = sandbox;
  plant(dir, {
    'patches/half.lib': 'half = 0.5;',
    'patches/key.dsp': `import("half.lib");
      process = nentry("key", 0, 0, 127, 1) / 128 * button("gate"), hslider("level", 0, 0, 1, 0.01) * half;`,
  });
  const take = ['--duration', '0.5', '--rate', '8000', '--set', 'level=0.5', '--note', 'E4'];
  const { stdout } = await sandbox.run(['render', 'patches/key.dsp', '-o', 'out/key.wav', ...take]);
  expect(stdout).toMatch(/^out\/key.wav: 0.5 s, 8000 Hz, 2 ch/);
  const [key, level] = new wavefile.WaveFile(readFileSync(join(dir, 'out/key.wav'))).getSamples();
  expect([key.length, key[2000], level[2000]]).toEqual([4000, 64 / 128, 0.25]);
  expect(readdirSync(dir).filter((name) => name.startsWith('famulus-'))).toEqual([]);
});

test('check judges each file by itself, and exits 1 if one fails', async ({ sandbox }) => {
  const tone =
    'import("stdfaust.lib");\nimport("my.lib");\nprocess = os.osc(hz) * 0.3 : *(en.asr(0.05, 1, 0.1, 1));';
  plant(sandbox.dir, {
    'good/my.lib': 'hz = 440;',
    'good/tone.dsp': tone,
    'lacking/tone.dsp': tone,
    'silent.dsp': 'process = 0;',
    'good/sub/reaching.dsp': 'import("../my.lib"); process = hz;',
    'take.wav': encodeWav([new Float32Array(480)], 48_000, 'float32'),
  });
  const good = await sandbox.run(['check', 'good/tone.dsp', 'good/my.lib']);
  expect(good.stdout).toMatch(/^good\/tone.dsp: ok, score \d+\. .*A4.*\ngood\/my.lib: ok\n$/s);
  expect(good.code).toBe(0);

  const files = ['good/tone.dsp', 'lacking/tone.dsp', 'silent.dsp', 'absent.dsp'];
  files.push('good/sub/reaching.dsp', 'take.wav');
  const { code, stdout } = await sandbox.run(['check', '--json', ...files]);
  expect(JSON.parse(stdout)).toMatchObject([
    { ok: true },
    { ok: false, diagnostics: [{ file: 'lacking/tone.dsp', line: 2 }] },
    { ok: false, report: { issues: [{ kind: 'silence' }] } },
    { ok: false, error: { code: 'not_found' } },
    { report: { issues: expect.any(Array) } },
    { ok: false, error: { code: 'invalid_args' } },
  ]);
  expect(code).toBe(1);
});

test('check takes a folder, and finds what a project keeps in others', async ({ sandbox }) => {
  const tone = (file) => `import("stdfaust.lib"); import("${file}"); process = os.osc(hz) * 0.3;`;
  plant(sandbox.dir, {
    'p/lib/my.lib': 'hz = 440;',
    'p/fx/up.dsp': tone('../lib/my.lib'),
    'p/fx/inc.dsp': tone('my.lib'),
    'p/fx/link.dsp': tone('linked.lib'),
    'p/fx/part.dsp': 'gain = 0.5;',
    'p/wrapper.dsp': 'import("fx/up.dsp");',
    'p/.git/old.dsp': 'process = nope;',
    'empty/notes.txt': '',
  });
  symlinkSync('../lib/my.lib', join(sandbox.dir, 'p/fx/linked.lib'));
  symlinkSync('..', join(sandbox.dir, 'p/fx/loop'));
  const check = (...args) => sandbox.run(['check', '--duration', '0.3', ...args]);
  const [folder, alone, included, empty] = await Promise.all([
    check('p', '--json'),
    check('p/fx/inc.dsp'),
    check('p/fx/inc.dsp', '-I', 'p/lib'),
    check('empty'),
  ]);
  expect(JSON.parse(folder.stdout).map(({ file, report }) => [file, report.f0Hz])).toEqual(
    ['fx/inc.dsp', 'fx/link.dsp', 'fx/up.dsp', 'wrapper.dsp'].map((it) => [join('p', it), 440]),
  );
  expect(alone).toMatchObject({ code: 1, stdout: expect.stringContaining('with -I') });
  expect([folder.code, included.code, empty.code]).toEqual([0, 0, 1]);
});

test("render uses double precision, and a saved folder's values, on request", async ({
  sandbox,
}) => {
  plant(sandbox.dir, {
    'tiny.dsp':
      'x = hslider("x", 1, 0, 1, 0.1); process = (min(x, 1) + 1e-9 : max(0)) - x : *(1e8);',
  });
  cpSync(join(root, 'tests/fixtures/formats/folder-1'), join(sandbox.dir, 'saved'), {
    recursive: true,
  });
  const bell = 'saved/Bell 鈴.dsp';
  const lines = [
    ['tiny.dsp'],
    ['tiny.dsp', '--double'],
    [bell],
    [bell, '--saved'],
    [bell, '--preset', 'Leise'],
  ];
  const peaks = lines.map(async (line, i) => {
    const { stdout } = await sandbox.run([
      'render',
      ...line,
      '--note',
      '60',
      '--duration',
      '0.1',
      '--json',
      '-o',
      `${i}.wav`,
    ]);
    return Number((10 ** (JSON.parse(stdout).peakDbFS / 20)).toFixed(2));
  });
  expect(await Promise.all(peaks)).toEqual([0, 0.1, 0.5, 0.25, 0.1]);
  expect((await sandbox.run(['render', 'tiny.dsp', '--saved'])).stderr).toContain(
    'has no saved values',
  );
});

test('a baseline tells whether a commit changed a sound', async ({ sandbox }) => {
  const tone = (gain) => `import("stdfaust.lib"); process = os.osc(440) * ${gain};`;
  const write = (files) => plant(join(sandbox.dir, 'src'), files);
  const check = (...args) =>
    sandbox.run(['check', 'src', '--duration', '0.5', '--baseline', ...args]);
  write({ 'a.dsp': tone(0.5), 'b.dsp': tone(0.5), 'c.dsp': tone(0.5) });
  const [foreign, written] = await Promise.all([
    check('src', '--update'),
    check('kept', '--update'),
  ]);
  expect(foreign).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Nothing was written'),
  });
  expect(written.code).toBe(0);
  expect(readFileSync(join(sandbox.dir, 'kept/src/a.dsp.json')).length).toBeLessThan(6000);

  write({
    'a.dsp': tone('0.25 * 2'),
    'b.dsp': tone(0.50001),
    'c.dsp': tone(0.501),
    'd.dsp': tone(1),
  });
  const [strict, lenient] = await Promise.all([
    check('kept', '--json'),
    sandbox.run([
      'check',
      'src/c.dsp',
      '--duration',
      '0.5',
      '--baseline',
      'kept',
      '--tolerance',
      '-50',
    ]),
  ]);
  expect(JSON.parse(strict.stdout)).toMatchObject([
    { ok: true, baseline: { status: 'same', residualDb: -200 } },
    { ok: true, baseline: { status: 'same', residualDb: expect.closeTo(-94, 0) } },
    {
      ok: false,
      baseline: {
        status: 'changed',
        residualDb: -54,
        summary: expect.stringContaining('0.0174 dB louder'),
      },
    },
    { ok: false, baseline: { status: 'missing' } },
  ]);
  expect([strict.code, lenient.code]).toEqual([1, 0]);
});

test('render writes nothing when the patch does not compile', async ({ sandbox }) => {
  plant(sandbox.dir, { 'bad.dsp': '\nprocess = nope;' });
  const { code, stderr } = await sandbox.run(['render', 'bad.dsp']);
  expect(stderr).toMatch(/^bad.dsp:2: error: .*nope/m);
  expect([code, readdirSync(sandbox.dir).includes('bad.wav')]).toEqual([1, false]);
});

test("doctor's settings work with an empty PATH, from a system folder", async ({ sandbox }) => {
  const { code, stdout } = await sandbox.run(['doctor']);
  expect(code, stdout).toBe(0);
  const { famulus } = JSON.parse(stdout.slice(stdout.indexOf('{\n'))).mcpServers;
  plant(sandbox.dir, { 'at-home.dsp': 'process = 0.1;', 'Windows/win.ini': '' });
  const cwd = process.env.SYSTEMROOT ?? join(sandbox.dir, 'Windows');
  const places = {
    TMPDIR: sandbox.dir,
    HOME: sandbox.dir,
    USERPROFILE: sandbox.dir,
    SYSTEMROOT: cwd,
  };
  const env = { ...famulus.env, PATH: '', ...places };
  const { call, close } = await connectAssistant(
    new StdioClientTransport({ ...famulus, env, cwd, stderr: 'ignore' }),
  );
  try {
    expect(await call('load', { path: 'at-home.dsp' })).toMatchObject({ errors: '' });
  } finally {
    await close();
  }

  const noChrome = await sandbox.run(['doctor'], { env: { FAMULUS_CHROME: 'no-such-browser' } });
  expect(noChrome).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/FAIL +Chrome.*no-such/),
  });
});

test('--help and --version succeed, and a mistake exits 2', async ({ sandbox }) => {
  const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const lines = [['--help'], ['--version'], ['sevre'], ['render'], ['serve', '--prot', '1']];
  expect(await Promise.all(lines.map((line) => sandbox.run(line)))).toMatchObject([
    { code: 0, stdout: expect.stringContaining('famulus render FILE.dsp') },
    { code: 0, stdout: `${version}\n` },
    { code: 2, stderr: expect.stringContaining('studio, serve, mcp') },
    { code: 2, stderr: expect.stringContaining('takes one file') },
    { code: 2, stderr: expect.stringContaining('--prot') },
  ]);
});
