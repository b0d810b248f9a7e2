import type { DspDescription } from './program';

/**
 * The whole of the JSON that ends a DSP's wasm; the copy that the compiler returns has lost its
 * apostrophes. Faust escapes nothing in it, and its strings hold no quotes.
 */
export function readDescription(wasm: Uint8Array): DspDescription {
  const text = new TextDecoder().decode(wasm);
  const json = text.slice(text.lastIndexOf('{"name": "'));
  const escaped = json.replace(/"([^"]*)"|-?\b(?:inf|nan)\b/g, (match, quoted?: string) => {
    if (quoted !== undefined) return JSON.stringify(quoted);
    return match.endsWith('nan') ? '0' : match.replace('inf', '3.4e38');
  });
  return JSON.parse(escaped) as DspDescription;
}
