import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Player } from '../../../shared/engine/player/player';
import { amplitudeAt, hzOf } from '../../support/tones';
import { between, indexesOf, now, patch, peakOf, play, rate, run } from './play';

const controls = `
  freq = hslider("freq", 440, 200, 1000, 0.01);
  gain = hslider("gain", 0.5, 0, 1, 0.01);
  key = hslider("key", 60, 0, 127, 1);
  gate = button("gate");`;
const organ = `${controls} process = os.osc(freq) * gain * en.asr(0.005, 1, 0.02, gate);`;
const keyWhileHeld = `${controls} process = key * gate;`;
const attacks = `${controls} process = gate > gate';`;

const playerOf = async (code, voices) =>
  new Player(await patch(code), { sampleRate: rate, voices });

describe('voices', () => {
  test('a chord has its three pitches, and the same samples each time', async () => {
    const take = { durationMs: 500, notes: [48, 64, 67].map((note) => ({ note, velocity: 0.25 })) };
    const { left } = await play(organ, take);
    for (const { note } of take.notes) expect(amplitudeAt(left, hzOf(note))).toBeCloseTo(0.25, 2);
    expect(amplitudeAt(left, 440)).toBeLessThan(0.001);
    expect((await play(organ, take)).left).toEqual(left);
  });

  test.each([0, 4])('with %i, a note sets key, vel, velocity and gain', async (polyVoices) => {
    const code = `${controls} process = key, nentry("vel", 0, 0, 127, 1), nentry("velocity", 0, 0, 127, 1), gain;`;
    const { channels } = await play(code, {
      polyVoices,
      notes: [{ note: 64, velocity: 90 / 127 }],
    });
    expect(channels.map((samples) => samples[0])).toEqual([64, 90, 90, Math.fround(90 / 127)]);
  });

  test.each([0, 1, 8])('with %i, a note 1 ms after another attacks again', async (polyVoices) => {
    const notes = [0, 11].map((atMs) => ({ atMs, note: 60, holdMs: 10 }));
    expect(indexesOf((await play(attacks, { polyVoices, notes })).left)).toEqual([0, 528]);
  });

  test.each([
    [0, 481],
    [1, 480],
  ])('with %i, a note that starts as another ends attacks at %i', async (polyVoices, frame) => {
    const notes = [0, 10].map((atMs) => ({ atMs, note: 60 + atMs, holdMs: 10 }));
    expect(indexesOf((await play(attacks, { polyVoices, notes })).left)).toEqual([0, frame]);
  });

  test('a key struck again is not cut short by the end of its first stroke', async () => {
    const notes = [0, 20].map((atMs) => ({ atMs, note: 60, holdMs: 50 }));
    const { left } = await play(keyWhileHeld, { notes });
    expect(indexesOf(left).at(-1)).toBe(70 * 48 - 1);
  });

  test('a fifth note on four voices takes the first, without a click', async () => {
    const notes = [57, 60, 62, 65, 69].map((note, i) => ({ atMs: i * 25.3, note, velocity: 0.2 }));
    const { left } = await play(organ, { durationMs: 700, polyVoices: 4, notes });
    const levels = notes.map(({ note }) => amplitudeAt(between(left, 200, 700), hzOf(note)));
    expect(levels.map((level) => Number(level.toFixed(2)))).toEqual([0, 0.2, 0.2, 0.2, 0.2]);
    // A cut would be a step of up to 0.2; these sines and their attacks bend by under 0.003.
    const bends = left.slice(2).map((x, i) => x - 2 * left[i + 1] + left[i]);
    expect(peakOf(bends)).toBeLessThan(0.003);
  });

  test('a released voice is taken before an older one that is held', async () => {
    const player = await playerOf(keyWhileHeld, 2);
    player.noteOn(1, 1);
    player.noteOn(2, 1);
    run(player, 10);
    player.noteOff(2);
    player.noteOn(4, 1);
    expect(now(player)).toEqual([5]);
  });

  test.each([50, 2500])('a voice whose sound starts %i ms after note-off sounds', async (ms) => {
    const code = `${controls} process = (gate < gate') @ ${ms * 48};`;
    const { left } = await play(code, { durationMs: ms + 50, notes: [{ note: 60, holdMs: 10 }] });
    expect(indexesOf(left)).toEqual([(ms + 10) * 48]);
  });

  test('a voice that has died away takes its next note with its smoothing in place', async () => {
    const code = `${controls} process = gate * si.smoo(hslider("volume", 1, 0, 1, 0.1));`;
    const notes = [0, 500].map((atMs) => ({ atMs, note: 60, holdMs: 100 }));
    const { left } = await play(code, { durationMs: 600, polyVoices: 1, notes });
    expect(left[500 * 48]).toBeCloseTo(1, 3);
  });

  test('a silent voice falls asleep', async () => {
    const player = await playerOf(
      `${controls} process = attach(gate, ba.time : hbargraph("t", 0, 1e9));`,
      1,
    );
    player.noteOn(60, 1);
    player.noteOff(60);
    run(player, 4 * rate);
    const meters = [];
    player.readMeters(meters);
    expect(meters[0] / rate).toBeCloseTo(2, 1);
  });

  test('a value goes to every voice, and the gate control plays one', async () => {
    const player = await playerOf(
      `${controls} process = key * gate * hslider("x", 1, 0, 8, 1);`,
      4,
    );
    player.noteOn(1, 1);
    player.noteOn(2, 1);
    expect(player.set('x', 999)).toBe(8);
    expect(now(player)).toEqual([24]);
    player.set('gate', 1);
    expect(now(player)).toEqual([24 + 480]);
    player.set('gate', 0);
    expect(now(player)).toEqual([24]);
  });

  test('mono: hold A, tap B, and A sounds again', async () => {
    const player = await playerOf(keyWhileHeld, 0);
    const steps = [
      () => player.noteOn(69, 1),
      () => player.noteOn(71, 1),
      () => player.noteOff(71),
      () => player.noteOff(69),
    ];
    expect(steps.flatMap((step) => (step(), now(player)))).toEqual([69, 71, 69, 0]);
  });

  test.each([0, 4])('with %i, the pedal holds, and velocity 0 ends a note', async (voices) => {
    const player = await playerOf(keyWhileHeld, voices);
    const after = (...messages) => (messages.forEach((m) => player.midi(m)), now(player)[0]);
    expect(after([0xb0, 64, 127], [0x90, 60, 100], [0x80, 60, 0])).toBe(60);
    expect(after([0xb0, 64, 0])).toBe(0);
    expect(after([0x95, 62, 100])).toBe(62);
    expect(after([0x95, 62, 0])).toBe(0);
    expect(after([0xb0, 64, 127], [0x90, 60, 1], [0x90, 61, 1], [0xb0, 123, 0])).toBe(0);
  });

  test('how time is cut into blocks changes no sample', async () => {
    const code = `${controls}
      process = (os.sawtooth(freq) + _) * en.asr(0.001, 1, 0.002, gate) + no.noise * 1e-7;
      effect = _ <: fi.lowpass(2, 900), @(70);`;
    const player = new Player(await patch(code), { sampleRate: 8000, voices: 2 });
    const frames = 90_000;
    const input = Float32Array.from({ length: frames }, (_, i) => Math.sin(i / 9));
    const events = new Map([
      [3, () => player.noteOn(60, 1)],
      [200, () => player.noteOn(64, 1)],
      [777, () => player.noteOn(67, 1)],
      [1500, () => player.allNotesOff()],
      [85_001, () => player.noteOn(50, 1)],
    ]);
    const renderIn = (sizes) => {
      player.reset();
      const outputs = [new Float32Array(frames), new Float32Array(frames)];
      let [at, turn] = [0, 0];
      for (const end of [...events.keys(), frames]) {
        while (at < end) {
          const count = Math.min(end - at, sizes[turn++ % sizes.length]);
          player.process([input], outputs, count, at);
          at += count;
        }
        events.get(end)?.();
      }
      return Buffer.concat(outputs.map(({ buffer }) => Buffer.from(buffer)));
    };
    const whole = renderIn([frames]);
    const sizes = fc.array(fc.integer({ min: 1, max: 700 }), { minLength: 1 });
    fc.assert(
      fc.property(sizes, (cuts) => renderIn(cuts).equals(whole)),
      { seed: 1, numRuns: 12 },
    );
  });
});

describe('effect', () => {
  const notes = [{ note: 60, velocity: 0.25 }];

  test('has a gain of its own', async () => {
    const code = `${controls} process = gain; effect = _ <: _, hslider("gain", 3, 0, 9, 1);`;
    const { channels } = await play(code, { notes, paramSetup: { '/effect/dsp/gain': 7 } });
    expect(channels.map((samples) => samples[9])).toEqual([0.25, 7]);
  });

  test.each([
    ['1', '_, _', [2, 2]],
    ['1, 10', '_', [22]],
    ['1, 10', '_, _, _', [2, 20, 2]],
    ['1, 10, 100', '_, _', [202, 20]],
    ['1', '5', [5]],
  ])('runs once on the mix of %s, adapted to %s', async (voice, effect, expected) => {
    const chord = [{ note: 60 }, { note: 64 }];
    const { channels } = await play(`process = ${voice}; effect = ${effect};`, { notes: chord });
    expect(channels.map((samples) => samples[9])).toEqual(expected);
  });

  test('is left out in mono, with a warning; without one there is no message', async () => {
    const mono = await play('process = 1; effect = *(2);');
    expect([mono.left[0], mono.warnings]).toEqual([1, [expect.stringMatching(/^effect is left/)]]);
    expect((await play(`${controls} process = gain;`, { notes })).warnings).toEqual([]);
  });
});

test('MIDI moves the controls that are bound to it, and says so', async () => {
  const bound = [
    'ctrl 7',
    'ctrl 8 3',
    'key 60',
    'keyon 60',
    'keyoff 60',
    'keypress 60',
    'pgm',
    'chanpress',
  ];
  const sliders = bound.map(
    (midi) => `hslider("${midi.replaceAll(' ', '')}[midi:${midi}]", 0, 0, 127, 1)`,
  );
  const code = `process = ${sliders.join(' + ')}, hslider("bend[midi:pitchbend]", 0, -2, 2, 0.0001),
    button("pad[midi:key 36]"), hslider("hz[scale:log][midi:ctrl 1]", 20, 20, 20000, 1);`;
  const player = await playerOf(code, 0);
  const values = () => player.controls.map(({ label, path }) => [label, player.get(path)]);
  const after = (...bytes) => {
    const before = Object.fromEntries(values());
    player.midi(bytes);
    return Object.fromEntries(values().filter(([label, value]) => value !== before[label]));
  };

  expect(after(0xb5, 7, 100)).toEqual({ ctrl7: 100 });
  expect([now(player)[0], player.get('ctrl7')]).toEqual([100, 100]);
  expect(after(0xb0, 8, 9)).toEqual({});
  expect(after(0xb2, 8, 9)).toEqual({ ctrl83: 9 });
  expect(after(0x90, 60, 90)).toEqual({ key60: 90, keyon60: 90 });
  expect(after(0xa0, 60, 5)).toEqual({ keypress60: 5 });
  expect(after(0x80, 60, 30)).toEqual({ key60: 0, keyoff60: 30 });
  expect(after(0xc0, 12)).toEqual({ pgm: 12 });
  expect(after(0xd0, 44)).toEqual({ chanpress: 44 });
  expect([after(0xe0, 0, 0), after(0xe0, 0, 64), after(0xe0, 127, 127)]).toEqual(
    [-2, 0, 2].map((bend) => ({ bend })),
  );
  expect(after(0x99, 36, 1)).toEqual({ pad: 1 });
  expect(after(0xb0, 1, 64)).toEqual({ hz: Math.round(20 * 1000 ** (64 / 127)) });
  expect([after(0xf8), after()]).toEqual([{}, {}]);
});

describe.each([0, 1, 4])('with %i voices', (voices) => {
  const heard = (player) => now(player)[0];

  test.each(['"gain[unit:dB]", 3, 0, 12', '"gain", -40, -60, -20'])(
    'notes leave the level %s alone',
    async (slider) => {
      const player = await playerOf(`process = hslider(${slider}, 0.1) * button("gate");`, voices);
      player.noteOn(60, 0.5);
      expect(heard(player)).toBe(player.get('gain'));
    },
  );

  test("a patch's own pedal control holds notes, and starts none that has ended", async () => {
    const player = await playerOf(
      `pedal = hslider("sustain[midi:ctrl 64]", 0, 0, 1, 1);
      process = hslider("key", 0, 0, 127, 1) * (button("gate") + pedal : min(1));`,
      voices,
    );
    const tap = (note) => {
      player.noteOn(note, 1);
      run(player, 1000);
      player.noteOff(note);
      return heard(player);
    };
    expect([tap(60), tap(64)]).toEqual([0, 0]);
    player.midi([0xb0, 64, 127]);
    expect([heard(player), tap(67)]).toEqual([0, 67]);
    player.midi([0xb0, 64, 0]);
    expect(heard(player)).toBe(0);
    // Set as a slider, it holds the note by itself.
    player.set('sustain', 1);
    expect([heard(player), tap(72)]).toEqual([0, 72]);
    player.set('sustain', 0);
    expect(heard(player)).toBe(0);
  });
});

test('a single voice returns to the key that is still down, but not when both end at once', async () => {
  const notes = [
    { note: 60, holdMs: 80 },
    { note: 67, atMs: 20, holdMs: 20 },
    { note: 64, atMs: 60, holdMs: 20 },
  ];
  const { left } = await play(`declare options "[nvoices:1]"; ${keyWhileHeld}`, { notes });
  expect([15, 35, 55, 75, 81].map((ms) => left[ms * 48])).toEqual([60, 67, 60, 64, 0]);
});

test('start and stop set their control, and the clock flips its own', async () => {
  const player = await playerOf(
    'process = checkbox("run[midi:start][midi:stop]"), button("tick[midi:clock]");',
    0,
  );
  const after = (status) => (player.midi([status]), now(player).join());
  expect([0xfa, 0xf8, 0xf8, 0xfc, 0xfe, 0xf8, 0xfb].map(after)).toEqual([
    '1,0',
    '1,1',
    '1,0',
    '0,0',
    '0,0',
    '0,1',
    '1,1',
  ]);
});

describe('the name effect', () => {
  test.each([
    ['effect(n) = seq(i, n, *(0.5)); process = 1 : effect(3);', 0.125],
    ['effect(g) = *(g); quiet = effect(0.5); process = 1 : quiet;', 0.5],
    ['effect = fi.lowpass; process = 0 : effect(2, 1000);', 0],
    ['effect = library("misceffects.lib"); process = 0.25;', 0.25],
    ['effect = environment { a = 0.5; }; process = effect.a;', 0.5],
  ])('is free in %s', async (code, sample) => {
    const { left, warnings } = await play(code);
    expect([left[0], warnings]).toEqual([sample, []]);
  });

  test('is the effect where the patch has voices, or process does not use it', async () => {
    expect(
      (await patch('effect(l, r) = l + r; process = 1, 1; both = process : effect;')).effect,
    ).not.toBeNull();
    const poly =
      'declare options "[nvoices:2]"; effect(n) = seq(i, n, _); process = 1 : effect(3);';
    await expect(patch(poly)).rejects.toThrow();
  });
});
