import { expect, test } from 'vitest';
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
