import { Cell } from '../../shared/contract/cell';
import type { FailureData } from '../../shared/contract/errors';
import type { Params } from '../../shared/contract/tools/fields';
import type { Column } from '../../shared/engine/analysis/picture/lanes';
import type { ProbedProgram } from '../../shared/engine/compiler/probes/compile';
import type { ProbeSignal } from '../../shared/engine/compiler/probes/meters';
import type { Program } from '../../shared/engine/player/program';

/** The names that the person is probing in the patch that plays. */
export interface ProbeState {
  names: string[];
  /** By name: what must be known to read its trace. */
  notes: Record<string, string>;
  /** Why they cannot be read. */
  failure: FailureData | null;
}

/** For each probed name, what each of its signals did in the last 21 ms. */
export type ProbeColumns = Record<string, Column[]>;

/** The live patch's probes. While there are any, a copy of the patch that has them plays in its place. */
export class LiveProbes {
  readonly state = new Cell<ProbeState>({ names: [], notes: {}, failure: null });
  readonly columns = new Cell<ProbeColumns>({});
  /** The copy, with the key of the program that it stands in for. */
  readonly compiled = new Cell<(ProbedProgram & { plainKey: string }) | null>(null);

  /** What to play for a program. */
  substitute(program: Program): Program {
    const compiled = this.compiled.get();
    return compiled?.plainKey === program.key ? compiled.program : program;
  }

  /** Takes the meters of one report of the worklet. */
  read(meters: Params): void {
    const named = this.compiled.get()?.probes.filter(({ kind }) => kind !== 'bargraph');
    if (!named) return;
    const toColumn = ({ meters: paths }: ProbeSignal): Column => {
      const [low = 0, high = 0, flags = 0] = [paths.low, paths.high, paths.flags].map(
        (path) => meters[path ?? ''],
      );
      const hasRange = flags % 2 === 1 && low <= high;
      return {
        ...(hasRange ? { low, high } : { low: Infinity, high: -Infinity }),
        nonFinite: flags >= 2,
      };
    };
    const columns = named.map(({ name, signals }) => [name, signals.map(toColumn)] as const);
    this.columns.set(Object.fromEntries(columns));
  }
}
