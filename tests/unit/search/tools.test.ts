import { expect, test } from 'vitest';
import { Failure } from '../../../shared/contract/errors';
import { encodeWav } from '../../../shared/engine/audio-files/wav';
import { openApp } from '../../support/app';

const sampleRate = 8000;
const take = { sampleRate, durationMs: 400 };

async function open(code: string, services?) {
  const app = await openApp(services);
  const { errors } = await app.call('submit', { code: `import("stdfaust.lib");\n${code}` });
  expect(errors).toBe('');
  /** Evolves toward samples that are given in closed form. */
  const toward = (at: (seconds: number) => number, args = {}) => {
    const samples = Float32Array.from({ length: 0.35 * sampleRate }, (_, i) => at(i / sampleRate));
    const files = { read: async () => encodeWav([samples], sampleRate) } as never;
    return app.call(
      'evolve',
      { ...take, targetPath: '/t.wav', seed: 1, maxEvaluations: 600, ...args },
      { files },
    );
  };
  const steps = async () => (await app.call('get_history', {})).steps.length;
  return { ...app, toward, steps };
}

const sine = (hz: number, seconds: number) => Math.sin(2 * Math.PI * hz * seconds);
const drone = `period = hslider("length", 2, 0.5, 20, 0.001);
third = hslider("third", 0.1, 0, 0.5, 0.001);
level = hslider("level", 0.1, 0, 1, 0.001);
unused = hslider("unused", 3, 0, 10, 0.01);
process = attach((os.osc(1000 / period) + third * os.osc(3000 / period)) * level, unused);`;

test('it finds a far pitch by a control that is not named for it, and the levels', async () => {
  const { toward } = await open(drone);
  const reply = await toward((t) => 0.3 * (sine(125, t) + 0.4 * sine(375, t)));
  expect(reply).toMatchObject({ status: 'done', applied: true, atLimit: [], differences: [] });
  expect(reply.params['/dsp/length']).toBeCloseTo(8, 1);
  expect(reply.params['/dsp/third']).toBeCloseTo(0.4, 1);
  expect(reply.params['/dsp/level']).toBeCloseTo(0.3, 1);
  expect(reply.params['/dsp/unused']).toBe(3);
});

test('it says which control ended at a limit, and what difference is left', async () => {
  const { toward } = await open(drone);
  const reply = await toward((t) => 0.2 * (sine(250, t) + sine(750, t)));
  expect(reply.atLimit).toEqual([{ path: '/dsp/third', end: 'max', value: 0.5 }]);
  expect(reply.differences.find(({ aspect }) => aspect === 'harmonics')?.message).toMatch(
    /harmonic 3 is too weak/,
  );
  expect(reply.summary).toMatch(/What is left: .* At a limit: third \(max, 0\.5\)/);
});

test('an instrument gets the note, the octave and the hold of the recording', async () => {
  const { toward } =
    await open(`freq = hslider("freq", 440, 20, 2000, 0.01); gain = hslider("gain", 1, 0, 1, 0.01);
    release = hslider("release", 0.02, 0.01, 0.3, 0.001);
    process = 0.5 * gain * os.osc(freq / 2) * en.asr(0.005, 1, release, button("gate"));`);
  const envelope = (t: number) => Math.max(0, Math.min(t / 0.005, 1, (0.3 - t) / 0.1));
  const reply = await toward((t) => 0.4 * sine(220, t) * envelope(t));
  expect(Object.keys(reply.params)).toEqual(['/dsp/release']);
  expect(reply.params['/dsp/release']).toBeCloseTo(0.1, 1);
  expect(reply.take.notes).toMatchObject([{ note: 69, holdMs: expect.closeTo(200, -1.5) }]);
});

test('an effect is fitted on its input', async () => {
  const { toward } = await open('process = *(hslider("trim", 0, -24, 24, 0.1) : ba.db2linear);');
  const reply = await toward((t) => 0.5 * sine(500, t), {
    input: { type: 'sine', hz: 500, levelDb: -20 },
  });
  expect(reply.params['/dsp/trim']).toBeCloseTo(14, 0);
});

test('a candidate that traps or goes NaN only scores badly', async () => {
  const { toward } =
    await open(`x = hslider("x", 0.1, 0, 1, 0.001); n = int(hslider("n", 0, 0, 3, 1));
    process = os.osc(200) * sqrt(x - 0.5) * (1 + (ba.time % n) * 0.0000001);`);
  const reply = await toward((t) => 0.5 * sine(200, t));
  expect(reply.distanceBefore).toBe(1);
  expect(reply.params['/dsp/x']).toBeCloseTo(0.75, 1);
});

test('goals are met as listen measures them, and one out of reach is named', async () => {
  const { call } = await open(drone);
  const goals = { f0Hz: 330, loudnessLufs: -12, harmonicsDb: [0, -80, -12] };
  const reply = await call('evolve', { ...take, goals, seed: 1, maxEvaluations: 500 });
  expect(reply.summary).toContain('Every goal is met.');
  expect(reply.summary).toMatch(/Against the sound before: .*dB louder.*semitones lower/);
  const report = await call('listen', { ...take, image: false });
  expect(Math.abs(report.f0Hz! - 330)).toBeLessThan(0.7);
  expect(Math.abs(report.loudnessLufs + 12)).toBeLessThan(0.26);
  expect(Math.abs(report.harmonicsDb![2] + 12)).toBeLessThan(0.6);

  const far = await call('evolve', {
    ...take,
    goals: { centroidHz: 3000 },
    paths: ['third'],
    seed: 1,
    maxEvaluations: 60,
  });
  expect(far.atLimit).toMatchObject([{ path: '/dsp/third', end: 'max' }]);
  expect(far.differences).toMatchObject([
    { aspect: 'centroidHz', message: expect.stringContaining('the goal is 3 kHz') },
  ]);
});

test('a width is met, and one channel is mono', async () => {
  // The side is `spread` times the mid, so its share of the power is 0.2 at a spread of 0.5.
  const { call } = await open(`side = os.osc(300) * hslider("spread", 0, 0, 1, 0.001);
    process = os.osc(200) <: +(side), -(side) : *(0.2), *(0.2);`);
  const args = { ...take, goals: { width: 0.2 }, seed: 1, maxEvaluations: 60 };
  expect(Math.abs((await call('evolve', args)).params['/dsp/spread'] - 0.5)).toBeLessThan(0.02);

  await call('submit', { code: `import("stdfaust.lib");\n${drone}` });
  expect((await call('evolve', { ...args, maxEvaluations: 2 })).differences).toMatchObject([
    { aspect: 'width', message: 'The width is 0; the goal is 0.2.' },
  ]);
});

test('a reverb time is met', async () => {
  // A comb of 10 ms with this gain falls by 60 dB in exactly `decay` seconds.
  const { call } = await open(`decay = hslider("decay", 0.3, 0.1, 4, 0.01);
    process = *(0.1) : + ~ (@(ma.SR / 100 - 1) * pow(0.001, 0.01 / decay));`);
  const reply = await call('evolve', {
    ...take,
    goals: { rt60S: 1.2 },
    seed: 1,
    maxEvaluations: 60,
  });
  expect(reply.params['/dsp/decay']).toBeCloseTo(1.2, 1);
});

test('with no target it makes the least change that cleans the verdict', async () => {
  const { call, steps } = await open(
    `process = os.osc(hslider("hz", 200, 100, 400, 1)) * hslider("level", 1.5, 0, 2, 0.01);`,
  );
  const reply = await call('evolve', { ...take, seed: 1, maxEvaluations: 60 });
  expect(reply).toMatchObject({ applied: true, issues: [], params: { '/dsp/hz': 200 } });
  expect(reply.params['/dsp/level']).toBeGreaterThan(0.95);
  expect(reply.params['/dsp/level']).toBeLessThanOrEqual(1);

  const before = await steps();
  expect(await call('evolve', take)).toMatchObject({
    applied: false,
    evaluations: 1,
    distanceBefore: 0,
  });
  expect(await steps()).toBe(before);
});

test('mutate drops the faulty, sets the cleanest, and repeats for a seed', async () => {
  const { call, steps } = await open(
    `process = os.osc(200) * sqrt(hslider("x", 0.6, 0, 1, 0.001) - 0.5);`,
  );
  const args = { ...take, amount: 0.4, count: 8, seed: 3 };
  const before = await steps();
  const offered = await call('mutate', { ...args, apply: false });
  expect(await steps()).toBe(before);
  expect(offered.log).toHaveLength(8);
  const dropped = offered.log.filter((line) => /dropped.*NaN/.test(line));
  expect(dropped.length).toBeGreaterThan(0);
  expect(offered.candidates).toHaveLength(8 - dropped.length);
  for (const { params } of offered.candidates) expect(params['/dsp/x']).toBeGreaterThan(0.5);

  const set = await call('mutate', args);
  expect(set).toMatchObject({ applied: true, candidates: offered.candidates });
  expect((await call('get_run_params', {})).params).toEqual(offered.candidates[0].params);
  expect(await steps()).toBe(before + 1);
});

test('mutate sets nothing that is more faulty', async () => {
  const { call } = await open(
    `process = 0.3 * os.osc(200) + 0.1 * (hslider("x", 0, 0, 1, 0.001) > 0);`,
  );
  const reply = await call('mutate', { ...take, durationMs: 1500, count: 2, seed: 1 });
  expect(reply).toMatchObject({ applied: false, candidates: [{ score: 85 }, { score: 85 }] });
  expect(reply.summary).toContain("85 against the patch's 100");
});

test('a crash inside a job frees the slot and changes nothing', async () => {
  const crash = () => Promise.reject(new Failure('internal', 'A worker stopped.', 'Call again.'));
  let dismissed = 0;
  const { call, steps } = await open(drone, {
    startWorkers: () => ({ size: 2, run: crash, terminate: () => dismissed++ }),
  });
  const before = await steps();
  for (const tool of ['mutate', 'evolve'] as const) {
    const args = { ...take, ...(tool === 'evolve' && { goals: { f0Hz: 100 } }) };
    await expect(call(tool, args)).rejects.toMatchObject({ code: 'internal' });
    expect(await call('get_job', {})).toMatchObject({
      tool,
      status: 'failed',
      error: { message: 'A worker stopped.' },
    });
  }
  expect([dismissed, await steps()]).toEqual([2, before]);
});

test('values that the person moves meanwhile stay, and a deleted patch gets nothing', async () => {
  const { call, person, toward, jobs } = await open(drone);
  const start = async () => {
    await toward((t) => 0.2 * sine(250, t) + 0.1 * sine(610, t), {
      waitMs: 0,
      maxEvaluations: 100_000,
    });
    await expect.poll(() => jobs.get()!.done, { timeout: 30_000 }).toBeGreaterThan(50);
  };
  await start();
  await person('set_run_params', { params: { level: 0.77 } });
  expect(await call('cancel_job', { keep: true })).toMatchObject({
    applied: false,
    preset: 'Evolved',
  });
  expect((await call('get_run_params', {})).params['/dsp/level']).toBe(0.77);

  await start();
  await person('delete_file', { filename: 'sketch.dsp' });
  expect((await call('cancel_job', { keep: true })).summary).toContain(
    'sketch.dsp was deleted meanwhile',
  );
});

test('a seed gives the same result with one worker or two', async () => {
  const { toward } = await open(drone);
  const evolve = (seed: number, workers: number) =>
    toward((t) => 0.2 * sine(250, t), { seed, workers, maxEvaluations: 100, apply: false });
  const alone = await evolve(7, 1);
  expect(await evolve(7, 2)).toEqual(alone);
  expect((await evolve(8, 2)).params).not.toEqual(alone.params);
});

test('a budget of time ends a search, and a patch that changed meanwhile gets a preset', async () => {
  const { call } = await open(drone);
  const endless = { ...take, goals: { centroidHz: 20_000 }, maxEvaluations: 1_000_000 };
  expect(await call('evolve', { ...endless, budgetMs: 50, apply: false })).toMatchObject({
    status: 'done',
    summary: expect.stringContaining('the time was up'),
  });

  const { params: before } = await call('get_run_params', {});
  const { distanceBefore } = await call('evolve', { ...endless, waitMs: 0 });
  const distance = async () => (await call('get_job', {})).distanceAfter;
  await expect.poll(distance, { timeout: 30_000 }).toBeLessThan(distanceBefore);
  await call('edit_code', { edits: [{ find: '3000 /', replace: '2000 /' }] });
  const reply = await call('cancel_job', { keep: true });
  expect(reply).toMatchObject({ applied: false, preset: 'Evolved' });
  expect((await call('get_run_params', {})).params).toEqual(before);
  expect((await call('recall_preset', { name: 'Evolved' })).params).toMatchObject(reply.params);
});

test('bad input is refused before a job starts', async () => {
  const { call, toward } = await open(
    'process = os.osc(hslider("freq", 200, 20, 900, 1)) * button("gate");',
  );
  const refusal = (work: Promise<unknown>, code: string, words: RegExp) =>
    expect(work).rejects.toMatchObject({ code, message: expect.stringMatching(words) });
  await refusal(call('mutate', {}), 'invalid_args', /no control/);
  await refusal(call('evolve', { paths: ['freq'] }), 'invalid_args', /notes set it/);
  await refusal(call('evolve', { paths: ['frq'] }), 'not_found', /frq/);
  await refusal(call('evolve', { goals: { rt60S: 1 } }), 'invalid_args', /no inputs/);
  await refusal(call('evolve', { goals: {} }), 'invalid_args', /empty/);
  await refusal(
    call('evolve', { goals: { f0Hz: 100 }, targetSound: 'a.wav' }),
    'invalid_args',
    /only one/,
  );
  await refusal(call('evolve', { targetSound: 'a.wav' }), 'not_found', /a\.wav/);
  await refusal(
    toward(() => 0),
    'invalid_args',
    /silent/,
  );
  await refusal(call('get_job', {}), 'not_found', /No job/);
});

test('several targets find what no one of them shows: how the level follows pitch and velocity', async () => {
  const { call } = await open(`freq = hslider("freq", 220, 20, 2000, 0.01);
gain = hslider("gain", 0.8, 0, 1, 0.01);
level = hslider("level", 0.5, 0.01, 1, 0.001);
tracking = hslider("tracking", 0, -2, 2, 0.001);
touch = hslider("touch", 1, 0, 3, 0.001);
process = os.osc(freq) * button("gate") * level * (freq / 220) ^ tracking * gain ^ touch;`);
  const played = { '/a': [220, 1], '/b': [440, 1], '/c': [220, 0.5] };
  const read = async (path) => {
    const [hz, velocity] = played[path];
    const at = (_, i) => 0.3 * (220 / hz) * velocity ** 2 * sine(hz, i / sampleRate);
    return encodeWav([Float32Array.from({ length: 0.3 * sampleRate }, at)], sampleRate);
  };
  const targets = Object.entries(played).map(([path, [, velocity]]) => ({ path, velocity }));
  const args = { ...take, targets, seed: 1, maxEvaluations: 500 };
  const { params, summary } = await call('evolve', args, { files: { read } });
  expect(summary).toMatch(/^The distance to a and 2 more fell/);
  expect(params['/dsp/level']).toBeCloseTo(0.3, 1);
  expect(params['/dsp/tracking']).toBeCloseTo(-1, 1);
  expect(Math.abs(params['/dsp/touch'] - 2)).toBeLessThan(0.15);
  await expect(call('evolve', { ...args, notes: [{ note: 60 }] })).rejects.toThrow(/either/);
});
