import { expect, test } from 'vitest';
import { mathImports } from '../../../shared/engine/player/math/imports';
import { compileModule, withInlineMath } from '../../../shared/engine/player/math/inline';
import quick from '../../../shared/engine/player/math/quick.as';
import { Player } from '../../../shared/engine/player/player';
import { op, readInstructions, WasmBinary } from '../../../shared/engine/player/wasm-binary';
import { compile } from '../../support/faust';

const rare = [0, -0, 1e-40, 2, 3, 4, 10, 400, -400, 1e7, 1e30, Infinity, -Infinity, NaN];
const values = [...rare, ...Array.from({ length: 100 }, (_, i) => (i - 50) * 0.37)];
const xs = Float32Array.from(values.flatMap((x) => values.map(() => x)));
const ys = Float32Array.from(values.flatMap(() => values));

test('a loop with its math written out gives the samples of one that calls it', async () => {
  const program = await compile(`import("stdfaust.lib");
    process(x, y) = sin(x), cos(x), tan(x), ma.tanh(x), exp(x), pow(x, y), fmod(x, y), log(x),
      sin(x + sin(y)) * sin(y), pow(pow(y, 2), pow(2, x));`);
  const { wasm } = program.process;
  const calling = { ...program.process, module: new WebAssembly.Module(wasm) };
  const [called, inlined] = [calling, program.process].map((process) => {
    const player = new Player({ ...program, process }, { sampleRate: 48_000, voices: 0 });
    const outputs = Array.from({ length: player.outputs }, () => new Float32Array(xs.length));
    player.process([xs, ys], outputs, xs.length);
    player.dispose();
    return outputs.map((samples) => [...samples]);
  });
  expect(called[0]).toEqual([...xs].map(mathImports()._sinf));
  expect(inlined).toEqual(called);
});

test('such a loop calls out only for a rare argument', async () => {
  const { process } = await compile('process = sin;');
  const calls = [];
  const memory = new WebAssembly.Memory({ initial: 1 });
  const env = { memory, _sinf: (x) => calls.push(x) };
  const { exports } = new WebAssembly.Instance(process.module, { env });
  new Int32Array(memory.buffer, 20_000, 1).set([21_000]);
  const samples = new Float32Array(memory.buffer, 21_000, 2);
  samples.set([Math.PI / 2, 1e9]);
  exports.compute(30_000, 2, 20_000, 20_000);
  expect([samples[0], calls]).toEqual([1, [1e9]]);
});

test('a loop with hundreds of calls is left as it is', async () => {
  const { wasm } = (await compile('process = _ <: sum(i, 257, sin(_ + i));')).process;
  expect(withInlineMath(wasm)).toBe(wasm);
});

test('each quick function can be copied: it calls only its namesake, and sets before it reads', () => {
  const binary = new WasmBinary(quick);
  for (const name of binary.exports.keys()) {
    const { parameters, code } = binary.readFunction(name);
    const isSet = new Set(parameters.keys());
    for (const { opcode, operand } of readInstructions(code)) {
      if (opcode === op.call) expect(binary.imports[operand]).toBe(name);
      if (opcode === op.localGet) expect(isSet, name).toContain(operand);
      if (opcode === op.localSet || opcode === op.localTee) isSet.add(operand);
      expect(opcode < 0x28 || opcode > 0x40, `${name} uses memory`).toBe(true);
    }
  }
});

test('code with an unknown opcode plays, with its calls left in', async () => {
  const program = await compile('process = sin;');
  const binary = new WasmBinary(program.process.wasm);
  const { locals, code } = binary.readFunction('compute');
  const memorySize = [0x3f, 0];
  const wasm = binary.rewrite('compute', locals, [memorySize, [op.drop], code]).bytes();
  expect(withInlineMath(wasm)).toBe(wasm);
  const process = { ...program.process, wasm, module: await compileModule(wasm) };
  const player = new Player(
    { ...program, process },
    { sampleRate: 48_000, voices: 0, offline: true },
  );
  const output = new Float32Array(1);
  player.process([Float32Array.of(Math.PI / 2)], [output], 1);
  expect(output[0]).toBe(1);
});
