/** scripts/faust-plugin.ts makes this module. */
declare module 'virtual:faust-files' {
  /** Where the compiler's files are, from the page. */
  export const folder: string;
  /** Where each standard library is in `libfaust-wasm.data`. */
  export const standardRanges: { file: string; start: number; end: number }[];
}
