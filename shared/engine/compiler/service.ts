import type { Diagnostic } from '../../contract/tools/fields';
import type { Precision, Program } from '../player/program';
import type { Diagrams } from './drawings/diagrams';
import type { PatchGraphs } from './drawings/graphs';
import type { Project } from './resolve';

/** A text to compile, with what it may import. */
export interface Source {
  /** Its path, from which its imports are looked for. Every program compiles under the name `dsp`. */
  filename: string;
  code: string;
  /** By path, the text of every file that a name in the code, or in these files, could mean. */
  files: Record<string, string>;
  /** The paths of the other files that exist, for hints. */
  otherFiles?: string[];
  /** The paths of the sounds that exist. */
  sounds?: string[];
  projects?: Project[];
}

/** The compiler's answer to code that is wrong. */
export interface Rejection {
  ok: false;
  /** The diagnostics as one text. */
  errors: string;
  diagnostics: Diagnostic[];
}

type Compiled = { ok: true; program: Program } | Rejection;

export interface CompileOptions {
  signal?: AbortSignal;
  /** The work waits for any other: checks while typing, verdicts, drawings. */
  background?: boolean;
}

/**
 * The compiler, as commands see it. Code that is wrong is a `Rejection`, not an error; a `Failure`
 * is thrown for a deadline, a limit or a cancel, and by the drawings for code that is wrong.
 */
export interface CompileService {
  compile(source: Source, options?: CompileOptions & { precision?: Precision }): Promise<Compiled>;
  /** Checks a `.lib`, which has no `process`, for syntax. */
  checkLibrary(source: Source, options?: CompileOptions): Promise<{ ok: true } | Rejection>;
  /** The block diagrams as SVG, by name; the top ones are `process.svg` and any `effect.svg`. */
  diagrams(source: Source, options?: CompileOptions): Promise<Diagrams>;
  /** The graphs of signals and of tasks. */
  graphs(source: Source, options?: CompileOptions): Promise<PatchGraphs>;
}
