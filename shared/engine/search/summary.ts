import type { EvolveReply } from '../../contract/tools/search';
import { sayList } from '../../contract/wording';
import type { Objective } from './objectives';

/** Why a search ended. */
export type Ending = 'matched' | 'spent' | 'settled' | 'late' | 'cancelled';

interface Goal {
  objective: Objective;
  /** In a few words. */
  name: string;
}

const mostLogLines = 12;
const mostNamed = 6;

const endings: Record<Ending, string> = {
  matched: '',
  spent: ', all that were allowed',
  settled: ', after which no new start came closer',
  late: ', when the time was up',
  cancelled: ', when it was stopped',
};

export const sayEvaluations = (count: number) =>
  `${count.toLocaleString('en')} evaluation${count > 1 ? 's' : ''}`;

/** Lines spread evenly from the first to the last. */
export function thinned<T>(lines: T[], most = mostLogLines): T[] {
  if (lines.length <= most) return lines;
  const indexes = Array.from({ length: most }, (_, i) =>
    Math.round((i * (lines.length - 1)) / (most - 1)),
  );
  return indexes.flatMap((index) => lines.slice(index, index + 1));
}

function sayLimits({ atLimit }: EvolveReply): string {
  if (atLimit.length === 0) return 'No control ended at a limit.';
  const named = atLimit.map(
    ({ path, end, value }) => `${path.replace(/^.*\//, '')} (${end}, ${value})`,
  );
  return `At a limit: ${sayList(named, mostNamed)}. A wider range there may come closer.`;
}

function sayLeft({ differences, issues, distanceAfter }: EvolveReply, { objective }: Goal): string {
  const [first, ...others] = differences;
  const faults = issues.filter(({ severity }) => severity !== 'info');
  const fault = faults[0] && `It has a fault, which issues says how to mend: ${faults[0].message}`;
  const also =
    others.length > 0 ? ` It also differs in ${sayList(others.map(({ aspect }) => aspect))}.` : '';
  if (first) return [`What is left: ${first.message}${also}`, fault].filter(Boolean).join(' ');
  if (distanceAfter >= 1) return fault ?? 'The patch traps at these values.';
  if (objective.kind === 'clean') return fault ?? 'The verdict is clean.';
  const same =
    objective.kind === 'goals'
      ? 'Every goal is met.'
      : `No difference is left in pitch, envelope, harmonics or level${distanceAfter > 0.05 ? ': the rest is finer, such as noise, beating or how the timbre moves' : ''}.`;
  return fault ? `${same} ${fault}` : same;
}

/** How a search ended. `said` tells what became of its result. */
interface End {
  ending: Ending;
  said: string;
  wasGaining: boolean;
}

const goOn =
  'It was still gaining, so allow it more before you change the code; a shorter durationMs or a lower sampleRate makes it faster.';

/** The `summary` of an evolve. `end` is null while it runs. */
export function summarizeEvolve(reply: EvolveReply, goal: Goal, end: End | null): string {
  const { distanceBefore: before, distanceAfter: after, evaluations } = reply;
  const moved = after < before ? `fell from ${before} to ${after}` : `stayed at ${before}`;
  const head = `The distance to ${goal.name} ${moved} in ${sayEvaluations(evaluations)}`;
  if (end === null) {
    return `${head} so far, and nothing is set yet. Wait with get_job and waitMs, or stop it with cancel_job.`;
  }
  const { ending, said, wasGaining } = end;
  const isCutShort =
    wasGaining && (ending === 'late' || ending === 'spent') && reply.differences.length > 0;
  const limits = ending === 'matched' && reply.atLimit.length === 0 ? '' : sayLimits(reply);
  // Goals leave the rest of the sound free, so the caller must hear what became of it.
  const changes = goal.objective.kind !== 'recording' && after < before && reply.changes;
  const parts = [
    `${head}${endings[ending]}.`,
    said,
    changes && `Against the sound before: ${changes}`,
    sayLeft(reply, goal),
    limits,
    isCutShort && goOn,
  ];
  return parts.filter(Boolean).join(' ');
}
