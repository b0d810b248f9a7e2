// `render` and `check` in Node's worker threads, held against the tab.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bridgePath, root } from '../../scripts/setup.js';
import { expect, test } from '../support/fixtures';

const noChrome = { env: { FAMULUS_CHROME: 'no-such-browser' } };
const examples = join(root, 'public/examples');
const soundPath = (name) => join(root, 'tests/fixtures/sounds', name);

/** The bytes of one take from the tab and from the command line. */
async function renderOnBothHosts({ call, sandbox }, path, take, flags, start = noChrome) {
  const [{ stdout, stderr, code }, tab] = await Promise.all([
    sandbox.run(['render', path, '-o', 'out.wav', '--json', ...flags], start),
    call('load', { path }).then(() => call('render_audio', { detail: 'wav', ...take })),
  ]);
  expect(code, stderr).toBe(0);
  const { path: output, fingerprint, ...facts } = JSON.parse(stdout);
  expect({ ...tab.render, warnings: tab.warnings }).toMatchObject(facts);
  return { isSame: readFileSync(output).equals(readFileSync(tab.path)), peak: facts.peakDbFS };
}

test('every example renders to the same bytes as in the tab', async ({ assistant }) => {
  test.slow();
  const take = { durationMs: 500, notes: [{ note: 48, atMs: 0 }], input: { type: 'sweep' } };
  const flags = ['--duration', '0.5', '--note', 'C3', '--input', 'sweep'];
  const silent = [];
  for (const name of readdirSync(examples).filter((name) => name.endsWith('.dsp'))) {
    const { isSame, peak } = await renderOnBothHosts(assistant, join(examples, name), take, flags);
    expect(isSame, name).toBe(true);
    if (peak < -60) silent.push(name);
  }
  expect(silent).toEqual([]);
});

test('so do resampled sounds, and AAC by way of a headless tab', async ({ assistant }) => {
  const { dir } = assistant.sandbox;
  const path = join(dir, 'sampler.dsp');
  writeFileSync(join(dir, 'tone.ogg'), readFileSync(soundPath('tone.ogg')));
  writeFileSync(path, 'process = _, (0, (+(1) ~ _) : soundfile("tone.ogg", 1) : !, !, _);');
  for (const [name, start] of [
    ['tone.flac', noChrome],
    ['aac.m4a', {}],
  ]) {
    const take = { durationMs: 300, input: { type: 'file', path: soundPath(name) } };
    const flags = ['--duration', '0.3', '--input', soundPath(name)];
    const { isSame, peak } = await renderOnBothHosts(assistant, path, take, flags, start);
    expect([isSame, peak > -7], name).toEqual([true, true]);
  }
  const args = ['render', path, '--input', soundPath('aac.m4a')];
  expect((await assistant.sandbox.run(args, noChrome)).stderr).toContain(
    'is AAC, so it needs a browser',
  );
});

test('what fails in the tab fails in the same words', async ({
  assistant: { call, fail, sandbox },
}) => {
  const patches = {
    'trap.dsp': 'process = 1 % ((+(1) ~ _) < 4800) * 0.1;',
    'memory.dsp': 'process = _@(2^28);',
    'recursion.dsp': 'f(x) = f(x + 1); process = f(0);',
    'endless.dsp': 'import("stdfaust.lib"); process = par(i, 100000, os.osc(i)) :> _;',
  };
  for (const [name, code] of Object.entries(patches)) writeFileSync(join(sandbox.dir, name), code);
  const [checked, endless] = await Promise.all([
    sandbox.run(['check', '--json', 'trap.dsp', 'memory.dsp', 'recursion.dsp'], noChrome),
    sandbox.run(['render', 'endless.dsp', '--compile-timeout', '1.5'], noChrome),
  ]);
  const submitting = (filename) => ({ filename, code: patches[filename] });
  await call('submit', submitting('trap.dsp'));
  const inTab = [
    { error: await fail('listen', {}) },
    { error: await fail('submit', submitting('memory.dsp')) },
    { diagnostics: (await call('submit', submitting('recursion.dsp'))).diagnostics },
  ];
  expect(inTab).toMatchObject([
    { error: { code: 'dsp_trap' } },
    { error: { code: 'too_large' } },
    { diagnostics: [{}] },
  ]);
  expect(JSON.parse(checked.stdout)).toMatchObject(inTab);
  expect(endless).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('stopped after 1.5 s'),
  });
});

test('the stack is deep enough for a mesh of 20 × 20', async ({ sandbox }) => {
  test.slow();
  writeFileSync(
    join(sandbox.dir, 'mesh.dsp'),
    `import("stdfaust.lib"); n = 20;
    point = 0, 0.25, 0, 0.25, 1, 0.25, 0, 0.25, 0, 0, 0, 0, 0, -1, 0, 0, 0, 0;
    process = os.impulse <: fd.stairsInterp2D(n, n, 2, 2)
      : fd.model2D(n, n, 1, 1, par(i, n * n, point)) : ba.selector(5 * n + 6, n * n);`,
  );
  const args = ['render', 'mesh.dsp', '--duration', '1ms', '--compile-timeout', '5m'];
  const { code, stderr } = await sandbox.run(args, noChrome);
  expect(code, stderr).toBe(0);
  // The wave moves one point a sample, a quarter as strong, along the 35 shortest ways there.
  const wav = readFileSync(join(sandbox.dir, 'mesh.wav'));
  expect(wav.readFloatLE(wav.indexOf('data') + 8 + 7 * 8)).toBe(35 / 4 ** 7);
});

test('`mcp` imports nothing of the engine', () => {
  const read = (name) => readFileSync(join(bridgePath, '..', name), 'utf8');
  const chunks = new Set(['famulus.js', /import\("\.\/(serve-.+?)"\)/.exec(read('famulus.js'))[1]]);
  for (const name of chunks) {
    for (const [, other] of read(name).matchAll(/^import .*"\.\/(.+)";$/gm)) chunks.add(other);
  }
  const hasEngine = (name) => /renderWav|libfaust-wasm/.test(read(name));
  expect([...chunks].filter(hasEngine)).toEqual([]);
  expect(hasEngine('render.worker.js')).toBe(true);
});
