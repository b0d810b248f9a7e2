import { Failure } from '../../shared/errors';
import { formatBytes, limits } from '../../shared/limits';
import type { DspCode, DspDescription, Precision } from '../player/program';
import { declaredOptions } from './syntax/outline';

/** Makes the compiler's output ready to run, or refuses it for the memory that it needs. */
export async function toDspCode(
  wasm: Uint8Array<ArrayBuffer>,
  code: string,
  precision: Precision,
): Promise<DspCode> {
  // One character for each byte.
  const bytes = new TextDecoder('latin1').decode(wasm.map((byte) => (byte > 127 ? 255 : byte)));
  const { name, size, inputs, outputs, meta, ui } = readDescription(wasm, bytes);
  const sampleBytes = precision === 'double' ? 8 : 4;
  if (
    size < 0 ||
    Math.max(size, clearedSamples(wasm, bytes) * sampleBytes) > limits.dspMemoryBytes
  ) {
    throw new Failure(
      'too_large',
      `The patch needs more than the ${formatBytes(limits.dspMemoryBytes)} of memory that a DSP may have.`,
      'Shorten its longest delay line or table.',
    );
  }
  // The compiler keeps only the first `declare options`.
  const options = declaredOptions(code)
    .filter((text) => !meta.some((entry) => entry.options === text))
    .map((text) => ({ options: text }));
  const description = { name, size, inputs, outputs, meta: [...meta, ...options], ui };
  return { wasm, module: await WebAssembly.compile(wasm), description };
}

/**
 * Reads the JSON that ends the wasm, since the copy that the compiler returns has lost its
 * apostrophes. Faust escapes nothing in it, and its strings hold no quotes.
 */
function readDescription(wasm: Uint8Array, bytes: string): DspDescription {
  const json = new TextDecoder().decode(wasm.subarray(bytes.lastIndexOf('{"name": "')));
  const escaped = json.replace(/"([^"]*)"|-?\b(?:inf|nan)\b/g, (match, text?: string) => {
    if (text !== undefined) return JSON.stringify(text);
    return match.endsWith('nan') ? '0' : match.replace('inf', '3.4e38');
  });
  return JSON.parse(escaped) as DspDescription;
}

/**
 * The compiler's `size` wraps round at 4 GiB, so that a vast table may seem to need nothing. The
 * loops that clear long arrays still tell: each ends `i32.const N, i32.lt_s, if, br 2, br 1`.
 */
function clearedSamples(wasm: Uint8Array, bytes: string): number {
  let samples = 0;
  // eslint-disable-next-line no-control-regex -- These are opcodes.
  for (const { index, 1: bound = '' } of bytes.matchAll(/A(ÿ{3,4}[^ÿ])H\x04@\x0c\x02\x0c\x01/g)) {
    const digits = wasm.subarray(index + 1, index + 1 + bound.length);
    samples += digits.reduceRight((sum, digit) => sum * 128 + (digit & 127), 0);
  }
  return samples;
}
