import { Failure } from '../../contract/errors';
import { formatBytes, limits } from '../../contract/limits';
import { readDescription } from '../player/description';
import { compileModule } from '../player/math/inline';
import type { DspCode, Precision } from '../player/program';
import { declaredOptions } from './syntax/outline';

/** Makes the compiler's output ready to run, or refuses it for the memory that it needs. */
export async function toDspCode(
  wasm: Uint8Array<ArrayBuffer>,
  code: string,
  precision: Precision,
): Promise<DspCode> {
  const { name, size, inputs, outputs, meta, ui } = readDescription(wasm);
  const sampleBytes = precision === 'double' ? 8 : 4;
  if (size < 0 || Math.max(size, clearedSamples(wasm) * sampleBytes) > limits.dspMemoryBytes) {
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
  return { wasm, module: await compileModule(wasm), description };
}

/**
 * The compiler's `size` wraps round at 4 GiB, so that a vast table may seem to need nothing. The
 * loops that clear long arrays still tell: each ends `i32.const N, i32.lt_s, if, br 2, br 1`.
 */
function clearedSamples(wasm: Uint8Array): number {
  // One character for each byte.
  const bytes = new TextDecoder('latin1').decode(wasm.map((byte) => (byte > 127 ? 255 : byte)));
  let samples = 0;
  // eslint-disable-next-line no-control-regex -- These are opcodes.
  for (const { index, 1: bound = '' } of bytes.matchAll(/A(ÿ{3,4}[^ÿ])H\x04@\x0c\x02\x0c\x01/g)) {
    const digits = wasm.subarray(index + 1, index + 1 + bound.length);
    samples += digits.reduceRight((sum, digit) => sum * 128 + (digit & 127), 0);
  }
  return samples;
}
