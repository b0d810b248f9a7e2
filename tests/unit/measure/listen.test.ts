import { beforeAll, describe, expect, test } from 'vitest';
import { openApp } from '../../support/app';
import { compile } from '../../support/faust';
import { expectNear } from '../../support/near';
import { signal, sine } from '../analysis/signals';
import { kindsOf, listenToCode } from './listen';
import { preamble } from './patches';

const voice = 'process = os.triangle(freq) * env * gain * 0.3;';

describe('measuring', () => {
  test.each([
    ['os.osc(41.2) * 0.5', 41.2],
    ['os.osc(3000) * 0.5', 3000],
    ['(os.osc(400) + os.osc(600) + os.osc(800)) * 0.2', 200],
    ['no.noise * 0.5', null],
    ['os.sawtooth(110) * 0.2 <: _, @(218)', 110],
    ['os.impulse : fi.allpass_comb(4096, 1200, 0.7)', null],
    ['os.osc(440) * 0.5 <: _, *(-1)', 440],
  ])('the pitch of %s is %s', async (code, hz) => {
    expect((await listenToCode(`process = ${code};`)).f0Hz).toBe(hz);
  });

  test.each(['os.osc(5000) * 0.8', 'os.sawtooth(110) * 0.5', 'no.noise * 0.5'])(
    '%s has no issue',
    async (code) => {
      expect(await listenToCode(`process = ${code};`)).toMatchObject({ issues: [], score: 100 });
    },
  );

  test.each([
    ['0.5', ['dc_offset']],
    ['os.osc(2) * 0.5', []],
  ])('%s is a control signal, with no timbre', async (code, kinds) => {
    const report = await listenToCode(`process = ${code};`);
    expect(kindsOf(report)).toEqual(kinds);
    expect(report).toMatchObject({
      centroidHz: 0,
      summary: expect.stringContaining('control signal'),
    });
  });

  test.each(['_', 'fi.dcblocker'])(
    'an offset, through %s, is no part of an attack',
    async (end) => {
      const code = `process = os.osc(freq) * en.asr(0.01, 1, 0.1, gate) * 0.5 + 0.2 : ${end};`;
      const { envelope } = await listenToCode(code);
      expectNear(envelope.attackMs, 9, 1.5);
      expectNear(envelope.releaseMs, 99, 4);
    },
  );

  test('what mono loses is measured, by octave', async () => {
    // Half a period late, the odd harmonics cancel, and they hold three quarters of a saw's power.
    const { stereo, summary } = await listenToCode(
      'process = os.sawtooth(110) * 0.2 <: _, @(218);',
    );
    expectNear(stereo.monoLossDb, 6, 0.15);
    expect(stereo.widthByOctave.find(({ hz }) => hz === 125).width).toBe(1);
    expect(summary).toMatch(/in mono it loses 6 dB, and most of the octave at 125 Hz/);
  });

  test('a peak between the samples is an issue of its own', async () => {
    const report = await listenToCode(
      'process = sin(ma.PI / 2 * (ba.time % 4) + ma.PI / 4) * 1.4 * si.smoo(1);',
    );
    expect(report).toMatchObject({ score: 85, truePeakDb: 2.9, issues: [{ kind: 'true_peak' }] });
  });

  test('an effect that aliases on high notes is given a figure', async () => {
    const { issues } = await listenToCode('process = *(31.6) : max(-1) : min(1) : *(0.25);');
    expect(issues).toMatchObject([
      { kind: 'aliasing', message: expect.stringMatching(/4\.19 kHz .* \d\d dB below/) },
    ]);
  });

  test.each([
    ['*(0.5)', ['click info']],
    ['_ <: _ + @(9000) * 0.5', ['click info']],
    ['*(ba.time < 40020)', ['click warning']],
  ])('a click in the input of %s gives %j', async (code, wanted) => {
    const file = signal(1, sine(200, 0.3)).map((x, i) => (i < 24_060 ? x : -x));
    const { issues } = await listenToCode(
      `process = ${code};`,
      { input: { type: 'file', path: 'a' } },
      [file],
    );
    expect(issues.map(({ kind, severity }) => `${kind} ${severity}`)).toEqual(wanted);
  });

  test("an offset that the input has is not the patch's", async () => {
    const file = signal(1, (t) => 0.2 + sine(200, 0.3)(t));
    const report = await listenToCode('process = _;', { input: { type: 'file', path: 'a' } }, [
      file,
    ]);
    expect(report.score).toBe(100);
    expect(report.issues.find(({ kind }) => kind === 'dc_offset').message).toMatch(
      /So does the input/,
    );
  });

  test('an effect is not called quiet for being fed little', async () => {
    for (const input of [{ type: 'impulse' }, { type: 'sine', levelDb: -60 }]) {
      expect(kindsOf(await listenToCode('process = fi.lowpass(2, 1000);', { input }))).toEqual([]);
    }
  });

  test('a sine cut off at its crest has one click, at that time', async () => {
    const { issues } = await listenToCode('process = os.osc(100) * 0.5 * (ba.time < 48120);');
    expect(issues).toMatchObject([
      { kind: 'click', message: expect.stringMatching(/^A click at/) },
    ]);
    expectNear(issues[0].atMs, 1002.5, 0.1);
  });

  test('a click is put down to its event, with the hint for that', async () => {
    const script = [{ atMs: 502.5, path: 'level', value: 0.5 }];
    const { issues } = await listenToCode(
      'process = os.osc(100) * hslider("level", 0.2, 0, 1, 0.01);',
      {
        script,
      },
    );
    expect(issues[0].message).toContain('(level set)');
    expect(issues[0].hint).toContain('si.smoo');
  });

  test.each([44_100, 48_000, 96_000])(
    'a naive saw aliases at %i Hz, and a bell does not',
    async (sampleRate) => {
      expect(
        kindsOf(await listenToCode('process = os.lf_saw(3000) * 0.5;', { sampleRate })),
      ).toContain('aliasing');
      const bell = 'process = sum(i, 8, os.osc(317 * (i + 1) ^ 1.9)) * 0.1;';
      expect(kindsOf(await listenToCode(bell, { sampleRate }))).toEqual([]);
    },
  );

  test('a patch that is too slow gets a remark, and keeps its score', async () => {
    const code = 'process = os.osc(freq) * env : seq(i, 16, *(1.01) : atan : sin) : *(0.1);';
    const report = await listenToCode(code, {
      polyVoices: 64,
      sampleRate: 192_000,
      durationMs: 60,
    });
    expect(report.issues.find(({ kind }) => kind === 'heavy')).toMatchObject({ severity: 'info' });
    expect(report.score).toBe(100);
  });

  test.each([
    [
      'os.osc(freq) * env * hslider("volume", 0, 0, 1, 0.1)',
      { paramSetup: { volume: 0 } },
      /sounds with volume at 0\.5/,
    ],
    ['os.osc(freq) * env', { notes: [] }, /Nothing opened its gate/],
    ['_', { input: { type: 'silence' } }, /fed nothing/],
  ])('the silence of %s is given its cause', async (code, take, hint) => {
    expect((await listenToCode(`process = ${code};`, take)).issues[0].hint).toMatch(hint);
  });
});

describe('working out how to play', () => {
  test.each([
    [
      'an instrument',
      voice,
      {},
      /^Played C4 from 100 ms to 1.31 s; listened for 3 s\..* C4 \(261.6 Hz/,
    ],
    [
      'an instrument with voices',
      `declare options "[nvoices:4]"; ${voice}`,
      {},
      /^Played C4 .* on 4 voices/,
    ],
    ['a pitch that the take sets', voice, { paramSetup: { freq: 100 } }, /\(100 Hz/],
    [
      'a range without C4',
      'process = os.osc(hslider("freq", 55, 30, 90, 1)) * env * 0.3;',
      {},
      /^Played A1/,
    ],
    ['a short take', voice, { durationMs: 500 }, /^Played C4 from 25 ms to 327 ms/],
    [
      'a script with no note',
      'process = os.osc(freq) * env * hslider("a", 0.3, 0, 1, 0.1);',
      { script: [{ atMs: 0, path: 'a', value: 0.2 }] },
      /^Played C4 .* and moved a;/,
    ],
    [
      'buttons',
      'e = en.ar(0.01, 0.2); process = os.osc(200) * e(button("low")) + os.osc(300) * e(button("high"));',
      {},
      /^Pressed high and low from/,
    ],
    [
      'buttons whose long names start alike',
      'process = par(i, 2, os.osc(200) * en.ar(0.01, 0.2, button("the string of the left hand, %i"))) :> _;',
      {},
      /^Pressed \.{3}\S+hand__0 and \.{3}\S+hand__1 from/,
    ],
    [
      'an effect',
      'process = *(0.5);',
      {},
      /^Fed it the test phrase.*no tail.*\(-6 against the input\)/,
    ],
    ['a generator', 'process = os.osc(440) * 0.1;', {}, /^Let it run for 2 s\./],
    [
      'a chord on a mono patch',
      voice,
      { notes: [60, 64, 67].map((note) => ({ note, holdMs: 800 })) },
      /on 8 voices.* A chord of C4, E4 and G4/,
    ],
  ])('%s', async (_, code, take, summary) => {
    expect((await listenToCode(code, take)).summary).toMatch(summary);
  });
});

describe('the tools', () => {
  const files = new Map();
  let app;
  const submit = (code, more = {}) => app.call('submit', { code: preamble + code, ...more });

  beforeAll(async () => {
    const put = async (name, wav) => (files.set(name, wav), { path: name, url: name });
    app = await openApp({ renderFolder: () => ({ put }) });
  });

  test('the take of a report gives render_audio the same audio', async () => {
    await submit('process = _ * 0.5 + os.triangle(freq) * env * hslider("level", 0.1, 0, 1, 0.1);');
    const { take, path } = await app.call('listen', { paramSetup: { level: 0.2 } });
    const heard = files.get(path);
    expect((await app.call('render_audio', { ...take, detail: 'wav' })).path).toBe(path);
    expect(Buffer.compare(files.get(path), heard)).toBe(0);
  });

  test('a report stays under 3 KB, with many faults and a long take', async () => {
    await submit('process = os.lf_saw(freq * 9) * 2 + os.osc(99) * gate + 0.3 <: _, *(-1);');
    const notes = Array.from({ length: 40 }, (_, i) => ({ note: 60, atMs: 20 * i, holdMs: 10 }));
    const report = await app.call('listen', { notes });
    expect(report.issues.length).toBeGreaterThanOrEqual(4);
    expect(JSON.stringify(report).length).toBeLessThan(3000);
  });

  test('an edit says what changed since the version before', async () => {
    const first = await submit('process = os.osc(freq) * gate * 0.2;', {
      filename: 'a.dsp',
      listen: true,
    });
    expect(kindsOf(first.report)).toEqual(['click']);
    expect(first.report.changes).toBeUndefined();
    const edits = [{ find: 'gate * 0.2', replace: 'en.asr(0.01, 1, 0.01, gate) * 0.4' }];
    const { report } = await app.call('edit_code', { edits, listen: true });
    expect(report.changes).toMatch(/^(5.9|6) dB louder.*the click is gone\.$/);
  });

  test('a reverb whose combs are retuned is judged on noise, and a filter too', async () => {
    const combs = (a, b, end = '_') =>
      `process = _ <: par(i, 4, + ~ (@(ba.take(i + 1, (1116, 1277, ${a}, ${b}))) * 0.85)) :> *(0.1) : ${end};`;
    const changes = async (code) =>
      (await submit(code, { filename: 'verb.dsp', listen: true })).report;
    const [before, after] = [await changes(combs(1308, 1526)), await changes(combs(1417, 1639))];
    expect(Math.abs(Math.log2(after.centroidHz / before.centroidHz))).toBeGreaterThan(0.1);
    expect(after.changes).not.toMatch(/brighter|darker|louder|quieter|harmonic/i);
    expect((await changes(combs(1417, 1639, 'fi.lowpass(2, 5000)'))).changes).toMatch(
      /darker \(centroid of pink noise/i,
    );
  });

  test.each([
    [1.0005, false],
    [1.002, true],
  ])('a sine of %d clips: %s, in a report and a render alike', async (size, clips) => {
    await submit(`process = os.osc(440) * ${size};`);
    expect(kindsOf(await app.call('listen', {}))).toEqual(clips ? ['clipping'] : []);
    expect(
      (await app.call('render_audio', { detail: 'light', durationMs: 100 })).warnings,
    ).toHaveLength(Number(clips));
  });

  test('an edit of a library is heard through the active patch', async () => {
    await app.call('submit', { filename: 'my.lib', code: 'hz = 440;' });
    await submit('import("my.lib"); process = os.osc(hz) * 0.1;', {
      filename: 'b.dsp',
      listen: true,
    });
    const { report } = await app.call('submit', {
      filename: 'my.lib',
      code: 'hz = 880;',
      listen: true,
    });
    expect(report.changes).toContain('12 semitones higher');
  });

  test('silence and NaN are reports; a take that is wrong is an error', async () => {
    await submit('process = 0;');
    expect(await app.call('listen', {})).toMatchObject({
      score: 50,
      issues: [{ kind: 'silence' }],
    });
    await submit('process = log(os.osc(1) + 0.5);');
    const [issue] = (await app.call('listen', {})).issues;
    expect(issue).toMatchObject({ kind: 'non_finite', atMs: expect.closeTo(583.3, 0) });
    const refusal = (take) => app.call('listen', take).catch(({ code }) => code);
    expect(await refusal({ paramSetup: { nope: 1 } })).toBe('not_found');
    expect(await refusal({ durationMs: 1e6 })).toBe('too_large');
  });

  test('an edit that traps is stored, with a warning; one that is refused has no report', async () => {
    const trapped = await submit('process = 7 % int(ba.time < 100);', { listen: true });
    expect(trapped).toMatchObject({
      persisted: true,
      warnings: [expect.stringContaining('could not be listened to')],
    });
    expect((await submit('process = ;', { listen: true })).report).toBeUndefined();
  });
});

test('every library function that a hint names exists', async () => {
  const sources = import.meta.glob('../../../shared/engine/{analysis/faults,measure}/*.ts', {
    query: '?raw',
    import: 'default',
    eager: true,
  });
  const names = new Set(
    Object.values(sources)
      .join()
      .match(/\b(aa|ba|co|de|en|fi|ma|os|si)\.[a-zA-Z]\w*[^\W_]\b(?!_)/g),
  );
  expect(names.size).toBeGreaterThan(10);
  await compile(
    `${preamble}process = ${[...names].map((name) => `outputs(${name})`).join(' + ')};`,
  );
});
