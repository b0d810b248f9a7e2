import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import wavefile from 'wavefile';
import { expect, test } from 'vitest';
import { readHeader } from '../../../shared/engine/audio-files/header';
import { readWav } from '../../../shared/engine/audio-files/read-wav';
import { encodeWav } from '../../../shared/engine/audio-files/wav';
import { Failure } from '../../../shared/contract/errors';

const fixture = (name) =>
  new Uint8Array(readFileSync(new URL(`../../fixtures/sounds/${name}`, import.meta.url)));

test.each([
  ['u8', '8-bit', 2 ** -7],
  ['s16le', '16-bit', 2 ** -15],
  ['s24le', '24-bit', 2 ** -22],
  ['s32le', '32-bit', 1e-7],
  ['f32le', '32-bit float', 1e-7],
  ['f64le', '64-bit float', 1e-7],
  ['alaw', 'A-law', 2 ** -5.9],
  ['mulaw', 'mu-law', 2 ** -5.9],
  ['rf64', '16-bit', 2 ** -15],
])('%s.wav is read as %s, to its own precision', (name, encoding, tolerance) => {
  const { format, sampleRate, channels, cutShort } = readWav(fixture(`${name}.wav`), name);
  expect([format, channels.length, cutShort]).toEqual([`${encoding} WAV`, 1, false]);
  expect(channels[0].length).toBe(Math.round(sampleRate / 4));
  const errors = channels[0].map((x, i) =>
    Math.abs(x - 0.5 * Math.sin((2 * Math.PI * 440 * i) / sampleRate)),
  );
  expect(Math.max(...errors)).toBeLessThanOrEqual(tolerance);
});

test.each(['RIFF', 'RIFX'])(
  'the channels of a 24-bit %s keep their order and sign',
  (container) => {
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
    expect(readWav(file.toBuffer(), 'x').channels.map((it) => [...it])).toEqual([
      [0.5, 2 ** -23],
      [-1, -(2 ** -23)],
      [0, 2 ** -15],
    ]);
  },
);

const plain = Buffer.from(encodeWav([Float32Array.of(0.25, -0.5, 2)], 8000));
const [riff, format, data] = [plain.subarray(0, 12), plain.subarray(12, 36), plain.subarray(36)];
const odd = Buffer.from('note\x03\0\0\0abc', 'latin1');
const sized = (length) => Buffer.concat([Buffer.from(`data${length}`, 'latin1'), data.subarray(8)]);

test.each([
  ['an odd chunk', [riff, odd, Buffer.of(0), format, odd, Buffer.of(0), data]],
  ['an odd chunk with no padding', [riff, format, odd, data]],
  ['its samples before its format', [riff, data, format]],
  ['a chunk after its samples', [riff, format, data, odd]],
  ['an unknown length', [riff, format, sized('\xff\xff\xff\xff')]],
  ['a length of 0', [riff, format, sized('\0\0\0\0')]],
])('a WAV with %s is read', (_, parts) => {
  expect([...readWav(Buffer.concat(parts), 'x').channels[0]]).toEqual([0.25, -0.5, 2]);
});

test('a WAV that is cut short says so, and a damaged one is read or clearly refused', () => {
  expect(readWav(plain.subarray(0, -2), 'x')).toMatchObject({
    cutShort: true,
    channels: [{ length: 2 }],
  });
  expect(() => readWav(plain.subarray(0, 44), 'x.wav')).toThrow(
    'x.wav is a WAV that cannot be read: it holds no samples.',
  );
  const files = ['s24le.wav', 'rf64.wav', 'tone.ogg', 'tone.flac', 'tone.mp3'].map(fixture);
  const damage = fc.array(fc.tuple(fc.nat(99), fc.nat(255)), { maxLength: 4 });
  const survives = fc.property(
    fc.constantFrom(...files),
    damage,
    fc.nat(200),
    (file, changes, length) => {
      const bytes = file.slice(0, length);
      for (const [at, byte] of changes) bytes[at] = byte;
      readHeader(bytes);
      try {
        expect(readWav(bytes, 'x').channels[0].length).toBeGreaterThan(0);
      } catch (thrown) {
        expect(thrown).toBeInstanceOf(Failure);
      }
    },
  );
  fc.assert(survives, { seed: 1, numRuns: 2000 });
});

test.each([
  ['flac', 'FLAC', 96_000],
  ['mp3', 'MP3', 22_050],
  ['ogg', 'Ogg Vorbis', 32_000],
  ['opus', 'Ogg Opus', 48_000],
])('the header of tone.%s says %s at %d Hz', (extension, format, sampleRate) => {
  expect(readHeader(fixture(`tone.${extension}`))).toEqual({ format, sampleRate });
});
