import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compile, compileService } from '../../support/faust';

const std = 'import("stdfaust.lib");\n';

async function reject(code: string, files = {}) {
  const compiled = await compileService.compile({ filename: 'my patch.dsp', code, files });
  if (compiled.ok) throw new Error('It compiled.');
  return { ...compiled.diagnostics[0], errors: compiled.errors };
}

/** What is wrong, the code from line 2 on, the line to blame, and words that the reply must have. */
const cases: [string, string, number, string][] = [
  ['a misspelt member', '\nprocess = os.oscc(440);', 3, 'Did you mean os.osc?'],
  ['a member of another library', 'process =\n os.noise;', 3, 'Did you mean no.noise?'],
  ['a name from another language', 'process = os.sine(440);', 2, 'Did you mean os.osc?'],
  ['a missing prefix', 'process = _ : lowpass(2, 500);', 2, 'Did you mean fi.lowpass?'],
  [
    'a misspelt local',
    'process = f with {\n cutoff = 1;\n f = cutof; };',
    4,
    'Did you mean cutoff?',
  ],
  ['a misspelt parameter', 'f(gain) =\n gian * 2;\nprocess = f(1);', 3, 'Did you mean gain?'],
  [
    'a name that is right in one place',
    'a = os.square(1);\nprocess = a + fi.square;',
    3,
    'fi.square',
  ],
  ['no process', 'proces = 1;', 2, 'Rename proces to process'],
  ['a missing semicolon', 'a = 1\n\nprocess = a;', 2, 'End line 2 with ";"'],
  ['a missing last semicolon', 'process = 1\n\n', 2, 'End the last definition'],
  ['an open parenthesis', 'process = os.osc(440\n * 2;', 2, 'Close the "(" on line 2'],
  ['an open brace', 'process = a with {\n a = 1;\n', 2, 'Close the "{" on line 2'],
  ['an empty body', 'a = 1;\nprocess = ;', 3, 'unexpected ";"'],
  ['an open string', 'process = button("a);\n', 2, 'Close the string'],
  ['a foreign character', '\nprocess = 2 × 3;', 3, '"×" (U+00D7)'],
  ['a built-in name', 'process = 1;\nsum = 2;', 3, '"sum" is built into Faust'],
  ['a ternary', 'process = _ > 0 ? 1 : 0;', 2, 'ba.if'],
  ['a negated call', 'process = -os.osc(1);', 2, '0 - x'],
  ['a keyword', 'float x = 1;\nprocess = x;', 2, 'no keyword or type'],
  ['a short slider', 'process = hslider("a", 1, 0, 2);', 2, 'default, min, max, step'],
  ['a second definition', 'a = 1;\na = 2;\nprocess = a;', 3, "multiple definitions of symbol 'a'"],
  ['a prefix defined again', 'process = re;\nre = 1;', 3, 'rename yours'],
  ['a missing library', '\nimport("filter.lb");\nprocess = 1;', 3, 'Did you mean "filter.lib"?'],
  ['a URL', '\nimport("http://localhost/a.lib");\nprocess = 1;', 3, 'from a URL'],
  [
    'stereo into mono',
    'wide = _, _;\nbad = wide : fi.lowpass(1, 99);\nprocess = bad : _;',
    3,
    'the left side (wide) has 2 outputs, but the right side (lowpass) has 1 input',
  ],
  [
    'mono into stereo, in a chain',
    'process = os.osc(1)\n : *(2)\n : dm.zita_light\n : _, _;',
    4,
    'Use "<:"',
  ],
  [
    'wiring inside with',
    'process = voice(1) * 2;\nvoice(f) = a + b with {\n a = f * 2;\n b = f, f : sin;\n};',
    5,
    'Use ":>"',
  ],
  ['a split', 'a = _, _, _ <: _, _;\nprocess = a;', 2, 'multiple of the outputs'],
  [
    'a recursion',
    'ok = 1 + 1;\nloop = _ ~ (_, _);\nprocess = ok : loop;',
    3,
    '2 inputs and 2 outputs',
  ],
  ['a recursion through a call', 'process = + ~ ro.cross(2);', 2, '(+) has 2 inputs and 1 output'],
  ['too many arguments', 'a = os.osc(1, 2);\nprocess = a * 2;', 2, 'too many arguments'],
  [
    'a default out of range',
    'a = hslider("a[unit:Hz]", 5, 0, 1, 1);\nprocess = a;',
    2,
    'must lie in the range',
  ],
  ['one label twice', 'a = button("g");\nb = checkbox("g");\nprocess = a + b;', 3, 'Rename one'],
  ['an unbounded delay', 'd = _ @ _;\nprocess = d;', 2, 'de.delay'],
  [
    'a slider as a count',
    'n = nentry("n", 1, 1, 4, 1);\nbank = par(i, n, _);\nprocess = bank;',
    3,
    'must be constant',
  ],
  [
    'a slider as an order',
    'f = fi.lowpass(nentry("n", 1, 1, 4, 1), 99);\nprocess = f;',
    2,
    'filter order',
  ],
  ['endless recursion', 'f(x) = f(x + 1);\nprocess = f(0);', 2, 'ran out of stack'],
  ['an assignment', 'x = x + 1;\nprocess = x;', 2, 'Feedback is written with ~'],
  ['C code', 'f = ffunction(float foo(float), "", "");\nprocess = f;', 2, 'foreign C code'],
  ['no outputs', '\nprocess = !;', 3, 'no outputs'],
  ['a broken effect', 'process = 1;\neffect = _, _ : sin;', 3, 'sequential composition'],
];

test.each(cases)('%s', async (_, code, line, words) => {
  const found = await reject(std + code);
  expect(found.errors).toContain(words);
  expect(found, found.errors).toMatchObject({ file: 'my patch.dsp', line });
  expect(found.errors.startsWith(`my patch.dsp:${line} : ERROR : `)).toBe(true);
});

test('an empty text asks for process, and a bare prefix for the import', async () => {
  expect((await reject('')).message).toBe('undefined symbol : process');
  expect((await reject('process = os.osc(1);')).hint).toContain('import("stdfaust.lib")');
});

describe('in a library of the user', () => {
  test.each([
    ['a = 1;\nb = ;', 'unexpected ";"'],
    ['nope1 = 1;\nb = nope;', 'Did you mean nope1?'],
    [`${std}b = os.oscc(1);`, 'Did you mean os.osc?'],
    ['a = 1;\nb = 1, 2 : sin;', '2 outputs'],
  ])('%j is blamed on its own line', async (text, words) => {
    const found = await reject('import("my: lib.lib"); process = b;', { 'my: lib.lib': text });
    expect(found).toMatchObject({ file: 'my: lib.lib', line: 2 });
    expect(found.errors).toContain(words);
  });

  test('a check needs no process, and ignores the old text', async () => {
    const files = { 'a.lib': 'x = 1;', 'b.lib': 'import("a.lib");' };
    const check = (code) => compileService.checkLibrary({ filename: 'a.lib', code, files });
    expect(await check('import("b.lib"); x = 2; // no newline')).toEqual({ ok: true });
    expect(await check('x = 1;\ny = 2')).toMatchObject({
      diagnostics: [{ file: 'a.lib', line: 2 }],
    });
  });
});

describe('recovery', () => {
  const patch = `${std}env(g) = e letrec {\n 'n = (n + 1) * (g <= g');\n 'e = e + (n < 9) / 9;\n};\nprocess = env(button("g"));`;

  test('every prefix of a patch gets a short message on one of its lines', async () => {
    for (let length = 0; length < patch.length; length++) {
      const code = patch.slice(0, length);
      const { errors, line, hint } = await reject(code);
      expect(errors.length, code).toBeLessThan(300);
      expect(line, code).toBeLessThanOrEqual(code.split('\n').length);
      expect(hint, code).not.toBe('');
    }
  });

  test('after 5,000 errors and 20 stack overflows, a patch compiles to the same bytes', async () => {
    const before = await compile(`${patch} `);
    const files = { 'bad.lib': 'a = ;' };
    for (let n = 0; n < 5000; n++)
      await reject(n % 2 ? 'process = ;' : 'import("bad.lib");', files);
    for (let n = 0; n < 20; n++) await reject('f(x) = f(x + 1); process = f(0);');
    expect((await compile(`${patch}  `)).process.wasm).toEqual(before.process.wasm);
  });

  test('a mangled patch compiles, or gets a diagnostic', async () => {
    const scraps = [...'(){};,:~="\'\\.@!_1x\n\0é', 'with', '/*', '<mdoc>', '<:', 'process'];
    const edit = fc.tuple(fc.nat(patch.length), fc.nat(3), fc.constantFrom(...scraps));
    await fc.assert(
      fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
        const code = edits.reduce(
          (text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut),
          patch,
        );
        const compiled = await compileService.compile({ filename: 'a.dsp', code, files: {} });
        if (compiled.ok) return;
        expect(compiled.diagnostics[0].line).toBeGreaterThan(0);
        expect(compiled.errors.length).toBeLessThanOrEqual(2000);
      }),
      { seed: 1, numRuns: 400 },
    );
  });
});
