// What can be known of a plugin's sources without a C compiler. tests/plugins/ builds them.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { generateBuildFiles } from '../../../shared/engine/plugin/build-files';
import { cDouble, cFloat, cString } from '../../../shared/engine/plugin/c-text';
import { identify } from '../../../shared/engine/plugin/identity';
import { pluginSpec } from '../../../shared/engine/plugin/spec';
import { seededRandom } from '../../../shared/engine/random';
import { pack } from '../../support/plugin';

const root = join(import.meta.dirname, '../../..');
const epiano = () => pack(readFileSync(join(root, 'public/examples/epiano.dsp'), 'utf8'));
const slider = (label: string, range = '0.5, 0, 1, 0.01') => `hslider("${label}", ${range})`;

/** C with its comments and strings taken out. */
const bareCode = (text: string) => text.replace(/"(\\.|[^"\\\n])*"|\/\/.*/g, '');

test('the folder has every template, and all that they include or call', async () => {
  const { files, summary } = await epiano();
  expect(summary).toBe('It is an instrument with 12 voices, 2 outputs and 7 parameters.');
  const templates = readdirSync(join(root, 'shared/engine/plugin/template'), { recursive: true })
    .map((path) =>
      path.replaceAll('\\', '/').replace('workflow.yml', '.github/workflows/build.yml'),
    )
    .filter((path) => path.includes('.'));
  expect(Object.keys(files)).toEqual(expect.arrayContaining(templates));
  for (const [path, text] of Object.entries(files)) {
    expect(text, path).not.toMatch(/undefined|\[object|(?<!\$)\{\{\w+\}\}/);
    for (const [, name] of text.matchAll(/#include "((?!Distrho).*)"/g)) {
      const places = [posix.dirname(path), 'dsp'].map((folder) => posix.join(folder, name));
      expect(
        places.some((place) => place in files),
        `${path} includes ${name}`,
      ).toBe(true);
    }
  }

  const code = bareCode(files['dsp/generated/code.h']);
  const defined = [...code.matchAll(/^static inline \w+ (\w+)\(.*\{$/gm)].map(([, name]) => name);
  const called = code.match(/\b(process|effect|math|quick|foreign)_\w+(?=\()/g);
  expect(new Set(defined)).toEqual(new Set(called));
  expect(defined).toEqual(
    expect.arrayContaining(['process_compute', 'effect_compute', 'quick_sinf']),
  );
  expect(
    parse(files['.github/workflows/build.yml']).jobs.build.strategy.matrix.include,
  ).toHaveLength(3);
  expect(files['LICENSES.md']).toMatch(/reverbs\.lib|filters\.lib/);
});

test('every access is within the state, or is checked', async () => {
  const { files, spec } = await pack('process = @(hslider("delay", 9, 0, 99, 1)) : + ~ _;');
  const accesses = [
    ...files['dsp/generated/code.h'].matchAll(/(?:load|store)_\w+\((\w+) \+ (\w+)/g),
  ];
  const unchecked = accesses.filter(([, , offset]) => offset !== 'inside');
  expect(unchecked.length).toBeGreaterThan(5);
  expect(accesses.length).toBeGreaterThan(unchecked.length);
  for (const [, base, offset] of unchecked) {
    expect(base === 'state' && Number(offset) + 4 <= spec.process.stateBytes).toBe(true);
  }
});

test.for([
  ['effect', `process = *(${slider('gain')}) * checkbox("gate");`, ['/gain', '/gate']],
  ['generator', `process = ${slider('freq')} + ${slider('fixed', '1, 1, 1, 1')};`, ['/freq']],
  ['instrument', `process = ${slider('freq')} * button("gate") * ${slider('tone')};`, ['/tone']],
])('the %s has parameters for all that notes do not set', async ([kind, code, parameters]) => {
  expect((await pack(code)).spec).toMatchObject({ kind, parameters });
});

test('a parameter keeps its id when the top group changes, and has the groups that tell it apart', async () => {
  const kick = `hgroup("Kick", ${slider('Tune')} + ${slider('Click')})`;
  const [alone, beside] = [
    await pack(`process = ${kick};`),
    await pack(`process = ${kick} + hgroup("Tom", ${slider('Tune')});`),
  ];
  expect(alone.spec.parameters).toEqual(['/Kick/Click', '/Kick/Tune']);
  expect(beside.spec.parameters).toEqual([...alone.spec.parameters, '/Tom/Tune']);
  expect(beside.spec.controls.map(({ name }) => name)).toEqual(['Click', 'Kick Tune', 'Tom Tune']);
});

test.for([
  ['process = _, _;', 0],
  ['process = _, *;', 1],
  ['process = *, *;', 2],
  ['declare sidechain "0"; process = *, *;', 0],
  ['process = _, _, _, _, _ :> _;', 0],
])('%s has %i sidechain inputs', async ([code, sidechain]) => {
  expect((await pack(code)).spec.sidechain).toBe(sidechain);
});

test.for([
  ['process = par(i, 65, i);', /65 outputs; a plugin may have 64/],
  ['declare sidechain "1"; process = _;', /declare sidechain is "1"/],
  ['declare latency_frames "soon"; process = _;', /declare latency_frames is "soon"/],
  [`process = 5 % int(${slider('n', '0, 0, 9, 1')});`, /stopped at about 0 ms/],
])('%s is refused', async ([code, reason]) => {
  await expect(pack(code)).rejects.toThrow(reason);
});

test('sounds past the limit are refused', async () => {
  const sounds = { a: { sampleRate: 48_000, channels: [new Float32Array(2 ** 24 + 1)] } };
  await expect(pack('process = 0, 0 : soundfile("a", 1);', { sounds })).rejects.toThrow(
    /may hold 64 MiB/,
  );
});

test.for([
  ['process = @(64);', /64 samples late.*declare latency_frames "64";/],
  ['process = sqrt(_ - 2);', /NaN/],
  ['process = checkbox("run [midi:start]");', /Few hosts/],
  ['declare license "GPLv3"; process = _;', /under the GPL: the patch \(GPLv3\)/],
])('%s gets a warning', async ([code, warning]) => {
  expect((await pack(code)).warnings).toEqual([expect.stringMatching(warning)]);
});

const anyText = fc.string({
  unit: fc.constantFrom(...'"\\\n\r\0?/*$;)<>#é鈴😀 a1_', '${x}', '*/', '??/'),
  minLength: 1,
});

test('a name or a label stays text', async () => {
  const { spec } = await pack(`process = nentry("a [style:menu{'b':0;'c':1}]", 0, 0, 1, 1);`);
  const generate = (text: string) => {
    const options = [0, 1].map((value) => ({ label: text, value }));
    const texts = { path: text, id: text, label: text, name: text, unit: text, tooltip: text };
    const files = generateBuildFiles({
      ...{ ...spec, name: text, maker: text, licence: text, parameters: [text] },
      controls: [{ ...spec.controls[0], ...texts, options }],
      presets: [{ name: text, values: [0] }],
    });
    expect(files['cmake/name.cmake']).toMatch(/^set\(PLUGIN_NAME "\w[\w-]*"\)\n$/);
    expect(files['plugin/generated/parameters.hpp']).toMatch(/Source::control, 0, "[a-zA-Z]\w*"/);
    return Object.values(files).map((it) =>
      bareCode(it).replace(/d_cconst.*|UNIQUE_ID \w{4}$/gm, ''),
    );
  };
  const usual = generate('usual');
  fc.assert(
    fc.property(anyText, (text) => void expect(generate(text)).toEqual(usual)),
    { seed: 1, numRuns: 40 },
  );
});

test('literals read back as they were', () => {
  const readString = (literal: string) =>
    Buffer.from(
      literal
        .slice(1, -1)
        .replace(/\\(\d{3})/g, (_, octal) => String.fromCharCode(parseInt(octal, 8))),
      'latin1',
    ).toString();
  fc.assert(
    fc.property(anyText, (text) => readString(cString(text)) === text),
    { seed: 1 },
  );
  const finite = { noNaN: true, noDefaultInfinity: true };
  fc.assert(
    fc.property(fc.double(finite), (x) => Object.is(Number(cDouble(x)), x)),
    { seed: 1 },
  );
  fc.assert(
    fc.property(fc.float(finite), (x) => Object.is(Math.fround(parseFloat(cFloat(x))), x)),
    { seed: 1 },
  );
  expect([3, -0, 1e21, -Infinity].map(cFloat)).toEqual(['3.0f', '-0.0f', '1e+21f', '-INFINITY']);
});

test("a plugin's ids never change, and differ where names do", () => {
  expect(identify('epiano')).toEqual({
    stem: 'epiano',
    uri: 'urn:famulus:plugin:epiano',
    clapId: 'famulus.plugin.epiano',
    fourCharacters: 'DrC9',
  });
  const stems = ['Big Bell', 'Big Bell!', '鈴', '鐘', 'all', '../..'].map(
    (name) => identify(name).stem,
  );
  expect(stems.slice(0, 2)).toEqual(['Big-Bell', expect.stringMatching(/^Big-Bell-\w{6}$/)]);
  expect(new Set([...stems, 'all']).size).toBe(7);
});

test('a spec that points out of bounds is refused', async () => {
  const { spec } = await pack(`process = ${slider('a')};`);
  expect(pluginSpec.parse(JSON.parse(JSON.stringify(spec)))).toEqual(spec);
  for (const change of [
    { controls: [{ ...spec.controls[0], offset: spec.process.stateBytes }] },
    { controls: [{ ...spec.controls[0], part: 'effect' }] },
    { controls: [{ ...spec.controls[0], min: '0); system(' }] },
    { presets: [{ name: 'short', values: [] }] },
    { sounds: [{ sampleRate: 8000, channels: 1, frames: 9, samples: 'AAAA' }] },
    { sounds: [{ sampleRate: 8000, channels: 1, frames: 3, samples: '";'.repeat(8) }] },
  ]) {
    expect(pluginSpec.safeParse({ ...spec, ...change }).success).toBe(false);
  }
});

test('damaged wasm is refused, or translated with none of its text', async () => {
  const { spec } = await pack('declare marker "marker"; process = sin : + ~ @(9) : max(0);');
  const random = seededRandom(1);
  let refused = 0;
  for (let round = 0; round < 100; round++) {
    const wasm = fromBase64(spec.process.wasm);
    wasm[Math.floor(random() * wasm.length)] = random() * 256;
    let code = '';
    try {
      code = generateBuildFiles({ ...spec, process: { ...spec.process, wasm: toBase64(wasm) } })[
        'dsp/generated/code.h'
      ];
    } catch {
      refused++;
    }
    expect(code.replace(/^(#|\/\/).*/gm, '')).not.toMatch(/marker|["'\\#]/);
  }
  expect(refused).toBeGreaterThan(5);
});
