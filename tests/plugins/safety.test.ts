// A plugin and its host under AddressSanitizer and UndefinedBehaviorSanitizer, either of which ends
// the host at its first finding. So does a leak.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { encodeWav } from '../../shared/engine/audio-files/wav';
import { Sandbox } from '../support/sandbox';
import { build, exportSource, Host, run, type Play } from './tools';

// The compiler takes an input to lie within ±1, and so leaves the table's index unchecked.
const code = `
  import("stdfaust.lib");
  declare options "[nvoices:2]";
  rest = ba.time % int(hslider("[1]divisor", 7, 0, 7, 1));
  whole = int(hslider("[2]scale", 1, 1, 1e12, 1) * no.noise);
  root = sqrt(hslider("[3]square", 1, -1, 1, 0.1));
  table(x) = rdtable(waveform{1, 2, 3, 4, 5}, int(x * 2 + 2));
  sound = 0, ba.time % 500 : soundfile("click.wav", 1) : !, !, _;
  tone = os.osc(hslider("freq", 440, 20, 4000, 1)) * en.asr(0.001, 1, 0.1, button("gate"));
  process(x) = tone + (rest + whole + table(x) + sound) / 99 + root / 9;
  effect = + ~ (@(300) * 0.5) : hbargraph("level", -9, 9);`;

let sandbox: Sandbox, host: Host, clap: string;
beforeAll(async () => {
  sandbox = await Sandbox.create();
  const click = Float32Array.from({ length: 400 }, (_, i) => 1 / (1 + i));
  writeFileSync(join(sandbox.dir, 'click.wav'), encodeWav([click], 32_000));
  host = await Host.build(sandbox.dir, { sanitize: true });
  ({ clap } = await build(await exportSource(sandbox, 'faulty', code), ['clap'], {
    sanitize: true,
  }));
});
afterAll(() => sandbox.close());

/** Three keys on two voices. */
const chord = (first = 60): Play => ({
  frames: 6000,
  block: 61,
  events: [0, 1, 2].map((i) => ({ frame: 700 * i, midi: [0x90, first + 4 * i, 100] })),
});
const isSilent = (samples: Float32Array) => samples.every((x) => x === 0);

function expectNoAllocation(printed) {
  expect(printed.map((it) => it.allocations)).toEqual(printed.map(() => 0));
  // Making the plugin allocates, which shows that the count works.
  expect(printed[0].allocationsInAll).toBeGreaterThan(10);
}

const setting = (index: number, value: number, usual: number) => ({
  events: [
    ...chord().events,
    { frame: 3000, set: [index, value] },
    { frame: 4000, set: [index, usual] },
  ],
});
const feeding = (value: number) => ({ inputs: [new Float32Array(12_000).fill(value, 3000, 3200)] });

test.for(
  Object.entries({
    'a remainder by zero': setting(0, 0, 7),
    'an integer out of range': setting(1, 1e12, 1),
    'a NaN of its own': setting(2, -1, 1),
    'an index far past the end': feeding(1e8),
    'an index before the start': feeding(-1e8),
    'a NaN in the input': feeding(NaN),
    'an infinity in the input': feeding(Infinity),
  }),
)('%s gives silence, and then the sound of a new plugin', async ([, fault]) => {
  const fresh = await host.run(clap, ['start 48000', chord()]);
  const { outputs, printed } = await host.run(clap, [
    'start 48000',
    { ...chord(), frames: 12_000, ...fault },
    'start 48000',
    chord(),
  ]);
  const [[samples], [afterwards]] = outputs;
  expect(samples.subarray(0, 2900)).toEqual(fresh.outputs[0][0].subarray(0, 2900));
  expect(isSilent(samples.subarray(0, 2900))).toBe(false);
  expect(isSilent(samples.subarray(3000))).toBe(true);
  expect(afterwards).toEqual(fresh.outputs[0][0]);
  expectNoAllocation(printed);

  // It also plays again when the host does nothing.
  const again = await host.run(clap, [
    'start 48000',
    { ...chord(), frames: 12_000, ...fault },
    chord(),
  ]);
  expect(again.outputs[1][0]).toEqual(fresh.outputs[0][0]);
});

test('values and messages that make no sense change nothing', async () => {
  const nonsense = [
    { frame: 5, midi: [0xf0, 255, 255] },
    { frame: 5, midi: [0x80, 255, 255] },
    { frame: 9, set: [2, 1e30] },
  ];
  const usual = await host.run(clap, ['start 48000', chord()]);
  const odd = await host.run(clap, [
    'start 48000',
    { ...chord(), events: [...chord().events, ...nonsense] },
  ]);
  expect(odd.outputs).toEqual(usual.outputs);
});

test('after a change of rate it is as if it had started at that rate', async () => {
  const rates = [44_100, 192_000, 8000, 44_100];
  const { outputs, printed } = await host.run(
    clap,
    rates.flatMap((rate) => [`start ${rate}`, chord()]),
  );
  for (const [index, rate] of rates.entries()) {
    expect(outputs[index]).toEqual((await host.run(clap, [`start ${rate}`, chord()])).outputs[0]);
  }
  expect(outputs[0]).not.toEqual(outputs[1]);
  expectNoAllocation(printed);
});

test('two instances on two threads each play as they do alone', async () => {
  const scripts = [
    ['start 44100', { ...chord(50), frames: 400_000 }],
    [
      'start 96000',
      { ...chord(70), ...setting(0, 0, 7), frames: 12_000 },
      { ...chord(70), frames: 400_000 },
    ],
  ];
  const together = await host.runAll(clap, scripts);
  for (const [index, script] of scripts.entries()) {
    const [alone] = (await host.run(clap, script)).outputs.at(-1);
    expect(isSilent(alone)).toBe(false);
    expect(
      Buffer.from(together.outputs[index].at(-1)[0].buffer).equals(Buffer.from(alone.buffer)),
    ).toBe(true);
  }
  expectNoAllocation(together.printed);
});

test('it imports no lock', async () => {
  const { stdout } = await run('nm', ['-D', '--undefined-only', clap]);
  expect(stdout).toContain('calloc');
  expect(stdout).not.toMatch(/pthread_|sem_|futex/);
});
