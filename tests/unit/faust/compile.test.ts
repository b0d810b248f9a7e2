import { expect, test } from 'vitest';
import { compile } from '../../support/faust';

test('compiles a patch, and the effect that it defines', async () => {
  const program = await compile(
    'import("stdfaust.lib"); process = os.osc(440); effect = _ <: _, _;',
  );
  expect(program.process.description).toMatchObject({ name: 'dsp', inputs: 0, outputs: 1 });
  expect(program.effect?.description).toMatchObject({ inputs: 1, outputs: 2 });
});
