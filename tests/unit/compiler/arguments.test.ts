import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findCalls } from '../../../shared/engine/compiler/syntax/calls';
import { tokenize } from '../../../shared/engine/compiler/syntax/lexer';
import { seededRandom } from '../../../shared/engine/random';
import { corpus } from '../../trust/corpus';
import { commonSubjects, compileText, judge, miscall, type Miscall } from '../../trust/miscalls';

const std = 'import("stdfaust.lib");\n';

async function reject(code: string, files = {}) {
  const compiled = await compileText(std + code, files);
  if (compiled.ok) throw new Error('It compiled.');
  return { ...compiled.diagnostics[0], errors: compiled.errors };
}

test('every tenth common function teaches its usage, with a fix that compiles', async () => {
  expect(commonSubjects).toHaveLength(100);
  const sample = commonSubjects.filter((_, at) => at % 10 === 3).map(miscall);
  for (const wrong of sample.flatMap((all) => all.slice(-2))) {
    const { compiles, mended, errors } = await judge(wrong);
    expect(compiles || mended, `${wrong.wrong}: ${errors}`).toBe(true);
  }
});

test.each([
  ['process = no.noise :\n fi.lowpass(5000);', '(N is probably missing)'],
  ['process = no.noise :\n fi.lowpass(2);', '(fc is probably missing)'],
  ['process = no.noise :\n fi.lowpass(2, 500, 0.7);', '("0.7" is extra)'],
  ['process = no.noise :\n fi.lowpass(5000, 2);', 'Write fi.lowpass(2, 5000).'],
  ['process = no.noise :\n fi.lowpass(2)(500)(1);', 'Write fi.lowpass(2, 500).'],
  ['process = button("g") :\n en.adsr(0.1, 0.1, 0.5);', 'en.adsr takes 4 here'],
  ['process = 0.5 *\n os.osc();', 'Write os.osc(440)'],
  ['process = 1 *\n ba.take(2);', 'ba.take takes 2, but is given 1'],
  ['feed(f) = no.noise : f;\nprocess = feed(fi.highpass(2));', 'fi.highpass takes 2'],
  ['process = 1 *\n ba.sAndH(1, no.noise, 0.5);', 'Write ba.sAndH(1, no.noise).'],
  ['process = 1 +\n sin(1, 2);', 'Usage: sin(x)'],
  ['f(a, b) = a * b;\nprocess = f(1, 2, 3);', 'Usage: f(a, b)'],
  ['process = no.noise : echo with {\n echo = de.delay(100); };', 'de.delay takes 2'],
  ['\nprocess = os.osc(1, 2) +\n os.osc(3, 4);', 'Write os.osc(1).'],
])('%j is blamed on the call', async (code, words) => {
  const found = await reject(code);
  expect(found.errors).toContain(words);
  expect(found.line).toBe(3);
});

test("a call in the user's library is blamed there", async () => {
  const files = { 'my.lib': `${std}tone = fi.highpass(2);` };
  const found = await reject('import("my.lib"); process = no.noise : tone;', files);
  expect(found).toMatchObject({ file: 'my.lib', line: 2 });
  expect(found.message).toContain('fi.highpass takes 2');
});

test.each([
  'process = button("g") : en.adsr(0.1, 0.1, 0.5, 1) : _, _;',
  'process = fi.lowpass(2, 500, no.noise) : _, _;',
  'process = no.noise : fi.lowpass(2, 500, (1, 2 : sin));',
  'process = no.noise : max(0) : min(1) : _, _;',
])('%j has another fault than its arguments', async (code) => {
  expect((await reject(code)).message).toContain('sequential composition');
});

/** The figures of docs/reference/compiler.md. They take minutes, so they run only when asked for. */
describe('the share of wrong calls that teach', () => {
  const asked = process.env.FAMULUS_MISCALLS;
  const random = seededRandom(2);
  const pick = <T>(items: T[]) => items[Math.floor(random() * items.length)];
  const common = new Set(commonSubjects.map((it) => miscall(it)[0].name));

  /** One call of each program that passes the test, with one argument too few and one too many. */
  async function miscallSome(codes: string[], isWanted: (name: string) => boolean) {
    const wrongs: Miscall[] = [];
    for (const code of codes) {
      const calls = [...findCalls(tokenize(code)).entries()].filter(
        ([, { name, args }]) => args.length > 0 && isWanted(name),
      );
      if (calls.length === 0 || !(await compileText(code)).ok) continue;
      const all = miscall({ code, call: pick(calls)[0] });
      wrongs.push(pick(all.slice(0, -1)), all.at(-1));
    }
    return wrongs;
  }

  async function report(wrongs: Miscall[]) {
    const counts = { few: [0, 0, 0, 0], many: [0, 0, 0, 0] };
    for (const wrong of wrongs) {
      const { compiles, taught, mended, errors } = await judge(wrong);
      [true, !compiles, taught, mended].forEach(
        (is, at) => (counts[wrong.kind][at] += Number(!!is)),
      );
      if (!compiles && !mended) console.log(`${wrong.wrong}, line ${wrong.line}\n  ${errors}`);
    }
    console.log('calls, rejected, taught, mended by the hint:', counts);
    return (counts.few[2] + counts.many[2]) / (counts.few[1] + counts.many[1]);
  }

  test.runIf(asked === 'common')('of the common functions', { timeout: 0 }, async () => {
    for (const { code } of commonSubjects) expect((await compileText(code)).ok, code).toBe(true);
    expect(await report(commonSubjects.flatMap(miscall))).toBeGreaterThanOrEqual(0.95);
  });

  test.runIf(asked === 'others')(
    'of other functions, in their own examples',
    { timeout: 0 },
    async () => {
      const others = corpus().programs.filter(
        ({ symbol, code }) =>
          !common.has(symbol) && code.includes(`${symbol}(`) && !symbol.startsWith('dx.'),
      );
      const wrongs: Miscall[] = [];
      // The first hundred were looked at while the code was written.
      for (const { symbol, code } of others.slice(100, 200))
        wrongs.push(...(await miscallSome([code], (name) => name === symbol)));
      expect(await report(wrongs)).toBeGreaterThan(0.8);
    },
  );

  test.runIf(asked?.includes('/'))(
    "in a folder of other people's programs",
    { timeout: 0 },
    async () => {
      const codes = readdirSync(asked, { recursive: true, encoding: 'utf8' })
        .filter((name) => name.endsWith('.dsp'))
        .sort()
        .map((name) => readFileSync(join(asked, name), 'utf8'));
      const wrongs = await miscallSome(codes, (name) => /^[a-z]{2}\.\w/.test(name));
      expect(await report(wrongs)).toBeGreaterThan(0.8);
    },
  );
});
