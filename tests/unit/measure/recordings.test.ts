import { expect, test } from 'vitest';
import { encodeWav } from '../../../shared/engine/audio-files/wav';
import { mix, signal, sine } from '../analysis/signals';
import { withPatch } from './with-patch';

test('following the differences brings a patch to a recording', async () => {
  let rendered;
  const put = async (name, wav) => ((rendered = wav), { path: name, url: name });
  const files = { read: async () => rendered };
  const call = await withPatch(
    `process = os.sawtooth(hslider("freq", 440, 20, 2000, 0.01))
      : fi.lowpass(2, hslider("cutoff", 3000, 100, 8000, 1))
      : *(hslider("level", 0.3, 0, 1, 0.001) * en.adsr(0.01, 0.2, 0.5, 0.2, button("gate")));`,
    { renderFolder: () => ({ put }) },
  );
  const notes = [{ atMs: 50, note: 57, holdMs: 700 }];
  await call('render_audio', { detail: 'wav', durationMs: 1200, notes });
  const compare = (paramSetup) =>
    call('analyze_audio', { path: '/a.wav', compare: true, paramSetup }, { files });

  const far = await compare({ cutoff: 500, level: 0.1 });
  expect(far.take.notes[0].note).toBe(57);
  expect(Math.abs(far.take.notes[0].holdMs - 700)).toBeLessThan(30);
  expect(far.differences.find(({ aspect }) => aspect === 'brightness').hint).toMatch(
    /Raise the cutoff/,
  );
  const nearer = await compare({ level: 0.1 });
  expect(nearer.differences.map(({ aspect }) => aspect)).toEqual(['loudness']);
  const factor = Number(/by ([\d.]+)/.exec(nearer.differences[0].hint)[1]);
  const near = await compare({ level: 0.1 * factor });
  expect(near.differences).toEqual([]);
  expect(far.distance).toBeGreaterThan(nearer.distance);
  expect(nearer.distance).toBeGreaterThan(near.distance);
  expect(near.distance).toBeLessThan(0.03);
});

const reading = (...channels) => ({ files: { read: async () => encodeWav(channels, 48_000) } });

test.each([
  ['/bell-C5-f.wav', 72, /C5 is a guess from its name/],
  ['/C3/bell.wav', 60, /C4 is a guess\./],
])('%s has no one pitch, so its note is %d, with a warning', async (path, note, warning) => {
  const call = await withPatch(
    'process = os.osc(hslider("freq", 440, 20, 2000, 1)) * button("gate") / 4;',
  );
  const bell = signal(0.5, mix(sine(400, 0.4), sine(1104, 0.2), sine(2160, 0.1)));
  const reply = await call('analyze_audio', { path, compare: true }, reading(bell));
  expect(reply.take.notes[0].note).toBe(note);
  expect(reply.warnings).toEqual([expect.stringMatching(warning)]);
});

test('the LFE channel of a 5.1 file adds nothing to its loudness', async () => {
  const call = await withPatch('process = 0;');
  const channels = [0.1, 0.1, 0, 0.9, 0, 0].map((size) => signal(0.5, sine(1000, size)));
  expect((await call('analyze_audio', { path: '/a.wav' }, reading(...channels))).loudnessLufs).toBe(
    -20,
  );
});
