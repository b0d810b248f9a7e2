import { expect, test } from 'vitest';
import { compileForAddress } from '../../../shared/engine/player/math/inline';
import { Player } from '../../../shared/engine/player/player';
import { compile } from '../../support/faust';

test.each([
  ['no imports and no state', 'process = 0.5;', 0, 'single'],
  ['a reverb', 'process = no.noise <: dm.zita_light;', 0, 'single'],
  ['tables in double precision', 'process = os.osc(440) : ma.tanh;', 0, 'double'],
  [
    'a voice and an effect',
    'process = os.osc(440) * button("gate"); effect = ef.echo(1, 0.01, 0.5);',
    1,
    'single',
  ],
])(
  'code that is pinned to its address gives the same samples: %s',
  async (_name, code, voices, precision) => {
    const program = await compile(`import("stdfaust.lib"); ${code}`, { precision });
    const [plain, pinned] = [false, true].map((offline) => {
      const player = new Player(program, { sampleRate: 48_000, voices, offline });
      const outputs = Array.from({ length: player.outputs }, () => new Float32Array(9600));
      player.noteOn(60, 1);
      player.process([], outputs, 9600);
      player.dispose();
      return outputs;
    });
    expect(plain[0].some(Boolean)).toBe(true);
    expect(pinned).toEqual(plain);
  },
);

test('pinned code keeps its state at that address, whatever it is called with', async () => {
  const { process } = await compile('process = 1 : + ~ _;');
  const memory = new WebAssembly.Memory({ initial: 1 });
  const { exports } = new WebAssembly.Instance(compileForAddress(process, 40_000), {
    env: { memory },
  });
  const ints = new Int32Array(memory.buffer);
  ints[20_000 / 4] = 21_000;
  exports.compute(30_000, 7, 0, 20_000);
  expect(ints.subarray(40_000 / 4, 40_016 / 4)).toContain(7);
  expect(ints.subarray(30_000 / 4, 30_016 / 4)).not.toContain(7);
});
