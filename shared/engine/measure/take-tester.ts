import { Failure } from '../../contract/errors';
import type { Issue } from '../../contract/tools/report';
import type { Take } from '../../contract/tools/take';
import { planTake } from '../player/plan';
import { type Rendered, type RenderJob, render } from '../player/render';

/** What was filled in for a take, and so may be chosen otherwise if the patch does not play. */
export interface OpenChoices {
  /** The take as it was completed. */
  take: Take;
  /** The controls that must keep their values. */
  chosenPaths: string[];
  notes: boolean;
  inputs: boolean;
  length: boolean;
}

/** A change of the take that lets a patch play, and what the report says of it. */
export interface Remedy {
  change: Take;
  preface: string;
  remark?: Issue | undefined;
}

/** It leaves the verdict, which has 15 s after an edit, the time to play what was found. */
const budgetMs = 6000;

/** Plays variants of a take, for as long as the time lasts. */
export class TakeTester {
  readonly #until = performance.now() + budgetMs;

  constructor(
    readonly job: RenderJob,
    readonly open: OpenChoices,
  ) {}

  isOutOfTime(): boolean {
    return performance.now() > this.#until;
  }

  /** The take with a change, and its job. Values are added to those that it has. */
  amend(change: Take): { take: Take; job: RenderJob } {
    const { job, open } = this;
    const { input, ...rest } = open.take;
    const paramSetup = { ...rest.paramSetup, ...change.paramSetup };
    const take = { ...(change.inputs ? rest : open.take), ...change, paramSetup };
    const { values, voices, channels } = job.plan;
    const { plan } = planTake(job.program, take, { values, voices, channels, durationMs: 0 });
    return { take, job: { ...job, plan } };
  }

  /** Null if it traps or passes a limit, and once time has run out. */
  play(change: Take): Rendered | null {
    try {
      return this.isOutOfTime() ? null : render(this.amend(change).job);
    } catch (thrown) {
      if (thrown instanceof Failure) return null;
      throw thrown;
    }
  }
}
