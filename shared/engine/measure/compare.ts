// The worker's part of `compare`, and its words.
import { formatBytes } from '../../contract/limits';
import type { Comparison } from '../../contract/tools/compare';
import type { SoundReport } from '../../contract/tools/report';
import { type Audio, framesOf, fromDb, round, withoutNonFinite } from '../analysis/audio';
import { findChanges } from '../analysis/changes';
import { chartTraces, type Trace } from '../analysis/null-charts';
import {
  describeAlignment,
  describeNullTest,
  type NullTest,
  nullTest,
  pairChannels,
  subtract,
} from '../analysis/null-test';
import { type Chart, drawCharts } from '../analysis/picture/chart';
import { analyzeSound } from '../analysis/report';
import { sketchAudio } from '../analysis/sketch';
import { sayTime, sentence } from '../analysis/words';
import { type Cost, measureCosts, sameCpuRatio } from './cost';

/** One side of a comparison, once it has been played or read. */
export interface MeasuredSide {
  name: string;
  report: SoundReport;
  /** Finite. */
  audio: Audio;
  cost?: Cost | undefined;
}

/** A null test, with what was wanted beside it. */
interface ComparedAudio {
  test: NullTest;
  picture?: Uint8Array<ArrayBuffer>;
  charts?: Chart[];
  residual?: Audio;
}

export const compareJobs = {
  nullTest,
  sketchAudio,
  measureCosts,

  analyzeRecording: (audio: Audio) => ({
    report: analyzeSound(audio),
    audio: withoutNonFinite(audio),
  }),

  /** The null test, with its picture for an assistant or its charts and residual for the studio. */
  compareAudio(a: Audio, b: Audio, wanted: 'picture' | 'studio' | 'neither'): ComparedAudio {
    const test = nullTest(a, b);
    if (wanted === 'neither') return { test };
    const pairs = pairChannels(a, b);
    const residual = { sampleRate: a.sampleRate, channels: subtract(pairs) };
    const traces: Trace[] = [
      { label: 'a', colour: 'amber', wide: true, channels: pairs.map(([samples]) => samples) },
      { label: 'b', colour: 'blue', channels: pairs.map(([, samples]) => samples) },
    ];
    if (!test.identical) traces.push({ label: 'a-b', colour: 'red', channels: residual.channels });
    if (describeAlignment(test).length > 0) {
      const channels = subtract(pairs, test.lagSamples!, test.polarity! * fromDb(-test.gainDb!));
      traces.splice(2, 0, { label: 'a-b aligned', colour: 'text', channels });
    }
    const charts = chartTraces(traces, a.sampleRate);
    return wanted === 'picture'
      ? { test, picture: drawCharts(charts) }
      : { test, charts, residual };
  },
};

function describeCost(a: Cost, b: Cost): string {
  const ratio = b.cpuShare / a.cpuShare;
  const percent = ({ cpuShare }: Cost) => `${Number((100 * cpuShare).toPrecision(2))}%`;
  const more = ratio >= 2 ? `${round(ratio, 1)} times the` : `${round(100 * (ratio - 1))}% more`;
  const cpu =
    Math.max(ratio, 1 / ratio) < sameCpuRatio
      ? `about the same CPU (${percent(b)} of a core)`
      : `${ratio > 1 ? more : `${round(100 * (1 - ratio))}% less`} CPU (${percent(b)} of a core against ${percent(a)})`;
  const size = ({ memoryBytes }: Cost) =>
    memoryBytes < 10_240 ? `${memoryBytes} bytes` : formatBytes(memoryBytes);
  const memory =
    size(a) === size(b)
      ? `the same memory (${size(b)})`
      : `${b.memoryBytes > a.memoryBytes ? 'more' : 'less'} memory (${size(b)} against ${size(a)})`;
  return `b takes ${cpu}, and ${memory}.`;
}

function describeShapes({ audio: a }: MeasuredSide, { audio: b }: MeasuredSide) {
  const length = (audio: Audio) => sayTime((1000 * framesOf(audio)) / audio.sampleRate);
  const [was, is] = [a.channels.length, b.channels.length];
  const filled = Math.min(was, is) === 1 ? 'mono stands for each' : 'what one lacks is silence';
  return [
    was !== is && {
      aspect: 'channels',
      phrase: `it has ${is} channel${is > 1 ? 's' : ''} against ${was}; ${filled}`,
    },
    length(a) !== length(b) && {
      aspect: 'length',
      phrase: `it lasts ${length(b)} against ${length(a)}; the shorter is padded with silence`,
    },
  ].filter((change) => change !== false);
}

/** What makes a null test say less than it seems to. */
function findCaveats(a: MeasuredSide, b: MeasuredSide): string[] {
  const has = ({ report }: MeasuredSide, kind: string) =>
    report.issues.some((it) => it.kind === kind);
  const silent = [a, b].every(({ report }) => report.truePeakDb <= -90);
  const nonFinite = [has(a, 'non_finite') && 'a', has(b, 'non_finite') && 'b'].filter(Boolean);
  return [
    silent &&
      'Both are silent, so this proves nothing. Give a take that makes them sound, such as the one that listen reports.',
    nonFinite.length > 0 &&
      `There is NaN or infinity in ${nonFinite.join(' and ')}, which is compared as 0.`,
  ].filter((caveat) => caveat !== false);
}

/** The reply of `compare`, but for what was played. */
export function describeComparison(a: MeasuredSide, b: MeasuredSide, test: NullTest): Comparison {
  const heard = findChanges(a.report, b.report);
  const changes = [
    ...describeAlignment(test).filter(({ aspect }) => !heard.some((it) => it.aspect === aspect)),
    ...heard,
    ...describeShapes(a, b),
  ];
  const costs = a.cost && b.cost && ([a.cost, b.cost] as const);
  const ratio = (field: keyof Cost) =>
    costs && costs[0][field] > 0
      ? Number((costs[1][field] / costs[0][field]).toPrecision(3))
      : null;
  const describeSide = ({ name, report, cost }: MeasuredSide) => ({
    name,
    loudnessLufs: report.loudnessLufs,
    ...(cost && {
      cpuPercent: Number((100 * cost.cpuShare).toPrecision(3)),
      memoryBytes: cost.memoryBytes,
    }),
  });
  const summary = [
    ...findCaveats(a, b),
    `Against a (${a.name}), b (${b.name}) is ${describeNullTest(test)}.`,
    heard.length > 0 && sentence(heard.map(({ phrase }) => phrase).join(', ')),
    costs && describeCost(...costs),
  ];
  return {
    summary: summary.filter(Boolean).join(' '),
    ...test,
    cpuRatio: ratio('cpuShare'),
    memoryRatio: ratio('memoryBytes'),
    differences: changes.map(({ aspect, phrase }) => ({ aspect, message: sentence(phrase) })),
    a: describeSide(a),
    b: describeSide(b),
  };
}
