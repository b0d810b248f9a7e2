/** What we use of Speex's resampler. Numbers that are not counts are addresses in its memory. */
declare module '@echogarden/speex-resampler-wasm/simd' {
  interface Speex {
    HEAPF32: Float32Array<ArrayBuffer>;
    HEAPU32: Uint32Array<ArrayBuffer>;
    _malloc(bytes: number): number;
    _free(address: number): void;
    _speex_resampler_init(
      ...args: [channels: number, from: number, to: number, quality: number, error: number]
    ): number;
    _speex_resampler_skip_zeros(state: number): void;
    _speex_resampler_process_float(state: number, channel: number, ...buffers: number[]): void;
    _speex_resampler_destroy(state: number): void;
  }
  export default function load(): Promise<Speex>;
}
