// The DSP alone, through its own example.c, against the player.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Player } from '../../shared/engine/player/player';
import { compileService } from '../support/faust';
import { pack } from '../support/plugin';
import { plant } from '../support/sharing';
import { corpus } from '../trust/corpus';
import { buildAlone, run } from './tools';

const parent = mkdtempSync(join(tmpdir(), 'famulus-'));
afterAll(() => rmSync(parent, { recursive: true }));

/** What example.c wrote, and what the player gives for the same note and click. */
async function playBoth(code: string) {
  const { files, program, spec } = await pack(code);
  const folder = mkdtempSync(join(parent, 'dsp-'));
  plant(folder, files);
  await run(await buildAlone(folder, 'dsp/example.c'), [], { cwd: folder });
  const actual = new Float32Array(new Uint8Array(readFileSync(join(folder, 'sound.raw'))).buffer);

  const player = new Player(program, { sampleRate: 48_000, voices: spec.voices });
  const outputs = Array.from({ length: player.outputs }, () => new Float32Array(96_000));
  player.noteOn(60, 0.8);
  const wasFinite = player.process([Float32Array.of(1)], outputs, 48_000);
  player.noteOff(60);
  const isFinite = player.process([], outputs, 48_000, 48_000) && wasFinite;
  player.dispose();
  return { actual, expected: outputs[0], isFinite, folder };
}

const firstDifference = ({ actual, expected }) => expected.findIndex((x, i) => actual[i] !== x);

const foreign = (name: string) => `ffunction(float ${name}f|${name}|${name}l(float), <math.h>, "")`;
const functions = [
  ...['sin', 'cos', 'tan', 'atan', 'floor', 'ceil', 'rint', 'round', 'ma.tanh', 'ma.asinh', 'int'],
  ...['exp', 'ma.sinh', 'ma.cosh', foreign('expm1'), 'pow(1.7, _)', 'pow(10, _)'].map(
    (it) => `/(9) : ${it}`,
  ),
  ...[
    'log',
    'log10',
    'sqrt',
    '^(1.3)',
    ...['log2', 'log1p', 'lgamma', 'j1', 'y0'].map(foreign),
  ].map((it) => `abs + 0.01 : ${it}`),
  ...['asin', 'acos', 'ma.atanh'].map((it) => `/(101) : ${it}`),
  ...['erf', 'cbrt'].map(foreign),
  ...['fmod(_, 1.3)', 'remainder(_, 1.3)', 'atan2(_, 3)', 'min(3) : max(-2)'],
  ...['%(7)', '<<(27)', '>>(2)', 'xor(85)', '*(1103515245)'].map((it) => `int : ${it}`),
];

test.for(['single', 'double'])(
  'each maths function gives the same bits in %s precision',
  async (precision) => {
    const played = await playBoth(`
    import("stdfaust.lib");
    declare options "[precision:${precision}]";
    process = no.noise * 100 <: ${functions.map((it) => `(${it} : float)`).join(', ')}
      : ba.selectn(${functions.length}, ba.time % ${functions.length});`);
    expect(played.isFinite).toBe(true);
    expect(new Set(played.expected).size).toBeGreaterThan(50_000);
    expect(firstDifference(played)).toBe(-1);
  },
);

test('two patches link into one program under their own prefixes', async () => {
  const [one, two] = [await playBoth('process = 1;'), await playBoth('process = 2;')];
  for (const [prefix, { folder }] of Object.entries({ one, two })) {
    await run('gcc', ['-c', `-DPATCH_PREFIX=${prefix}`, 'dsp/patch.c'], { cwd: folder });
    const { stdout } = await run('nm', ['-g', '--defined-only', '-j', join(folder, 'patch.o')]);
    expect(
      stdout
        .trim()
        .split('\n')
        .filter((name) => !name.startsWith(`${prefix}_`)),
    ).toEqual([]);
    expect(stdout).toContain(`${prefix}_process`);
  }
});

/** These take minutes to compile, and this process has no deadline. */
const tooSlow = ['an.true_peak', 'dx.algorithms'];

/** `FAMULUS_PROGRAMS=1090` takes the whole corpus. */
const sample = corpus()
  .programs.filter(({ symbol }) => !tooSlow.includes(symbol))
  .slice(0, Number(process.env.FAMULUS_PROGRAMS ?? 30));

test.for(sample.map(({ symbol, code }) => [symbol, code]))(
  "the library's test of %s",
  async ([, code], { skip }) => {
    const compiled = await compileService.compile({ filename: 'test.dsp', code, files: {} });
    skip(!compiled.ok || /soundfile/.test(code), 'It does not compile, or needs a sound.');
    const played = await playBoth(code);
    if (played.isFinite) expect(firstDifference(played)).toBe(-1);
    else expect(played.actual.every(Number.isFinite)).toBe(true);
  },
);
