import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import wavefile from 'wavefile';
import { expect, test } from 'vitest';
import { Failure } from '../../../shared/contract/errors';
import { decodeSound } from '../../../shared/engine/audio-files/decode';
import { readHeader } from '../../../shared/engine/audio-files/formats';
import { encodeWav, wavHeader } from '../../../shared/engine/audio-files/wav';

const fixture = (name) =>
  new Uint8Array(readFileSync(new URL(`../../fixtures/sounds/${name}`, import.meta.url)));
const samplesOf = async (bytes) => (await decodeSound('x', bytes)).channels.map((it) => [...it]);
const sine = (hz, rate, length) =>
  Float32Array.from({ length }, (_, i) => 0.5 * Math.sin((2 * Math.PI * hz * i) / rate));
/** The largest error against a sine, apart from a margin at each end. */
const errorOf = (samples, hz, rate, margin = 0) =>
  sine(hz, rate, samples.length - margin)
    .map((x, i) => (i < margin ? 0 : Math.abs(x - samples[i])))
    .reduce((a, b) => Math.max(a, b));

test.each([
  ['u8.wav', '8-bit WAV', 2 ** -7],
  ['s16le.wav', '16-bit WAV', 2 ** -15],
  ['s24le.wav', '24-bit WAV', 2 ** -22],
  ['s32le.wav', '32-bit WAV', 1e-7],
  ['f32le.wav', '32-bit float WAV', 1e-7],
  ['f64le.wav', '64-bit float WAV', 1e-7],
  ['alaw.wav', 'A-law WAV', 2 ** -5.9],
  ['mulaw.wav', 'mu-law WAV', 2 ** -5.9],
  ['rf64.wav', '16-bit WAV', 2 ** -15],
  ['s24le.w64', '24-bit W64', 2 ** -22],
  ['s8.aiff', '8-bit AIFF', 2 ** -7],
  ['s24be.aiff', '24-bit AIFF', 2 ** -22],
  ['sowt.aiff', '16-bit AIFF', 2 ** -15],
  ['f32be.aiff', '32-bit float AIFF', 1e-7],
  ['s16be.caf', '16-bit CAF', 2 ** -15],
  ['f32le.caf', '32-bit float CAF', 1e-7],
  ['alaw.caf', 'A-law CAF', 2 ** -5.9],
  ['tone.flac', 'FLAC', 2 ** -15.99],
])('%s is read as %s, to its own precision', async (name, format, tolerance) => {
  const header = readHeader(name, fixture(name));
  const { sampleRate, channels } = await decodeSound(name, fixture(name));
  const frames = Math.round(sampleRate / 4);
  expect([header.format, header.frames, Boolean(header.cutShort)]).toEqual([format, frames, false]);
  expect(channels.map(({ length }) => length)).toEqual([frames]);
  expect(errorOf(channels[0], 440, sampleRate)).toBeLessThanOrEqual(tolerance);
});

test.each([
  ['tone.mp3', 'MP3', 22_050],
  ['tone.ogg', 'Ogg Vorbis', 32_000],
  ['tone.opus', 'Ogg Opus', 48_000],
  ['ms.wav', 'ADPCM WAV', 8000],
  ['ima.wav', 'ADPCM WAV', 8000],
  ['ima4.caf', 'ADPCM CAF', 8000],
])('%s is %s at %d Hz, and decodes to its tone with no delay', async (name, format, sampleRate) => {
  expect(readHeader(name, fixture(name))).toMatchObject({ format, sampleRate, channels: 1 });
  const { channels } = await decodeSound(name, fixture(name), 44_100);
  expect(channels).toHaveLength(1);
  expect(channels[0].length).toBeGreaterThanOrEqual(11_025);
  expect(errorOf(channels[0].subarray(0, 11_025), 440, 44_100, 2000)).toBeLessThan(0.05);
});

test('AAC and what has no header are left to a browser, and ALAC is named', async () => {
  expect(readHeader('a', fixture('aac.m4a'))).toMatchObject({ format: 'AAC', sampleRate: 44_100 });
  expect(await decodeSound('a', fixture('aac.m4a'))).toBeNull();
  expect(await decodeSound('a', Buffer.from('process = _;'))).toBeNull();
  for (const name of ['alac.m4a', 'alac.caf']) {
    await expect(decodeSound(name, fixture(name))).rejects.toThrow('ALAC, Apple Lossless');
  }
});

test.each(['RIFF', 'RIFX'])(
  'the channels of a 24-bit %s keep their order and sign',
  async (container) => {
    const file = new wavefile.WaveFile();
    file.fromScratch(
      3,
      44_100,
      '24',
      [
        [2 ** 22, 1],
        [-(2 ** 23), -1],
        [0, 256],
      ],
      { container },
    );
    expect(await samplesOf(file.toBuffer())).toEqual([
      [0.5, 2 ** -23],
      [-1, -(2 ** -23)],
      [0, 2 ** -15],
    ]);
  },
);

test.each([
  ['top', 256],
  ['bottom', 1],
])('24 bits at the %s of 32 are read', async (_, scale) => {
  const header = Buffer.from(wavHeader(1, 4, 8000, 'int24'));
  header.writeUInt16LE(4, 32);
  const samples = Int32Array.of(2 ** 22, -(2 ** 21), 1).map((value) => value * scale);
  const wav = Buffer.concat([header, Buffer.from(samples.buffer)]);
  expect(await samplesOf(wav)).toEqual([[0.5, -0.25, 2 ** -23]]);
});

const plain = Buffer.from(encodeWav([Float32Array.of(0.25, -0.5, 2)], 8000));
const [riff, format, data] = [plain.subarray(0, 12), plain.subarray(12, 50), plain.subarray(50)];
const odd = Buffer.from('note\x03\0\0\0abc', 'latin1');
const sized = (length) => Buffer.concat([Buffer.from(`data${length}`, 'latin1'), data.subarray(8)]);

test('a float WAV that we write has a fact chunk with its frames', () => {
  const { fmt, fact } = new wavefile.WaveFile(plain);
  expect([fmt.chunkSize, fact.dwSampleLength]).toEqual([18, 3]);
  expect(plain.readUInt32LE(4)).toBe(plain.length - 8);
});

test.each([
  ['an odd chunk', [riff, odd, Buffer.of(0), format, odd, Buffer.of(0), data]],
  ['an odd chunk with no padding', [riff, format, odd, data]],
  ['its samples before its format', [riff, data, format]],
  ['a chunk after its samples', [riff, format, data, odd]],
  ['an unknown length', [riff, format, sized('\xff\xff\xff\xff')]],
  ['a length of 0', [riff, format, sized('\0\0\0\0')]],
])('a WAV with %s is read', async (_, parts) => {
  expect(await samplesOf(Buffer.concat(parts))).toEqual([[0.25, -0.5, 2]]);
});

test('a file that is cut short says so, and a damaged one is read or clearly refused', async () => {
  for (const whole of [plain, fixture('s24be.aiff'), fixture('s16be.caf')]) {
    const { frames } = readHeader('x', whole);
    const cut = readHeader('x', whole.subarray(0, -2));
    expect(cut).toMatchObject({ cutShort: true, frames: frames - 1 });
  }
  expect(() => readHeader('x.wav', plain.subarray(0, 58))).toThrow(
    'x.wav is a WAV that cannot be read: it holds no samples.',
  );
  const files =
    's24le.wav rf64.wav ms.wav s24le.w64 sowt.aiff ima4.caf alaw.caf aac.m4a tone.ogg tone.flac tone.mp3 tone.opus';
  const damage = fc.array(fc.tuple(fc.nat(99), fc.nat(255)), { maxLength: 4 });
  const survives = fc.asyncProperty(
    fc.constantFrom(...files.split(' ').map(fixture)),
    damage,
    fc.oneof(fc.nat(200), fc.constant(Infinity)),
    async (file, changes, length) => {
      const bytes = file.slice(0, length);
      for (const [at, byte] of changes) bytes[at] = byte;
      const outcome = await decodeSound('x', bytes).catch((thrown) => thrown);
      if (outcome instanceof Error) expect(outcome).toBeInstanceOf(Failure);
      else if (outcome) expect(outcome.channels[0].length).toBeGreaterThan(0);
    },
  );
  await fc.assert(survives, { seed: 1, numRuns: 600 });
});

test('a sound that would be too large is refused from its header', async () => {
  const hourOfFlac = fixture('tone.flac');
  new DataView(hourOfFlac.buffer).setUint32(22, 3600 * 96_000);
  await expect(decodeSound('long.flac', hourOfFlac, 48_000)).rejects.toMatchObject({
    code: 'too_large',
    message: 'long.flac, decoded, is 659.2 MiB; the limit for a sound is 256 MiB.',
  });
  const halfHourOfWav = Buffer.from(encodeWav([new Float32Array(1_800_000)], 1000));
  await expect(decodeSound('a', halfHourOfWav, 48_000)).rejects.toThrow('329.6 MiB');
});

test.each([
  [44_100, 48_000, 19_000],
  [96_000, 44_100, 19_000],
  [8000, 192_000, 1000],
  [768_000, 48_000, 1000],
])('from %d to %d Hz, a sine of %d Hz keeps its length, level and phase', async (from, to, hz) => {
  const wav = encodeWav([sine(hz, from, from / 4), sine(440, from, from / 4)], from);
  const { channels } = await decodeSound('x', wav, to);
  expect(channels.map(({ length }) => length)).toEqual([to / 4, to / 4]);
  expect(errorOf(channels[0], hz, to, to / 50)).toBeLessThan(3e-6);
  expect(errorOf(channels[1], 440, to, to / 50)).toBeLessThan(3e-6);
});

test('resampling removes what the new rate cannot hold, and keeps the end of a sound', async () => {
  const high = await decodeSound('x', encodeWav([sine(30_000, 96_000, 9600)], 96_000), 48_000);
  expect(errorOf(high.channels[0], 0, 48_000, 500)).toBeLessThan(1e-5);
  const level = encodeWav([new Float32Array(441).fill(1)], 44_100);
  expect((await decodeSound('x', level, 48_000)).channels[0].at(-20)).toBeCloseTo(1, 1);
});
