import { fileURLToPath } from 'node:url';
import { expect, test } from '../support/fixtures';

const fixture = (name) => fileURLToPath(new URL(`../fixtures/sounds/${name}`, import.meta.url));
const faust = (code) => ({ code: `import("stdfaust.lib");\n${code}` });

test('analyze_audio reads every kind of file at its own rate', async ({
  assistant: { call, fail },
}) => {
  for (const [name, format, sampleRate] of [
    ['f64le.wav', '64-bit float WAV', 8000],
    ['mulaw.wav', 'mu-law WAV', 8000],
    ['tone.flac', 'FLAC', 96_000],
    ['tone.mp3', 'MP3', 22_050],
    ['tone.ogg', 'Ogg Vorbis', 32_000],
    ['tone.opus', 'Ogg Opus', 48_000],
  ]) {
    const reply = await call('analyze_audio', { path: fixture(name) });
    expect(reply.file, name).toMatchObject({ format, sampleRate, channels: 1 });
    expect(reply.summary).toContain(`its own rate of ${sampleRate} Hz`);
    expect(Math.abs(reply.f0Hz - 440), name).toBeLessThan(0.5);
    expect(Math.abs(reply.metrics.sustain.f0Hz - 440), name).toBeLessThan(0.5);
    expect(Math.abs(reply.truePeakDb + 6), name).toBeLessThan(1);
  }
  expect(await fail('analyze_audio', { path: fixture('make.sh') })).toMatchObject({
    code: 'invalid_args',
  });
  expect(await fail('analyze_audio', { sound: 'none.wav' })).toMatchObject({ code: 'not_found' });
  expect((await fail('analyze_audio', {})).message).toMatch(/no recording/);
});

test("a take's input may be a file, in an encoding that the browser lacks", async ({
  assistant: { call, look },
}) => {
  await call('submit', faust('process = *(0.5);'));
  const { reply } = await look('listen', { input: { type: 'file', path: fixture('f64le.wav') } });
  expect(Math.abs(reply.f0Hz - 440)).toBeLessThan(0.5);
  expect(Math.abs(reply.truePeakDb + 12)).toBeLessThan(0.3);
});

test('an effect is measured with a plot, and its controls are scanned', async ({
  assistant: { call, look },
}) => {
  await call('submit', faust('process = fi.lowpass(2, 1000) / hslider("divisor", 1, 0, 2, 0.1);'));
  const { reply, pictures } = await look('measure_response', { frequenciesHz: [1000] });
  expect(reply.points).toEqual([{ hz: 1000, gainDb: -3.01, phaseDeg: -90 }]);
  expect(pictures).toHaveLength(1);
  const { controls, failures } = await call('scan_params', {});
  expect(controls[0].changes).toEqual(['level']);
  expect(failures).toMatchObject([{ kind: 'non_finite', params: { '/dsp/divisor': 0 } }]);
});
