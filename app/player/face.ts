import { outputsOf } from './assemble';
import { controlsOf, metersOf, uiOf } from './controls';
import type { Program } from './program';

/** What a program shows to whoever plays it on this many voices. */
export const faceOf = (program: Program, voices: number) => ({
  program,
  voices,
  controls: controlsOf(program),
  meters: metersOf(program),
  ui: uiOf(program),
  inputs: program.process.description.inputs,
  outputs: outputsOf(program, voices),
});
