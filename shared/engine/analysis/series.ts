import type {
  SpectrumAggregate,
  SpectrumSeries,
  SpectrumSummary,
} from '../../contract/tools/metrics';
import { peakCount } from './spectrum';

/** Gives each frame after the first its `delta`: how every feature changed since the one before. */
export function withDeltas(series: SpectrumSeries): SpectrumSeries {
  return series.map(({ tMs, summary }, index) => {
    const before: Record<string, number> | undefined = series[index - 1]?.summary.features;
    if (!before) return { tMs, summary };
    const changes = Object.entries(summary.features).map(
      ([name, value]) => [name, value - before[name]!] as const,
    );
    return { tMs, summary: { ...summary, delta: Object.fromEntries(changes) } };
  });
}

/** The most that each band, peak and figure reached in the frames that are not silent. */
export function maxHold(series: SpectrumSeries): SpectrumAggregate {
  const all = series.map(({ summary }) => summary);
  const sounding = all.filter(({ features, frame }) => features.rmsDbQ > frame.floorDb);
  const held = sounding.length > 0 ? sounding : all;
  const last = held.at(-1);
  if (!last) throw new RangeError('A series has at least one frame.');
  const { delta, ...rest } = last;
  const warning = all.find((summary) => summary.warning)?.warning;
  const summary = {
    ...rest,
    bandsDbQ: last.bandsDbQ.map((_, band) => Math.max(...held.map((s) => s.bandsDbQ[band]!))),
    peaks: heldPeaks(held, last.frame.sampleRate / last.frame.fftSize),
    features: maxOfEach(held.map(({ features }) => features)),
    // A note's last click lies in a frame whose own window is already silent.
    audioQuality: maxOfEach(all.map(({ audioQuality }) => audioQuality)),
    ...(warning && { warning }),
  };
  return { mode: 'max_hold', summary };
}

function maxOfEach<Name extends string>(records: Record<Name, number>[]): Record<Name, number> {
  return records.reduce((most, record) => {
    const next = { ...most };
    for (const name in record) next[name] = Math.max(most[name], record[name]);
    return next;
  });
}

/** Peaks within a bin of each other are one partial, seen in several frames. */
function heldPeaks(summaries: SpectrumSummary[], binHz: number): SpectrumSummary['peaks'] {
  const held: SpectrumSummary['peaks'] = [];
  for (const peak of summaries.flatMap(({ peaks }) => peaks).sort((a, b) => b.dbQ - a.dbQ)) {
    if (held.every(({ hz }) => Math.abs(hz - peak.hz) > binHz)) held.push(peak);
  }
  return held.slice(0, peakCount);
}
