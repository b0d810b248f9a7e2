import { fileURLToPath } from 'node:url';
import {
  FaustWasmInstantiator,
  instantiateFaustModuleFromFile,
  LibFaust,
} from '@grame/faustwasm/dist/esm/index.js';

/** faustwasm with nothing around it, in this process: the floor for whatever compiles. */
export async function bareFaust() {
  const library = '../../node_modules/@grame/faustwasm/libfaust-wasm/libfaust-wasm.js';
  const faust = new LibFaust(
    await instantiateFaustModuleFromFile(fileURLToPath(new URL(library, import.meta.url))),
  );

  function compile(code: string, { ownMemory = true } = {}) {
    const made = faust.createDSPFactory('dsp', code, '-ftz 2', ownMemory);
    const wasm = Uint8Array.from({ length: made.data.size() }, (_, at) => made.data.get(at));
    faust.deleteDSPFactory(made.cfactory);
    return { wasm, json: made.json };
  }

  /** Compiles, and runs 2 s of the DSP in blocks of 128, once for each voice, with any gate open. */
  async function compileAndRun(code: string, voices: number) {
    const { wasm, json } = compile(code);
    const factory = { module: await WebAssembly.compile(wasm), json };
    const { api, memory } = await FaustWasmInstantiator.createAsyncMonoDSPInstance(factory);
    const { size, ui } = JSON.parse(json);
    const outputs = Math.ceil(size / 8) * 8;
    new Int32Array(memory.buffer, outputs, 2).set([outputs + 8, outputs + 8 + 512]);
    api.init(0, 48_000);
    const gate = ui[0].items.find(({ label }) => label === 'gate');
    if (gate) api.setParamValue(0, gate.index, 1);
    for (let frame = 0; frame < 96_000 * Math.max(1, voices); frame += 128)
      api.compute(0, 128, 0, outputs);
    if (!new Float32Array(memory.buffer, outputs + 8, 128).some(Boolean))
      throw new Error('Silence.');
  }

  return { compile, compileAndRun };
}
