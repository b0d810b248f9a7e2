/** scripts/assemblyscript.ts compiles these files as they are imported. */
declare module '*.as' {
  const wasm: Uint8Array<ArrayBuffer>;
  export default wasm;
}
