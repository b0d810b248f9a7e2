import { describe, expect, test } from 'vitest';
import { Player } from '../../../shared/engine/player/player';
import { limits } from '../../../shared/contract/limits';
import { openApp } from '../../support/app';
import { compile } from '../../support/faust';

const std = 'import("stdfaust.lib");\n';

/** The first sample of a patch with no inputs. */
async function valueOf(code: string, files = {}) {
  const player = new Player(await compile(code, { files }), {
    sampleRate: 48000,
    voices: 0,
    sounds: {},
  });
  const output = new Float32Array(1);
  player.process([], [output], 1);
  player.dispose();
  return output[0];
}

const widgetsOf = async (code: string) => (await compile(code)).process.description.ui[0].items;

describe('effect', () => {
  test('is compiled when the patch defines it, or imports it', async () => {
    const effect = 'effect = _ <: _, _;';
    const files = { 'a.lib': 'import("b.lib");', 'b.lib': effect };
    for (const code of [effect, 'import("a.lib");']) {
      const program = await compile(`${code} process = 1;`, { files });
      expect(program.effect?.description).toMatchObject({ inputs: 1, outputs: 2 });
    }
  });

  test.each([
    'process = 1; // effect = _;',
    'process = effect with { effect = 1; };',
    'process = library("b.lib").effect;',
  ])('is absent from %s', async (code) => {
    expect((await compile(code, { files: { 'b.lib': 'effect = 1;' } })).effect).toBeNull();
  });
});

describe('libraries', () => {
  test('a change is heard, and changes the key; a change to another file does neither', async () => {
    const code = 'import("my.lib"); process = hz;';
    const keyOf = async (files) => (await compile(code, { files })).key;
    expect(await valueOf(code, { 'my.lib': 'hz = 440;' })).toBe(440);
    expect(await valueOf(code, { 'my.lib': 'hz = 880;' })).toBe(880);
    const key = await keyOf({ 'my.lib': 'hz = 440;' });
    expect(await keyOf({ 'my.lib': 'hz = 880;' })).not.toBe(key);
    expect(await keyOf({ 'my.lib': 'hz = 440;', 'other.lib': '' })).toBe(key);
    await expect(compile(code)).rejects.toThrow('unable to open file my.lib');
  });

  test('one shadows a standard library until it is deleted', async () => {
    const code = `${std}process = ma.PI;`;
    expect(await valueOf(code)).toBeCloseTo(Math.PI);
    expect(await valueOf(code, { 'maths.lib': 'PI = 3;' })).toBe(3);
    expect(await valueOf(code)).toBeCloseTo(Math.PI);
  });

  test.each([
    'a b.lib',
    "it's é.lib",
    'x/y/z.lib',
    'kit/maths.lib',
    '../../up.lib',
    '/top.lib',
    '__proto__',
    '../usr/share/faust/maths.lib',
  ])('one may be named %s', async (name) => {
    const files = { [name]: 'PI = 3;' };
    const code = `${std}process = library("${name}").PI + 10 * int(ma.PI * 10);`;
    expect(await valueOf(code, files)).toBe(313);
    expect((await compile(code, { files })).uses).toEqual([name]);
  });

  test('one finds its neighbours in a folder, and a patch may be a component', async () => {
    const files = {
      'kit/a.lib': 'import("b.lib"); import("../c.lib");',
      'kit/b.lib': 'b = component("part.dsp");',
      'c.lib': 'c = 2;',
      'part.dsp': 'process = 5;',
    };
    const code = 'import("kit/a.lib"); process = b * c;';
    expect(await valueOf(code, files)).toBe(10);
    expect((await compile(code, { files })).uses).toEqual(Object.keys(files).sort());
  });
});

describe('the cache', () => {
  test('gives the same program again, for each precision its own', async () => {
    const single = await compile('process = 7;');
    expect(await compile('process = 7;')).toBe(single);
    expect((await compile('process = 7;', { precision: 'double' })).key).not.toBe(single.key);
  });

  test('drops the program that was used least lately', async () => {
    const [kept, dropped] = [await compile('process = 1001;'), await compile('process = 1002;')];
    await compile('process = 1001;');
    for (let n = 0; n < 47; n++) await compile(`process = ${2000 + n};`);
    expect(await compile('process = 1001;')).toBe(kept);
    expect(await compile('process = 1002;')).not.toBe(dropped);
  });
});

describe('text', () => {
  test.each([
    ['a BOM and CRLF', '\ufeffa = 3;\r\n// note\r\nprocess = a;\r\n'],
    ['old Mac line ends', '// note\rprocess = 3;'],
    ['a NUL', 'process = 1 // \0\n + 2;'],
    ['odd spaces', 'process\u00a0=\u2009\u200b3;'],
    ['curly quotes', 'process = hslider(“a”, 3, 0, 5, 1);'],
    ['a dash and a curly prime', 'process = 4 – 1 + 5’;'],
  ])('with %s compiles as if clean', async (_, code) => {
    expect(await valueOf(code)).toBe(3);
    expect(await valueOf('import("a.lib");', { 'a.lib': code })).toBe(3);
  });

  test('labels keep their accents, apostrophes and markup', async () => {
    const [widget] = await widgetsOf(
      `process = nentry("L'été <b>“x”[style:menu{'a':0;'b':1}]", 0, 0, 1, 1);`,
    );
    expect(widget).toMatchObject({ label: "L'été <b>“x”", meta: [{ style: "menu{'a':0;'b':1}" }] });
  });

  test('every declaration of options is kept, and a backslash too', async () => {
    const code =
      'declare name "a\\b"; declare options "[midi:on]"; declare options "[nvoices:8]"; process = 1;';
    const { name, meta } = (await compile(code)).process.description;
    expect(name).toBe('a\\b');
    expect(meta.flatMap(({ options }) => options ?? [])).toEqual(['[midi:on]', '[nvoices:8]']);
  });

  test('a range beyond single precision stays finite', async () => {
    const [{ max }] = await widgetsOf('process = hslider("a", 0, 0, 1e60, 1);');
    expect(Number.isFinite(max)).toBe(true);
  });
});

describe('limits', () => {
  test('a source may fill its limit, and no more', async () => {
    const full = 'process = 1; //'.padEnd(limits.sourceBytes, '.');
    const { call } = await openApp();
    expect((await call('submit', { code: full })).errors).toBe('');
    await expect(call('submit', { code: `${full}.` })).rejects.toMatchObject({ code: 'too_large' });
  });

  test.each([
    '_@(2^27)',
    '_@(2^28)',
    '_@(2^29)',
    'rwtable(2^30, 0.0, int(_), _, int(_))',
    'par(i, 16, _@(2^25))',
    'par(i, 32, _@(2^24))',
  ])('%s needs too much memory', async (body) => {
    await expect(compile(`process = ${body};`)).rejects.toMatchObject({ code: 'too_large' });
  });

  test('the compiler refuses what it cannot do, and then compiles the next patch', async () => {
    const { call } = await openApp();
    const errorsOf = async (code) => (await call('submit', { code })).errors;
    expect(await errorsOf('f(x) = f(x + 1); process = f(0);')).toContain('ran out of stack');
    await expect(errorsOf('process = _@(2^28);')).rejects.toMatchObject({ code: 'too_large' });
    expect(await errorsOf(`${std}\nprocess = os.oscc(440);`)).toMatch(
      /:3 .*\nDid you mean os.osc\?/,
    );
    expect(await errorsOf(`${std}process = os.osc(440) * 0.5;`)).toBe('');
  });

  test('a delay within the memory limit compiles', async () => {
    const { size } = (await compile('process = _@(2^25);')).process.description;
    expect(size).toBeGreaterThan(limits.dspMemoryBytes / 2);
  });
});
