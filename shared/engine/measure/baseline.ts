// What `famulus check --baseline` keeps of a patch's sound, and how a later sound is held to it.
import type { SoundReport } from '../../contract/tools/report';
import { findChanges } from '../analysis/changes';
import { describeNullTest } from '../analysis/null-test';
import { estimateNullTest, type Sketch } from '../analysis/sketch';
import { sayTime, sentence } from '../analysis/words';

/** A sound as it was. */
export interface Baseline {
  /** What was played, as a report echoes it. */
  take: Record<string, unknown>;
  /** Gives the words for a change. It may be missing where another release wrote it. */
  report?: SoundReport | undefined;
  sketch: Sketch;
}

/** How a sound stands to its baseline. */
export interface BaselineCheck {
  isWithin: boolean;
  /** Null where the two have other shapes, or the baseline is silence. */
  residualDb: number | null;
  summary: string;
}

const sayShape = ({ frames, sampleRate, channels }: Sketch) =>
  `${sayTime((1000 * frames) / sampleRate)} of ${channels} ch at ${sampleRate} Hz`;

/** Whether a patch is too heavy depends on the machine, and is no part of its sound. */
const withoutLoad = (report: SoundReport) => ({
  ...report,
  issues: report.issues.filter(({ kind }) => kind !== 'heavy'),
});

/** Holds a sound to a baseline, and says what changed. */
export function checkBaseline(was: Baseline, is: Baseline, toleranceDb: number): BaselineCheck {
  const isSameShape = (['sampleRate', 'frames', 'channels'] as const).every(
    (field) => was.sketch[field] === is.sketch[field],
  );
  const test = isSameShape ? estimateNullTest(was.sketch, is.sketch) : null;
  if (test?.identical) return { isWithin: true, residualDb: -200, summary: 'It is identical.' };

  const residualDb = test?.residualDb ?? null;
  const heard =
    was.report && is.report ? findChanges(withoutLoad(was.report), withoutLoad(is.report)) : [];
  const played = Object.keys({ ...was.take, ...is.take }).filter(
    (field) => JSON.stringify(was.take[field]) !== JSON.stringify(is.take[field]),
  );
  const summary = [
    test
      ? `It is ${describeNullTest(test)}.`
      : `It is ${sayShape(is.sketch)}, and was ${sayShape(was.sketch)}.`,
    heard.length > 0 && sentence(heard.map(({ phrase }) => phrase).join(', ')),
    played.length > 0 && `It was also played with another ${played.join(', ')}.`,
  ];
  return {
    isWithin: residualDb !== null && residualDb <= toleranceDb,
    residualDb,
    summary: summary.filter(Boolean).join(' '),
  };
}
