import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applySongEdit } from '../../../shared/engine/song/edits';
import { encodeMaster, examineRender, listStems } from '../../../shared/engine/song/render/export';
import { planSong } from '../../../shared/engine/song/render/plan';
import { masterOf, openRenderer, plainPatches, songOf } from '../../support/songs';
import { readWav } from '../../support/wav';

const oneBar = 'sections: [{ name: a, bars: 1 }]';
const song = (tracks: string[], rest = oneBar) =>
  `tracks:\n${tracks.map((it) => `  ${it}\n`).join('')}${rest}`;
const renderSong = (tracks: string[], rest?: string) => openRenderer().render(song(tracks, rest));
const leftOf = async (tracks: string[], rest?: string) =>
  masterOf(await renderSong(tracks, rest))[0];
const framesOf = (samples) => [...samples.keys()].filter((at) => samples[at] !== 0);
const held = (note, fields = '') => `{ patch: sine.dsp, notes: [[0, ${note}, 4, 1]], ${fields} }`;
const kindsOf = ({ report }) => report.issues.map(({ kind, track }) => `${kind} ${track}`);
const bytesOf = (render) =>
  Buffer.concat(masterOf(render).map(({ buffer }) => Buffer.from(buffer)));

describe('timing', () => {
  test('each hit falls on its sample, with swing and across a change of tempo', async () => {
    const rest = `tempo: 137\nswing: 0.3\ntempoChanges: [[5, 83]]\nsections: [{ name: a, bars: 1 }, { name: b, bars: 1 }]`;
    const left = await leftOf(['t: { patch: click.dsp, steps: { 36: Xo.x } }'], rest);
    const expected = Array.from({ length: 32 }, (_, step) => step)
      .filter((step) => step % 4 !== 2)
      .map((step) => (step + 0.3 * (step % 2)) / 4)
      .map((beat) =>
        Math.round(48_000 * 60 * (Math.min(beat, 5) / 137 + Math.max(0, beat - 5) / 83)),
      );
    const found = framesOf(left);
    expect(found).toEqual(expected);
    expect(found.slice(0, 3).map((at) => left[at])).toEqual([1, 0.4, 0.8].map(Math.fround));
  });

  test('the last hit of ten minutes has not drifted', async () => {
    const rest = 'tempo: 121\nsections: [{ name: a, bars: 299, layers: [] }, { name: b, bars: 1 }]';
    const { files } = openRenderer();
    const plan = await planSong(
      songOf(song(['t: { patch: click.dsp, notes: [[3.75, 60, 0.25]] }'], rest)),
      files,
    );
    expect(plan.tracks[0].chain.stages[0].events[0].frame).toBe(
      Math.round((1199.75 * 60 * 48_000) / 121),
    );
  });

  test('notes end on their sample, chords get voices, and the pedal holds', async () => {
    const chord = 'notes: [[0, 60, 1, 0.25], [0, 64, 0.5, 0.5], [2, 60, 0.25, 1]], pedal: [[2, 1]]';
    const left = await leftOf([`t: { patch: gate.dsp, ${chord} }`]);
    const at = [0, 11_999, 12_000, 23_999, 24_000, 47_999, 48_000, 71_999, 72_000];
    expect(at.map((frame) => left[frame])).toEqual([0.75, 0.75, 0.25, 0.25, 0, 0, 1, 1, 0]);
    expect(left).toHaveLength(96_000);
  });

  test('bpm gets the tempo, and a patch without notes plays in its sections alone', async () => {
    const rest =
      'tempoChanges: [[2, 240]]\nsections: [{ name: a, bars: 1 }, { name: b, bars: 1, layers: [] }]';
    const left = await leftOf(['t: { patch: tempo.dsp }'], rest);
    expect([47_999, 48_000, 71_999, 72_300].map((at) => left[at])).toEqual(
      [0.12, 0.24, 0.24, 0].map((it) => expect.closeTo(it, 6)),
    );
  });

  test('steps press the button of a patch that has no gate', async () => {
    expect(
      framesOf(await leftOf(['t: { patch: button.dsp, steps: { 36: xx.............. } }'])),
    ).toEqual([0, 6000]);
  });

  test("automation follows the control's scale, and reaches an effect", async () => {
    const automation = '{ knob: [[0, 0.01], [1, 1]], "half.dsp:by": [[0.75, 1], [0.75, 0.5]] }';
    const left = await leftOf([
      `t: { patch: knob.dsp, effects: [half.dsp], automation: ${automation} }`,
    ]);
    expect(left[48_000]).toBeCloseTo(0.1, 6);
    expect(left[72_000] / left[71_999]).toBeCloseTo(0.5, 6);
  });

  test('a sound plays whole as a one-shot, and transposed across the keys', async () => {
    const ramp = Float32Array.from({ length: 20_000 }, (_, i) => (i + 1) / 20_000);
    const { render } = openRenderer(plainPatches, {
      'a.wav': { sampleRate: 48_000, channels: [ramp, ramp.map((it) => -it)] },
    });
    const [left, right] = masterOf(
      await render(song(['t: { sound: a.wav, steps: { 38: "....X..........." } }'])),
    );
    expect(Buffer.from(left.slice(24_000, 44_000).buffer).equals(Buffer.from(ramp.buffer))).toBe(
      true,
    );
    expect([left[23_999], left[44_000], right[43_999]]).toEqual([0, 0, -1]);
    const [keyed] = masterOf(
      await render(song(['t: { sound: a.wav, root: 60, notes: [[0, 48, 0.5, 1]] }'])),
    );
    expect([keyed[1001], keyed[15_000]]).toEqual([expect.closeTo(501.5 / 20_000, 6), 0]);
  });
});

test('an echo inside a voice, and a sound with a long pause, are heard to their ends', async () => {
  const patches = {
    'a.dsp': `${plainPatches['click.dsp'].replace('process', 'click')} process = click <: _ + @(60000);`,
  };
  const paused = new Float32Array(150_001).fill(1, 150_000);
  const { render } = openRenderer(patches, { 'a.wav': { sampleRate: 48_000, channels: [paused] } });
  const tracks = [
    'a: { patch: a.dsp, voices: 2, bars: 2, notes: [[0, 60, 0.1]] }',
    `b: { sound: a.wav, steps: { 36: X${'.'.repeat(31)} } }`,
  ];
  const [left] = masterOf(await render(song(tracks, 'sections: [{ name: a, bars: 2 }]')));
  expect(framesOf(left)).toEqual([0, 60_000, 150_000]);
});

describe('the mix', () => {
  const level = async (fields) =>
    masterOf(await renderSong([`t: { patch: gate.dsp, notes: [[0, 60, 4, 0.5]], ${fields} }`])).map(
      (it) => it[100],
    );

  test('level and pan scale the sides, with 0 dB at the centre', async () => {
    expect(await level('')).toEqual([0.5, 0.5]);
    expect(await level('mix: { level: -20 }')).toEqual([0.05, 0.05].map(Math.fround));
    expect(await level('mix: { pan: 1 }')).toEqual([0, Math.fround(Math.SQRT1_2)]);
    expect(await level('effects: [half.dsp, { patch: half.dsp, params: { by: 0.25 } }]')).toEqual([
      0.0625, 0.0625,
    ]);
  });

  test('a bus is wet, follows the faders, outlasts the song, and stays under a solo', async () => {
    const click = (beat, mix) =>
      `{ patch: click.dsp, notes: [[${beat}, 60, 0.1, 1]], mix: { sends: { delay.dsp: -20 }, ${mix} } }`;
    const render = await renderSong([
      `a: ${click(3.5, 'level: -20, solo: true')}`,
      `b: ${click(0, '')}`,
    ]);
    const [left] = masterOf(render);
    expect(framesOf(left).map((at) => [at, left[at]])).toEqual([
      [84_000, expect.closeTo(0.1, 7)],
      [108_000, expect.closeTo(0.01, 7)],
    ]);
    expect([render.songFrames, render.frames]).toEqual([96_000, 108_001]);
    expect(render.report.tracks.map(({ muted }) => muted)).toEqual([undefined, true, undefined]);
  });

  test('a track ducks under the kick, and not under the snare', async () => {
    const drums =
      'drums: { patch: click.dsp, steps: { 36: "....x...........", 38: "............x..." }, mix: { mute: true } }';
    const left = await leftOf([
      drums,
      'pad: { patch: gate.dsp, notes: [[0, 60, 4, 1]], mix: { duck: 0.75 } }',
    ]);
    expect([23_700, 24_000, 30_000, 36_000, 72_000].map((at) => left[at])).toEqual([
      1, 0.25, 0.625, 1, 1,
    ]);
  });

  const band = [
    'kick: { patch: sine.dsp, steps: { 36: X... }, params: { volume: 0.5 } }',
    'bass: { patch: sine.dsp, play: roots, octave: 3, mix: { duck: 0.6, level: -9, pan: -0.3 } }',
    'a/b: { patch: sine.dsp, play: chords, octave: 6, rhythm: x-.., mix: { level: -12, sends: { delay.dsp: -6 } } }',
    'off: { patch: sine.dsp, play: roots, mix: { mute: true } }',
  ];

  test('the stems are 24-bit, as long as the master, and add up to it', async () => {
    const { render, workers } = openRenderer();
    const rendered = await render(song(band));
    const master = readWav(await encodeMaster(workers, rendered));
    const { stems, warnings } = listStems(workers, rendered);
    expect(stems.map(({ filename }) => filename)).toEqual([
      '01 kick.wav',
      '02 bass.wav',
      '03 a-b.wav',
      '04 delay.wav',
    ]);
    const files = await Promise.all(stems.map(async (stem) => readWav(await stem.encode())));
    expect([master.bitDepth, warnings]).toEqual(['32f', []]);
    for (const { bitDepth, channels } of files)
      expect([bitDepth, channels[1].length]).toEqual(['24', master.channels[1].length]);
    for (const side of [0, 1]) {
      const misses = master.channels[side].map((sample, at) =>
        Math.abs(files.reduce((rest, { channels }) => rest - channels[side][at] / 2 ** 23, sample)),
      );
      expect(misses.reduce((a, b) => Math.max(a, b))).toBeLessThan(4e-7);
    }
  });

  test('a stereo sine of 997 Hz is as loud as its level in dBFS, by track and by section', async () => {
    const patches = {
      'a.dsp': 'process = 0.1 * sin(2 * 3.141592653589793 * ((+(997 / 48000) <: _ - floor) ~ _));',
    };
    const rest = 'sections: [{ name: a, bars: 2, layers: [] }, { name: b, bars: 8 }]';
    const { report } = await openRenderer(patches).render(
      song(['t: { patch: a.dsp, mix: { level: -3 } }'], rest),
    );
    expect(report.tracks[0].loudnessLufs).toBeCloseTo(-23.05, 0.8);
    expect(report.sections.map((it) => [it.startMs, it.loudnessLufs])).toEqual([
      [0, -200],
      [4000, -23],
    ]);
  });

  const hasFfmpeg = spawnSync('ffmpeg', ['-version']).status === 0;
  test.skipIf(!hasFfmpeg).each([-23, -14, -9])(
    'a master at %d LUFS is that to ffmpeg, and under −1 dBTP',
    async (loudness) => {
      const { render, workers } = openRenderer();
      const rendered = await render(
        song(band, `master: { loudness: ${loudness} }\nprogression: [C, Am]`),
      );
      const measure = (input) => {
        const { stderr } = spawnSync(
          'ffmpeg',
          ['-nostats', '-i', '-', '-af', 'ebur128=peak=true', '-f', 'null', '-'],
          { input, encoding: 'utf8' },
        );
        return /Summary:.*?I: +(\S+) LUFS.*Peak: +(\S+)/s.exec(stderr).slice(1).map(Number);
      };
      const [lufs, peak] = measure(await encodeMaster(workers, rendered));
      expect(Math.abs(lufs - loudness)).toBeLessThan(0.15);
      expect(Math.abs(rendered.report.loudnessLufs - lufs)).toBeLessThan(0.15);
      expect(peak).toBeLessThanOrEqual(-1);
      const [bass] = measure(await listStems(workers, rendered).stems[1].encode());
      const gainDb = 20 * Math.log10(rendered.masterGain);
      expect(Math.abs(rendered.report.tracks[1].loudnessLufs - gainDb - bass)).toBeLessThan(0.15);
    },
  );

  test('the limiter holds a peak that lies between the samples', async () => {
    // Bursts at a quarter of the rate, sampled 45° off their crests, which are 3 dB higher.
    const patches = {
      'a.dsp': 'n = +(1) ~ _; process = (2 * (n % 4 < 2) - 1) * (0.02 + 0.3 * (n % 24000 < 500));',
    };
    const render = await openRenderer(patches).render(
      song(['t: { patch: a.dsp }'], `master: { loudness: -8 }\n${oneBar}`),
    );
    expect(render.report.loudnessLufs).toBe(-8);
    expect(masterOf(render)[0].reduce((a, b) => Math.max(a, b)) * Math.SQRT2).toBeLessThan(
      10 ** (-1 / 20),
    );
    expect(render.measured.limitingDb).toBeGreaterThan(1);
  });

  test('an edit plays only the patches that it touched', async () => {
    const { render, played } = openRenderer();
    let data = songOf(song(band));
    const after = async (name, args) => {
      played.length = 0;
      await Promise.all([0, 1].map(() => render((data = applySongEdit(data, name, args)))));
      return played;
    };
    await render(data);
    expect(await after('set_mix', { track: 'bass', level: -1, pan: 1, duck: 0.2 })).toEqual([]);
    expect(await after('set_mix', { track: 'off', mute: false })).toEqual([]);
    expect(await after('set_mix', { track: 'master', loudness: -14 })).toEqual([]);
    expect(await after('set_mix', { track: 'a/b', level: -6 })).toEqual(['delay.dsp']);
    expect(await after('set_drum_step', { track: 'kick', step: 2 })).toEqual(['sine.dsp']);
    expect(await after('set_drum_step', { track: 'kick', step: 2, velocity: 0 })).toEqual([]);
  });

  test('after any edits, a cached render equals a fresh one', async () => {
    const track = fc.constantFrom('kick', 'bass', 'a/b');
    const call = (name, fields) =>
      fc.tuple(
        fc.constant(name),
        fc.record(fields, { requiredKeys: Object.keys(fields).slice(0, 2) }),
      );
    const one = fc.constantFrom;
    const edit = fc.oneof(
      call('set_mix', {
        track,
        level: one(0, -6),
        pan: one(0, 1),
        mute: fc.boolean(),
        solo: fc.boolean(),
        duck: one(0, 0.5),
      }),
      call('set_mix', {
        track,
        sends: one({ 'delay.dsp': -3 }, { 'delay.dsp': null }, { 'half.dsp': 0 }),
      }),
      call('set_mix', {
        track: one('master'),
        loudness: one(null, -14),
        effects: one([], ['half.dsp']),
      }),
      call('set_part', {
        track,
        effects: one([], ['delay.dsp']),
        patch: one('sine.dsp', 'nan.dsp', 'click.dsp'),
      }),
      call('set_drum_step', { track, step: fc.nat(3), velocity: one(0, 1) }),
      call('toggle_layer', { track, section: one('a') }),
      call('set_tempo', { bpm: one(300, 400) }),
      call('set_swing', { amount: one(0, 0.3) }),
      call('set_key', { key: one('C major', 'D minor') }),
      call('patch', { volume: one(0.25, 0.3) }),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(edit, { minLength: 6, maxLength: 6 }), async (edits) => {
        const patches = { ...plainPatches };
        const cached = openRenderer(patches);
        let data = songOf(song(band.slice(0, 3), `tempo: 400\n${oneBar}`));
        for (const [name, args] of edits) {
          await cached.render(data);
          if (name === 'patch')
            patches['sine.dsp'] = plainPatches['sine.dsp'].replace('0.25', args.volume);
          else data = applySongEdit(data, name, args);
        }
        const [kept, fresh] = [await cached.render(data), await openRenderer(patches).render(data)];
        expect([kept.fingerprint, kept.report]).toEqual([fresh.fingerprint, fresh.report]);
        expect(bytesOf(kept).equals(bytesOf(fresh))).toBe(true);
      }),
      { seed: 1, numRuns: Number(process.env.FAMULUS_RUNS ?? 5) },
    );
  });
});

describe('the verdict', () => {
  test('tracks that are broken, missing or give NaN are muted and named, while the others play', async () => {
    const bad = ['nan', 'broken', 'gone'].map(
      (name) => `${name}: { patch: ${name}.dsp, notes: [[2, 60]] }`,
    );
    const [mixed, alone] = [
      await renderSong([`good: ${held(69)}`, ...bad]),
      await renderSong([`good: ${held(69)}`]),
    ];
    expect(mixed.report.issues.map(({ severity, message }) => [severity, message])).toEqual([
      ['severe', 'nan is muted. nan.dsp gives NaN or infinity, first at 0:01.'],
      ['severe', expect.stringMatching(/^broken is muted. broken.dsp does not compile: .*nothing/)],
      ['severe', 'gone is muted. There is no patch "gone.dsp".'],
    ]);
    expect(bytesOf(mixed).equals(bytesOf(alone))).toBe(true);
    expect(alone.report).toMatchObject({ score: 100, issues: [] });
  });

  test.each([
    ['no notes', [`a: ${held(69)}`, 'b: { patch: sine.dsp }'], ['silence b']],
    ['no tracks', [], ['silence undefined']],
    ['clipping', [`a: ${held(40)}`, `b: ${held(69, 'mix: { level: 12 }')}`], ['clipping b']],
    [
      'a buried track',
      [`a: ${held(69)}`, `b: ${held(70, 'mix: { level: -24 }')}`],
      ['too_quiet b'],
    ],
    [
      'a quiet track with a band of its own',
      [`a: ${held(57)}`, `b: ${held(105, 'mix: { level: -24 }')}`],
      [],
    ],
    ['two basses', [`a: ${held(40)}`, `b: ${held(40, 'mix: { level: -1 }')}`], ['masking b']],
    [
      'the same, panned apart',
      [`a: ${held(64, 'mix: { pan: -1 }')}`, `b: ${held(64, 'mix: { pan: 1 }')}`],
      [],
    ],
    [
      'the same, in turns',
      [
        'a: { patch: sine.dsp, notes: [[0, 40, 2]] }',
        'b: { patch: sine.dsp, notes: [[2, 40, 2]] }',
      ],
      [],
    ],
    ['bass that cancels', ['a: { patch: wide.dsp, play: roots }'], ['phase_cancellation a']],
    ['an offset', ['a: { patch: gate.dsp, play: roots }'], ['dc_offset a']],
  ])('%s', async (_, tracks, kinds) => {
    expect(kindsOf(await renderSong(tracks))).toEqual(kinds);
  });

  test.each([
    [[`a: ${held(40)}`, `b: ${held(69, 'mix: { level: 12 }')}`]],
    [[`a: ${held(69)}`, `b: ${held(70, 'mix: { level: -40 }')}`]],
    [[`a: ${held(40)}`, `b: ${held(40)}`]],
  ])('the call in the hint mends %j', async (tracks) => {
    const { render } = openRenderer();
    const { song: data, report } = await render(song(tracks));
    const args = JSON.parse(/set_mix (\{.*?\})/.exec(report.issues[0].hint)[1]);
    expect((await render(applySongEdit(data, 'set_mix', args))).report.issues).toEqual([]);
  });

  test('an issue names its section, and one section can be judged alone', async () => {
    const { render, workers } = openRenderer();
    const rest = 'sections: [{ name: calm, bars: 1, layers: [a] }, { name: loud, bars: 1 }]';
    const whole = await render(
      song([`a: ${held(40)}`, `b: ${held(69, 'mix: { level: 12 }')}`], rest),
    );
    expect(whole.report.issues).toMatchObject([{ kind: 'clipping', track: 'b', section: 'loud' }]);
    const { report, picture } = await examineRender(workers, whole, {
      section: 'calm',
      picture: true,
    });
    expect(report).toMatchObject({
      issues: [],
      truePeakDb: expect.closeTo(-12, 0),
      sections: [{ name: 'calm' }],
    });
    expect(Buffer.from(picture).toString('latin1', 1, 4)).toBe('PNG');
    expect(
      readWav(await encodeMaster(workers, whole, { section: 'loud' })).channels[0],
    ).toHaveLength(96_000);
  });
});
