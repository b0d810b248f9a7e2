// Every example, built from its folder and played in our host, against render_audio over MCP.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { encodeWav } from '../../shared/engine/audio-files/wav';
import { declaredVoices, listControls } from '../../shared/engine/player/controls';
import { seededRandom } from '../../shared/engine/random';
import type { Assistant } from '../support/assistant';
import { compile } from '../support/faust';
import { Sandbox } from '../support/sandbox';
import { readWav } from '../support/wav';
import { build, exportSource, Host, residualDb, type HostEvent } from './tools';

const folder = join(import.meta.dirname, '../../public/examples');
const examples = readdirSync(folder).flatMap((name) => /(.*)\.dsp$/.exec(name)?.[1] ?? []);
const durationMs = 1500;
const pedal = { downMs: 200, upMs: 700 };

/** A chord, a key that the pedal holds, and then more keys than there are voices. */
const playKeys = (voices: number) => [
  ...[48, 55, 64].map((note) => ({ note, velocity: 100, atMs: 10, upMs: 150 })),
  { note: 72, velocity: 60, atMs: 230, upMs: 300 },
  ...Array.from({ length: voices + 3 }, (_, i) => ({
    note: 40 + i,
    velocity: 50 + 3 * i,
    atMs: 800 + 17 * i,
    upMs: 1300 + 3 * i,
  })),
];

let sandbox: Sandbox, assistant: Assistant, host: Host;
beforeAll(async () => {
  sandbox = await Sandbox.create();
  [assistant, host] = [await sandbox.mcp(['--no-auto-render']), await Host.build(sandbox.dir)];
});
afterAll(() => sandbox.close());

test.for(examples)('%s sounds as render_audio does', async (name) => {
  const code = readFileSync(join(folder, `${name}.dsp`), 'utf8');
  const { clap } = await build(await exportSource(sandbox, name, code));
  const { kind, parameters, inputs: buses } = await host.describe(clap);
  const program = await compile(code);
  const [voices, controls] = [declaredVoices(program), listControls(program)];
  const keys = controls.some(({ role }) => role === 'gate') ? playKeys(voices) : [];
  expect(kind).toBe(buses.length > 0 ? 'audio-effect' : 'instrument');
  await assistant.call('submit', { filename: `${name}.dsp`, code });

  // Each slider in turn moves a quarter of its range, in steps, and comes to rest.
  const sliders = controls.filter(({ role }) => role === null || keys.length === 0);
  expect(parameters.filter((it) => it.isAutomatable)).toHaveLength(sliders.length);
  const moves = sliders.flatMap(({ path, init, min, max, step, style }, index) =>
    [1, 2, 3, 4].flatMap((count) => {
      const wanted = init + ((init > (min + max) / 2 ? -1 : 1) * count * (max - min)) / 16;
      const value = Number((step >= 1 ? Math.round(wanted) : wanted).toPrecision(4));
      return 'options' in style ? [] : { path, index, value, atMs: 50 + 80 * index + 13 * count };
    }),
  );

  for (const sampleRate of [44_100, 96_000]) {
    const frameAt = (ms: number) => Math.round((ms * sampleRate) / 1000);
    const random = seededRandom(1);
    const inputs = Array.from({ length: program.process.description.inputs }, () =>
      Float32Array.from({ length: frameAt(durationMs) }, (_, i) =>
        i % 20_000 < 9000 ? random() - 0.5 : 0,
      ),
    );
    const inputPath = join(sandbox.dir, 'input.wav');
    if (inputs.length > 0) writeFileSync(inputPath, encodeWav(inputs, sampleRate));

    // render_audio has no pedal. It gets what a pedal means: keys that stay down until it is lifted.
    const { path } = await assistant.call('render_audio', {
      ...{ detail: 'wav', sampleRate, durationMs, polyVoices: voices },
      notes: keys.map(({ note, velocity, atMs, upMs }) => ({
        ...{ note, atMs, velocity: velocity / 127 },
        holdMs: (upMs > pedal.downMs && upMs < pedal.upMs ? pedal.upMs : upMs) - atMs,
      })),
      script: moves.map(({ path, value, atMs }) => ({ path, value, atMs })),
      ...(inputs.length > 0 && { input: { type: 'file', path: inputPath } }),
    });
    const expected = readWav(readFileSync(path)).channels;

    const midiAt = (ms: number, ...midi: number[]) => ({ frame: frameAt(ms), midi });
    const events: HostEvent[] = [
      ...moves.map(({ index, value, atMs }) => ({ frame: frameAt(atMs), set: [index, value] })),
      ...keys.flatMap(({ note, velocity, atMs, upMs }) => [
        midiAt(atMs, 0x90, note, velocity),
        midiAt(upMs, 0x80, note, 0),
      ]),
      ...(keys.length > 0
        ? [midiAt(pedal.downMs, 0xb0, 64, 127), midiAt(pedal.upMs, 0xb0, 64, 0)]
        : []),
    ];
    for (const block of [1, 61, 4096]) {
      const play = { frames: frameAt(durationMs), block, inputs, events };
      const { outputs } = await host.run(clap, [`start ${sampleRate}`, play]);
      const residual = residualDb(outputs[0], expected.slice(0, outputs[0].length));
      expect(residual, `${sampleRate} Hz in blocks of ${block}`).toBeLessThan(-100);
    }
  }
});
