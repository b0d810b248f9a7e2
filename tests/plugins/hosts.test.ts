// Hosts that others wrote: lv2file, and Ardour with no display.
import { copyFileSync, cpSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { writeMidi } from 'midi-file';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { encodeWav } from '../../shared/engine/audio-files/wav';
import { seededRandom } from '../../shared/engine/random';
import type { Assistant } from '../support/assistant';
import { Sandbox } from '../support/sandbox';
import { readWav } from '../support/wav';
import { build, exportSource, residualDb, run } from './tools';

let sandbox: Sandbox, assistant: Assistant;
beforeAll(async () => {
  sandbox = await Sandbox.create();
  assistant = await sandbox.mcp(['--no-auto-render']);
});
afterAll(() => sandbox.close());

const here = (...names: string[]) => join(sandbox.dir, ...names);
const channelsOf = (path: string) => readWav(readFileSync(path)).channels;
const renderAudio = async (take) =>
  channelsOf(
    (await assistant.call('render_audio', { detail: 'wav', sampleRate: 48_000, ...take })).path,
  );

test('lv2file plays an effect as render_audio does, with its parameters and presets', async () => {
  const code = `
    import("stdfaust.lib");
    declare author "A \\ B";
    declare license "http://example.org/> . <a> <b> <c";
    cutoff = hslider("Cutoff [unit:Hz][scale:log][tooltip:a > b]", 2000, 100, 9000, 1);
    mix = hslider("Mix é [unit:%/s]", 0.5, 0, 1, 0.01);
    order = nentry("Order [style:menu{'One':1;'Two':2}]", 1, 1, 2, 1);
    side = _ <: fi.lowpass(2, cutoff * order) * mix + @(500) / 4;
    process = side, (side : hbargraph("Level", -1, 1));`;
  await assistant.call('submit', { filename: 'tone.dsp', code });
  // lv2file passes over the whole numbers of a preset.
  await assistant.call('save_preset', { name: 'Dark "one" \\', params: { Cutoff: 300.5 } });
  const name = 'Tone "x" \\';
  await assistant.call('export_plugin', { path: here('tone'), name, build: false });
  const { lv2 } = await build(here('tone'), ['lv2']);

  const options = { cwd: sandbox.dir, env: { ...process.env, LV2_PATH: join(lv2, '..') } };
  const turtle = readFileSync(join(lv2, `${basename(lv2, '.lv2')}_dsp.ttl`), 'utf8');
  const [uri] = /urn:famulus:[^>]+/.exec(turtle);
  for (const fact of ['unit:hz', '#logarithmic', 'lv2:enumeration', 'lv2:reportsLatency']) {
    expect(turtle).toContain(fact);
  }

  const random = seededRandom(1);
  const input = [0, 1].map(() => Float32Array.from({ length: 24_000 }, () => random() - 0.5));
  writeFileSync(here('in.wav'), encodeWav(input, 48_000));
  for (const [flags, paramSetup] of [
    [[], {}],
    [['-p', 'Cutoff:700', '-p', 'Order:1', '-b', '61'], { Cutoff: 700, Order: 2 }],
    [['-P', 'Dark "one" \\'], { Cutoff: 300.5 }],
  ]) {
    const { stderr } = await run(
      'lv2file',
      ['-i', 'in.wav', '-o', 'out.wav', ...flags, uri],
      options,
    );
    expect(stderr).not.toMatch(/error/i);
    const take = { durationMs: 500, paramSetup, input: { type: 'file', path: here('in.wav') } };
    expect(residualDb(channelsOf(here('out.wav')), await renderAudio(take))).toBeLessThan(-100);
  }
});

/** At Ardour's 120 beats a minute. */
const [ticksPerBeat, ticksPerMs] = [1920, 3.84];
const notes = [
  ...[48, 55, 64].map((note) => ({ note, velocity: 100, atMs: 250, holdMs: 500 })),
  { note: 72, velocity: 64, atMs: 1000, holdMs: 250 },
  { note: 76, velocity: 127, atMs: 1125, holdMs: 375 },
];

/** Ardour's scripts cannot import MIDI without its editor, so the region goes into the session's XML. */
function addMidiRegion(session: string) {
  const timed = notes
    .flatMap(({ note: noteNumber, velocity, atMs, holdMs }) => [
      { type: 'noteOn', channel: 0, noteNumber, velocity, ms: atMs },
      { type: 'noteOff', channel: 0, noteNumber, velocity: 0, ms: atMs + holdMs },
    ])
    .sort((a, b) => a.ms - b.ms);
  const track = timed.map((it, i) => ({
    ...it,
    deltaTime: (it.ms - (timed[i - 1]?.ms ?? 0)) * ticksPerMs,
  }));
  const end = { type: 'endOfTrack', meta: true, deltaTime: 0 };
  const midi = writeMidi({
    header: { format: 0, numTracks: 1, ticksPerBeat },
    tracks: [[...track, end]],
  });
  writeFileSync(join(session, 'interchange/song/midifiles/notes.mid'), Buffer.from(midi));

  const length = `b${4 * ticksPerBeat}`;
  const source = '<Source name="notes.mid" type="midi" flags="" id="90001" origin=""/>';
  const region = `<Region name="notes" type="midi" id="90002" start="b0" length="${length}@b0" source-0="90001" master-source-0="90001"/>`;
  const range = `<Location id="90003" name="session" start="b0" end="${length}" flags="IsSessionRange" locked="0"/>`;
  const path = join(session, 'song.ardour');
  const xml = readFileSync(path, 'utf8')
    .replace('<Sources/>', `<Sources>${source}</Sources>`)
    .replace('<Locations/>', `<Locations>${range}</Locations>`)
    .replace(/(<Playlist [^>]*)\/>/, `$1>${region}</Playlist>`);
  writeFileSync(path, xml);
}

// On a busy machine Ardour 7 now and then crashes or hangs, with its own synth too, or sends no notes.
test(
  'an installed VST3 instrument keeps its values in an Ardour session, and plays as in the studio',
  { retry: 3 },
  async () => {
    rmSync(here('song'), { recursive: true, force: true });
    const home = { HOME: here('home'), XDG_CONFIG_HOME: '', XDG_CACHE_HOME: '', DISPLAY: '' };
    copyFileSync(join(import.meta.dirname, '../../public/examples/epiano.dsp'), here('epiano.dsp'));
    const command = 'export epiano.dsp -o out --format vst3 --install'.split(' ');
    const installed = here('home/.vst3/epiano.vst3');
    expect(await sandbox.run(command, { env: home })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`Installed ${installed}`),
    });

    const { XDG_CONFIG_HOME, XDG_CACHE_HOME, DISPLAY, ...env } = { ...process.env, ...home };
    const options = {
      cwd: sandbox.dir,
      env: { ...env, LD_LIBRARY_PATH: '/usr/lib/ardour7' },
      timeout: 60_000,
      killSignal: 'SIGKILL',
    };
    // An effect follows it, which swaps the sides by way of its sidechain.
    const swap = 'process(left, right, key) = key, left;';
    const { vst3 } = await build(await exportSource(sandbox, 'swap', swap), ['vst3']);
    cpSync(vst3, here('home/.vst3/swap.vst3'), { recursive: true });
    for (const name of ['epiano', 'swap']) {
      const bundle = here(`home/.vst3/${name}.vst3`);
      // Ardour ignores a scan that was made in the same second as the binary.
      utimesSync((await run('find', [bundle, '-name', '*.so'])).stdout.trim(), 1e9, 1e9);
      const scan = await run('/usr/lib/ardour7/ardour-vst3-scanner', ['-f', bundle], options);
      expect(scan.stdout).toContain(`Found Plugin: ${name}`);
    }
    const ardour = async (step: string) =>
      (await run('ardour7-lua', [join(import.meta.dirname, 'session.lua'), step], options)).stdout;

    await ardour('create');
    addMidiRegion(here('song'));
    const reopened = await ardour('reopen');
    const values = Object.fromEntries(
      [...reopened.matchAll(/^value (\w+) (\S+)$/gm)].map(([, name, value]) => [
        name,
        Number(value),
      ]),
    );
    const paramSetup = { Bite: 3, Room: 0.5 };
    const expected = { Tine: 0.35, Decay: 7, Release: 0.25, Rate: 4.2, Tremolo: 0, ...paramSetup };
    expect(values).toEqual(
      Object.fromEntries(
        Object.entries(expected).map(([name, value]) => [name, expect.closeTo(value, 5)]),
      ),
    );

    await run('ardour7-export', ['-b', 'float', '-o', 'song.wav', 'song', 'song'], options);
    await assistant.call('load', { path: here('epiano.dsp') });
    const studio = await renderAudio({
      durationMs: 2000,
      paramSetup: { ...paramSetup, Tremolo: 0 },
      notes: notes.map((note) => ({ ...note, velocity: note.velocity / 127 })),
    });
    expect(residualDb(channelsOf(here('song.wav')), studio.toReversed())).toBeLessThan(-100);
  },
);
