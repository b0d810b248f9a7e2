import { afterEach, expect, test, vi } from 'vitest';
import { renderApi } from '../../../shared/engine/workers/render-api';
import { withPatch } from './with-patch';

const controls = `freq = hslider("freq", 440, 20, 9000, 0.01); gain = hslider("gain", 0.8, 0, 1, 0.01);
  gate = button("gate"); env = en.asr(0.005, 1, 0.05, gate);`;
const withVoice = (voice, services = {}) => withPatch(`${controls} process = ${voice};`, services);
const scan = async (voice, args = {}) =>
  (await withVoice(voice))('scan_notes', { step: 12, image: false, ...args });
const hzOf = (key) => 440 * 2 ** ((key - 69) / 12);
const keysOf = ({ failures }, kind) =>
  failures.filter((it) => it.kind === kind).map(({ note }) => note);

afterEach(() => vi.restoreAllMocks());

// The loop is the delay, one sample for ~, and half a sample for the mean of two.
const string = `no.noise * en.ar(0.001, 0.003, gate) * 0.3
  : + ~ (@(int(ma.SR / freq) - 1) <: (_ + mem) * 0.499) : fi.dcblocker * env`;

test.each([44_100, 96_000])(
  'a string is as far off as its loop is long, at %d Hz',
  async (rate) => {
    const reply = await scan(string, {
      from: 45,
      to: 96,
      step: 3,
      sampleRate: rate,
      durationMs: 700,
    });
    const centsAt = (key) => {
      const period = rate / hzOf(key);
      return 1200 * Math.log2(period / (Math.floor(period) + 0.5));
    };
    expect(reply.notes).toHaveLength(18);
    for (const { note, cents } of reply.notes)
      expect(Math.abs(cents - centsAt(note))).toBeLessThan(0.6);
    const mistuned = reply.notes.map(({ note }) => note).filter((it) => Math.abs(centsAt(it)) > 10);
    expect(mistuned).not.toEqual([]);
    expect(keysOf(reply, 'out_of_tune')).toEqual(mistuned);
    expect(reply.issues).toMatchObject([
      { kind: 'out_of_tune', hint: expect.stringMatching(/de\.fdelay4/) },
    ]);
  },
);

test('the loudness and the length are those of the envelope', async () => {
  const decay = "os.osc(freq) * gain * (gate - gate' > 0 : + ~ *(10 ^ (-2 / (0.5 * ma.SR))))";
  const falling = await scan(decay, { from: 60, to: 84 });
  for (const { lengthMs } of falling.notes) expect(Math.abs(lengthMs - 500)).toBeLessThan(25);

  // BS.1770 gives a sine of 997 Hz on two speakers its peak level.
  const notes = [{ note: 60 }];
  const held = await scan('os.osc(freq) * gain', {
    from: 83,
    to: 83,
    velocities: [0.5, 0.25],
    notes,
  });
  expect(held.notes.map((it) => it.velocity)).toEqual([0.25, 0.5]);
  expect(held.notes[0].loudnessLufs).toBeCloseTo(-12, 0);
  expect(held.summary).toMatch(/Velocity 0\.5 is 6 dB louder than 0\.25\./);
});

test.each([
  ['vibrato', 'os.sawtooth(freq * 2 ^ (os.osc(5.3) * 40 / 1200))', 3],
  ['detuned copies', '(os.sawtooth(freq * 1.007) + os.sawtooth(freq / 1.007)) / 2', 4],
  ['a sub-oscillator', '(os.sawtooth(freq) + os.square(freq / 2)) / 2', 1],
  ['no fundamental', 'sum(i, 4, os.osc(freq * (i + 2))) / 4', 1],
  ['the partials of a bell', '(os.osc(freq) + os.osc(freq * 2.76) + os.osc(freq * 1.41)) / 3', 1],
])('a voice with %s is in tune', async (_, wave, within) => {
  const reply = await scan(`${wave} * env * 0.3`, { to: 84 });
  expect(reply.failures).toEqual([]);
  for (const { cents } of reply.notes) expect(Math.abs(cents ?? NaN)).toBeLessThan(within);
  expect(reply.summary).toMatch(/It is in tune/);
});

test('a whole octave is told and not blamed, unless only some keys jump', async () => {
  const up = await scan('os.osc(2 * freq) * env * 0.3');
  expect(up.notes.map(({ cents }) => Math.round(cents))).toEqual(Array(6).fill(1200));
  expect(up).toMatchObject({
    failures: [],
    summary: expect.stringMatching(/an octave above its keys/),
  });
  const overblown = await scan('os.osc(freq * (1 + (freq < 100))) * env * 0.3');
  expect(keysOf(overblown, 'out_of_tune')).toEqual([36]);
});

test.each([
  ['noise', 'no.noise'],
  ['fixed partials', '(os.osc(523) + os.osc(523 * 1.59) + os.osc(523 * 2.3)) / 3'],
])('%s gets no pitch', async (_, wave) => {
  const reply = await scan(`${wave} * env * 0.3 : attach(_, freq)`);
  expect(reply.notes.map(({ cents }) => cents)).toEqual(Array(6).fill(null));
  expect(reply).toMatchObject({ failures: [], summary: expect.stringMatching(/no pitch/) });
});

test.each([
  ['runaway', 'os.sawtooth(freq) * 0.2 * env : fi.lowpass(2, freq * 26)', [84]],
  ['non_finite', 'os.osc(freq) * env * 0.01 * sqrt(freq - 100)', [36]],
  ['dsp_trap', 'os.osc(freq) * env * 0.1 * (1 + ba.time % int(freq / 100) * 1e-6)', [36]],
  ['silence', 'os.osc(freq) * env * 0.2 * (freq < 1000)', [84]],
  ['clipping', 'os.osc(freq) * env * freq / 1000', [84]],
  ['stuck_note', 'os.osc(freq) * 0.2 * max(env, freq > 1000)', [84]],
])('%s is found on its keys', async (kind, voice, keys) => {
  const reply = await scan(voice, { to: 84 });
  expect(reply.failures).toEqual(keys.map((note) => ({ kind, note, velocity: 0.8 })));
  expect(reply.issues).toMatchObject([{ kind, note: keys[0] }]);
});

test('a key that meets a resonance is uneven, and a slope is not', async () => {
  const tone = 'os.osc(freq) * env * 0.05';
  const range = { from: 65, to: 73, step: 1, durationMs: 800 };
  const peak = await scan(`${tone} : fi.peak_eq(12, 440, 8)`, range);
  expect(peak.failures).toEqual([{ kind: 'uneven', note: 69, velocity: 0.8 }]);
  expect((await scan(`${tone} : fi.lowpass(16, 400)`, range)).failures).toEqual([]);
});

test("a kit's silent keys and pitches are no faults", async () => {
  const call = await withPatch(`key = hslider("key", 36, 35, 45, 1);
    process = os.osc(80 + 90 * (key == 38)) * en.ar(0.002, 0.3, button("gate")) * 0.3 * ((key == 36) | (key == 38));`);
  const reply = await call('scan_notes', { durationMs: 800, image: false });
  expect(reply.notes).toHaveLength(10);
  expect(reply.failures).toEqual([]);
  expect(reply.summary).toMatch(/a kit, with sounds on C2 \(36\) and D2 \(38\)/);
});

test('a tom that follows the keys from another pitch is not out of tune', async () => {
  const call = await withVoice('os.osc(freq * 0.42) * en.ar(0.002, 0.35, gate) * 0.3');
  const { failures, summary } = await call('scan_notes', { step: 30, image: false });
  expect([failures, summary]).toEqual([[], expect.stringMatching(/as a drum does/)]);
  expect((await call('listen', { image: false })).issues).toEqual([]);
});

test('a voice behind a switch is scanned with it on', async () => {
  const reply = await scan('os.osc(freq) * env * 0.2 * checkbox("on")');
  expect(reply).toMatchObject({
    failures: [],
    summary: expect.stringMatching(/^It is silent as it starts/),
  });
});

test('listen and scan_params name a note that lies between the semitones', async () => {
  const call = await withVoice('os.osc(freq * 2 ^ (-42 / 1200 * (freq > 2000))) * env * 0.2');
  const listenTo = (note) => call('listen', { notes: [{ note, holdMs: 500 }], image: false });
  expect((await listenTo(96)).issues).toMatchObject([
    { kind: 'out_of_tune', message: expect.stringMatching(/42 cents flat of the C7/) },
  ]);
  expect((await listenTo(84)).issues).toEqual([]);
  const { failures } = await call('scan_params', { durationMs: 600 });
  expect(failures).toMatchObject([{ kind: 'out_of_tune', note: 96 }]);
});

test('a scan that runs out of time spans its keys, and says so', async () => {
  let now = Date.now();
  vi.spyOn(Date, 'now').mockImplementation(() => now);
  const render = { size: 1, run: async (task) => ((now += 6000), task(renderApi)) };
  const call = await withVoice('os.osc(freq) * env * 0.2', { render });
  const { notes, summary } = await call('scan_notes', { durationMs: 500, image: false });
  expect(notes.map(({ note }) => note)).toEqual([36, 52, 68, 84, 96]);
  expect(summary).toMatch(/Time ran out after 5 of 61 notes/);
});

test('what cannot be scanned is refused with the reason', async () => {
  const effect = await withPatch('process = fi.lowpass(1, hslider("freq", 440, 20, 900, 1));');
  await expect(effect('scan_notes', {})).rejects.toMatchObject({
    hint: expect.stringMatching(/measure_response/),
  });
  const call = await withVoice('os.osc(freq) * env');
  await expect(call('scan_notes', { from: 70, to: 60 })).rejects.toMatchObject({
    code: 'invalid_args',
  });
  const velocities = [0.1, 0.2, 0.3, 0.4, 0.5];
  await expect(call('scan_notes', { from: 0, to: 127, velocities })).rejects.toMatchObject({
    code: 'too_large',
  });
});
