import { countOutputs } from './assemble';
import { listControls, listMeters, buildUiTree } from './controls';
import type { Program } from './program';

/** What a program shows to whoever plays it on this many voices. */
export const describeProgram = (program: Program, voices: number) => ({
  program,
  voices,
  controls: listControls(program),
  meters: listMeters(program),
  ui: buildUiTree(program),
  inputs: program.process.description.inputs,
  outputs: countOutputs(program, voices),
});
