// What a host sees of a plugin, and MIDI of every kind against the player.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { encodeWav } from '../../shared/engine/audio-files/wav';
import { Player } from '../../shared/engine/player/player';
import { seededRandom } from '../../shared/engine/random';
import { compile } from '../support/faust';
import { Sandbox } from '../support/sandbox';
import { readWav } from '../support/wav';
import { build, exportSource, Host, residualDb } from './tools';

let sandbox: Sandbox, host: Host;
beforeAll(async () => {
  sandbox = await Sandbox.create();
  host = await Host.build(sandbox.dir);
});
afterAll(() => sandbox.close());

const buildClap = async (name: string, code: string, flags = []) =>
  (await build(await exportSource(sandbox, name, code, flags))).clap;

const instrument = (options: string) => `
  import("stdfaust.lib");
  declare options "${options}";
  gate = min(1, button("gate [midi:ctrl 9]") + checkbox("sustain [midi:ctrl 64]"));
  bend = ba.semi2ratio(hslider("bend [midi:pitchwheel]", 0, -2, 2, 0.01));
  cutoff = hslider("cutoff [scale:log][midi:ctrl 1]", 900, 100, 8000, 1);
  shape = nentry("shape [style:menu{'a':1;'b':2;'c':5}][midi:pgm]", 1, 1, 5, 1);
  level = hslider("level [scale:exp][midi:chanpress 2][midi:keypress 61]", 0.5, 0.1, 1, 0.001);
  hits = button("hit [midi:key 62]") + hslider("on [midi:keyon 63]", 0, 0, 1, 0.01)
    + hslider("off [midi:keyoff 63 1]", 0, 0, 1, 0.01)
    + checkbox("run [midi:start][midi:stop]") + checkbox("tick [midi:clock]");
  tone = os.sawtooth(hslider("freq", 440, 20, 4000, 0.01) * bend * shape) * hslider("gain", 0.5, 0, 1, 0.01);
  struck = (hslider("key", 60, 0, 127, 1) + hslider("vel", 64, 0, 127, 1)) / 999;
  process = _ / 9 + tone + hits / 9 + struck : fi.lowpass(2, cutoff) * en.ar(0.002, 0.05, gate) * level <: _, _ / 2;
  effect = + ~ (@(99) * hslider("echo [midi:ctrl 7]", 0.3, 0, 0.9, 0.01)) <: _, _;`;

function randomMidi(count: number, frames: number) {
  const random = seededRandom(7);
  const below = (end: number) => Math.floor(random() * end);
  const pick = (...choices: number[]) => choices[below(choices.length)];
  const messages = Array.from({ length: count }, () => {
    const status = pick(0x80, 0x80, 0x90, 0x90, 0x90, 0xa0, 0xb0, 0xb0, 0xc0, 0xd0, 0xe0, 0xf0);
    if (status === 0xf0) return [pick(0xf8, 0xfa, 0xfb, 0xfc), 0, 0];
    const controller = pick(1, 7, 9, 64, 64, 64, 120, 121, 123);
    const first = { 0xb0: controller, 0xc0: below(7), 0xd0: below(128) }[status] ?? 58 + below(8);
    return [status + below(2), first, pick(0, 127, below(128), below(128))];
  });
  // Many fall on one frame, and a long pause lets the voices fall asleep.
  const times = messages.map(() => 97 * below(frames / 4 / 97)).sort((a, b) => a - b);
  return messages.map((midi, i) => ({
    midi,
    frame: times[i] + (i > count / 2 ? 0.75 * frames : 0),
  }));
}

test.for(['', '[nvoices:1]', '[nvoices:3][precision:double]'])(
  'random MIDI plays as in the player, with the options "%s"',
  async (options) => {
    const [code, frames] = [instrument(options), 192_000];
    const clap = await buildClap(`midi${options.length}`, code);
    const events = randomMidi(1000, frames);
    const inputs = [Float32Array.from({ length: frames }, (_, i) => Math.sin(i / 20))];
    const voices = Number(/\d/.exec(options)?.[0] ?? 0);
    const player = new Player(await compile(code), { sampleRate: 48_000, voices });
    const expected = [new Float32Array(frames), new Float32Array(frames)];
    let at = 0;
    for (const { frame, midi } of [...events, { frame: frames, midi: [0] }]) {
      player.process(inputs, expected, frame - at, at);
      player.midi(midi);
      at = frame;
    }
    const { outputs, printed } = await host.run(clap, [
      'start 48000',
      { frames, block: 509, inputs, events },
      'describe',
    ]);
    expect(residualDb(outputs[0], expected)).toBeLessThan(-140);
    // What MIDI moved is what the host would save.
    const cutoff = printed.at(-1).parameters.find(({ name }) => name === 'cutoff');
    expect(cutoff.value).toBe(player.get('cutoff'));
    expect(cutoff.value).not.toBe(900);
  },
);

const ducker = (controls: string) => `
  declare name "Dück */ \\ \${x} <&>";
  declare latency_frames "3";
  declare latency_sec "0.001";
  ${controls}
  mode = nentry("Mode [style:menu{'Ünity':1;'Half':0.5;'Ten ??/':10}]", 0.5, 0, 10, 0.1);
  process(left, right, key) = left * amount * mode + extra, (right - key : hbargraph("Level", -9, 9));`;

test('a host gets parameters, menus, a sidechain and the latency, and its state outlasts an export', async () => {
  const amount = 'amount = hgroup("Drive", hslider("Amount [unit:dB]", 1, -6, 6, 0.1));';
  const old = 'extra = hslider("Bias", 0, 0, 1, 0.01);';
  const first = await buildClap('ducker', ducker(amount + old), ['--set', 'Amount=2']);
  expect(await host.describe(first, ['start 96000'])).toMatchObject({
    name: 'Dück */ \\ ${x} <&>',
    ...{ inputs: [2, 1], outputs: [2], latency: 3 + 96 },
    parameters: [
      { name: 'Bias', isAutomatable: true },
      { name: 'Amount', symbol: 'Drive_Amount', min: -6, max: 6, value: 2 },
      { name: 'Mode', min: 0, max: 2, value: 1, text: 'Half' },
      { name: 'Level', isAutomatable: false },
    ],
  });

  const state = `"${join(sandbox.dir, 'state')}"`;
  const inputs = [1, 5, 2].map((value) => new Float32Array(8).fill(value));
  const events = [
    { frame: 4, set: [1, -3] },
    { frame: 6, set: [2, 2] },
  ];
  const played = await host.run(first, [
    'start 48000',
    { frames: 8, inputs, events },
    'describe',
    `save ${state}`,
  ]);
  expect(played.outputs[0].map((it) => [...it])).toEqual([
    [1, 1, 1, 1, -1.5, -1.5, -30, -30],
    Array(8).fill(3),
  ]);
  expect(played.printed.at(-1).parameters.slice(2)).toMatchObject([
    { text: 'Ten ??/' },
    { value: 3 },
  ]);

  // One control goes, and another comes that the compiler lists first.
  const second = await buildClap(
    'ducker',
    ducker(`${amount} extra = hslider("Add", 0, 0, 1, 0.01);`),
  );
  const restored = await host.run(second, [
    `load ${state}`,
    'start 48000',
    { frames: 8, inputs },
    'describe',
  ]);
  expect(restored.outputs[0][0][0]).toBe(-30);
  expect(restored.printed.at(-1).parameters.map(({ name }) => name)).toEqual([
    '(unused)',
    'Amount',
    'Mode',
    'Add',
    'Level',
  ]);
});

test.for(['single', 'double'])(
  'sounds are built in, and follow the rate, in %s precision',
  async (precision) => {
    const flags = precision === 'double' ? ['--double'] : [];
    const tone = (hz: number, rate: number, length: number) =>
      Float32Array.from(
        { length },
        (_, i) => Math.sin((2 * Math.PI * hz * i) / rate) * Math.sin((Math.PI * i) / length) ** 2,
      );
    const stereo = [tone(440, 44_100, 9001), tone(15_000, 44_100, 9001)];
    writeFileSync(join(sandbox.dir, 'stereo.wav'), encodeWav(stereo, 44_100));
    writeFileSync(join(sandbox.dir, 'mono.wav'), encodeWav([tone(3000, 96_000, 7000)], 96_000));
    const name = `sampler${flags.length}`;
    const clap = await buildClap(
      name,
      `time = (+(1) ~ _) - 1;
    part(n) = n, time : soundfile("s [url:{'stereo.wav';'mono.wav'}]", 2) : /(1e6), /(1e6), _, _;
    process = part(0), part(1), part(2) :> _, _;`,
      flags,
    );
    for (const rate of [44_100, 48_000, 96_000]) {
      // The folder's own copy of the patch must find its sounds.
      const render = ['render', `${name}/faust/${name}.dsp`, '-o', 'out.wav', '--duration', '0.25'];
      expect(await sandbox.run([...render, '--rate', String(rate), ...flags])).toMatchObject({
        code: 0,
      });
      const expected = readWav(readFileSync(join(sandbox.dir, 'out.wav'))).channels;
      const { outputs } = await host.run(clap, [`start ${rate}`, { frames: rate / 4 }]);
      expect(residualDb(outputs[0], expected), `${rate} Hz`).toBeLessThan(-100);
    }
  },
);
