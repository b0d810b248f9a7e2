import { beforeAll, describe, expect, test } from 'vitest';
import { centsBetween } from '../../../shared/engine/analysis/notes';
import { findPeriod } from '../../../shared/engine/analysis/period';
import { measureUnlikeness } from '../../bench/fit/unlikeness';
import { openApp } from '../../support/app';
import { bar, kick, record, reed } from '../../support/instruments';
import { amplitudeAt, hzOf } from '../../support/tones';
import { readWav } from '../../support/wav';
import { signal } from '../analysis/signals';

async function open() {
  let wav;
  const put = async (name, bytes) => ((wav = bytes), { path: name, url: name });
  const app = await openApp({ renderFolder: () => ({ put }) });
  /** Remakes files that are given by their paths. */
  const remake = (recordings, args = {}) => {
    const sources = Object.keys(recordings).map((path) => ({ path }));
    const files = { read: async (path) => recordings[path] };
    return app.call('remake', { sources, model: 'partials', image: false, ...args }, { files });
  };
  const play = async (take) => {
    await app.call('render_audio', { detail: 'wav', durationMs: 500, ...take });
    return readWav(wav).channels[0];
  };
  return { ...app, remake, play };
}

const toDb = (ratio) => 20 * Math.log10(ratio);

describe('a bar that is 40 cents sharp, recorded at 22 kHz', () => {
  const hz = hzOf(57.4);
  const recordings = { '/in/bar */\n.wav': record(bar(hz), 1, 22_050) };
  let app, reply;
  beforeAll(async () => {
    app = await open();
    reply = await app.remake(recordings, { filename: 'bar.dsp' });
  });

  test('becomes a short patch that sounds like it, with a clean verdict', async () => {
    expect(reply).toMatchObject({ status: 'done', model: 'partials', note: 57 });
    expect(reply.summary).toMatch(/a struck A3 \(40 cents sharp; the patch is in tune\)/);
    const code = await app.texts.get(reply.sha1);
    expect(code.length).toBeLessThan(8192);
    expect(code.match(/import\(.*\)|soundfile|waveform\s*\{/g)).toEqual(['import("stdfaust.lib")']);
    const recorded = await app.sounds.decode('bar.wav', Object.values(recordings)[0], 48_000);
    expect(measureUnlikeness(recorded.channels[0], await app.play(reply.take))).toBeLessThan(2.5);
    const { issues } = await app.call('listen', { image: false });
    expect(issues.filter(({ severity }) => severity !== 'info')).toEqual([]);
  });

  test('is in tune from two octaves down to two up', async () => {
    const scan = await app.call('scan_notes', { from: 33, to: 81, step: 12, image: false });
    expect(scan.failures).toEqual([]);
    expect(scan.notes.map(({ cents }) => Math.abs(cents) < 3)).toEqual(Array(5).fill(true));
  });

  test('is softer and darker at a low velocity, and the same at another rate', async () => {
    const modes = async (velocity, sampleRate) => {
      const samples = await app.play({ notes: [{ note: 57, velocity, holdMs: 600 }], sampleRate });
      return [1, 3.99].map((ratio) => toDb(amplitudeAt(samples, 220 * ratio, sampleRate)));
    };
    const [loud, soft, fast] = [
      await modes(0.8, 44_100),
      await modes(0.2, 44_100),
      await modes(0.8, 96_000),
    ];
    expect(soft[0] - loud[0]).toBeCloseTo(-12, 0);
    expect(soft[1] - loud[1]).toBeLessThan(-16);
    fast.forEach((db, i) => expect(db).toBeCloseTo(loud[i], 0));
  });

  test('drops a partial that would fold over', async () => {
    const samples = await app.play({ notes: [{ note: 105, holdMs: 600 }], durationMs: 100 });
    expect(
      toDb(amplitudeAt(samples, 48_000 - 9.7 * 3520) / amplitudeAt(samples, 3520)),
    ).toBeLessThan(-55);
  });
});

test('a held note keeps its vibrato, holds for as long as the key, and ends', async () => {
  const { remake, play } = await open();
  const reply = await remake({ '/reed.wav': record(reed(330), 1.3) });
  expect(reply.summary).toMatch(/a held E4.*vibrato/);
  const samples = await play({ notes: [{ note: 69, holdMs: 3000 }], durationMs: 3600 });
  const cents = Array.from({ length: 40 }, (_, i) => {
    const start = 120_000 + 480 * i;
    return centsBetween(440, findPeriod(samples.subarray(start, start + 960), 48_000, 200).hz);
  });
  expect(Math.abs(Math.max(...cents) - 20)).toBeLessThan(5);
  expect(Math.abs(Math.min(...cents) + 20)).toBeLessThan(5);
  expect(Math.max(...samples.subarray(-2000).map(Math.abs))).toBeLessThan(1e-4);
});

test('a kick keeps its glide; a second remake is the same text, in a file of its own', async () => {
  const { remake, play, call } = await open();
  const recordings = { '/kick.wav': record(kick, 0.5) };
  const first = await remake(recordings);
  expect(first).toMatchObject({ note: null, filename: 'kick.dsp' });
  const samples = await play(first.take);
  const halfCycles = (wave, from, to) =>
    wave.subarray(from, to).filter((x, i) => x < 0 !== wave[from + i + 1] < 0).length;
  for (const [from, to] of [
    [48, 2400],
    [2400, 9600],
  ]) {
    const wanted = halfCycles(signal(0.5, kick), from, to);
    expect(Math.abs(halfCycles(samples, from, to) - wanted)).toBeLessThanOrEqual(1);
  }
  const second = await remake(recordings);
  expect(second.sha1).toBe(first.sha1);
  expect(second.filename).not.toBe(first.filename);
  expect((await call('list_files', {})).files).toHaveLength(2);
});

test('two notes give the one between them, and two takes of a note its velocities', async () => {
  const { remake, play } = await open();
  const reply = await remake({
    '/bar-low-hard.wav': record(bar(hzOf(48), 2), 0.5),
    '/bar-low-soft.wav': record(bar(hzOf(48), 0.125), 0.5),
    '/bar-high.wav': record(bar(hzOf(72), 0.125), 0.5),
  });
  expect(reply.filename).toBe('bar.dsp');
  expect(reply.sources.map(({ take }) => take.notes[0].velocity)).toEqual([0.8, 0.35, 0.8]);
  const balanceOf = (samples, hz) =>
    toDb(
      amplitudeAt(samples.subarray(0, 9600), 3.99 * hz) /
        amplitudeAt(samples.subarray(0, 9600), hz),
    );
  // Half way in decibels between the two hardnesses is 0.5.
  for (const [note, velocity, hardness] of [
    [48, 0.8, 2],
    [60, 0.8, 0.5],
    [48, 0.575, 0.5],
    [72, 0.8, 0.125],
  ]) {
    const played = balanceOf(await play({ notes: [{ note, velocity, holdMs: 400 }] }), hzOf(note));
    const wanted = balanceOf(signal(0.2, bar(hzOf(note), hardness)), hzOf(note));
    expect(Math.abs(played - wanted)).toBeLessThan(2);
  }
});

test('a refused or cancelled remake changes nothing', async () => {
  const { remake, call, store } = await open();
  const before = store.workspace.versions;
  await expect(remake({ '/a.wav': record(() => 0) })).rejects.toThrow('a.wav is silent.');
  await expect(remake({ '/a.wav': Buffer.from('no sound') })).rejects.toThrow(/not a sound/);
  const mixed = { '/bar.wav': record(bar(220)), '/kick.wav': record(kick) };
  await expect(remake(mixed)).rejects.toThrow('No pitch was heard in kick.wav');
  await expect(remake(mixed, { model: 'classic' })).rejects.toThrow(/one recording/);
  await remake({ '/kick.wav': record(kick, 0.2) }, { model: 'classic', waitMs: 0 });
  expect(await call('cancel_job', {})).toMatchObject({ status: 'cancelled' });
  expect(store.workspace.versions).toBe(before);
});

test("the remake of a project's sound goes into that project", async () => {
  const { call } = await open();
  await call('add_sound', { name: 'bar.wav', bytes: record(bar(220), 0.3, 22_050) });
  await call('set_project', { folder: 'mallets' });
  await call('rename_file', { filename: 'bar.wav', to: 'mallets/takes/bar.wav' });
  const started = await call('remake', { sound: 'mallets/takes/bar.wav', waitMs: 0 });
  await call('cancel_job', {});
  expect(started.filename).toBe('mallets/bar.dsp');
});
