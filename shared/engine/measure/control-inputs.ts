// An input may be a cutoff, a ratio or a gate. Audio in such an input breaks a sound patch.
import type { Issue } from '../../contract/tools/report';
import type { Input } from '../../contract/tools/take';
import { fromDb, meanOf, peakOfAll, rmsOf, silenceDb, toDb } from '../analysis/audio';
import { sentence } from '../analysis/words';
import { sayInputNumbers } from './playback';
import type { Remedy, TakeTester } from './take-tester';

/** Values that suit a gain, a gate or a Q; a frequency; and what lies between. */
const usualValues = [1, 1000, 0.5, 100, 10];
const mostInputs = 32;
/** An output that peaks under this for the test phrase shows that the phrase did not pass. */
export const faintDb = -60;
/** The RMS of the test phrase, which a patch whose controls have fitting values about keeps. */
const usualRms = fromDb(-24);

/** A value for each input that is held, and null for each that gets the test phrase. */
type Feed = (number | null)[];

const toInputs = (feed: Feed): Input[] =>
  feed.map((value) => (value === null ? { type: 'phrase' } : { type: 'constant', value }));

/** Finds the inputs in which audio gives this issue, where a constant in them gives a sound. */
export function findControlInputs(tester: TakeTester, issue: Issue): Remedy | null {
  const length = tester.job.program.process.description.inputs;
  if (!tester.open.inputs || length === 0 || length > mostInputs) return null;
  const least = fromDb(issue.kind === 'too_quiet' ? faintDb : silenceDb);
  const play = (feed: Feed) => {
    const audio = tester.play({ inputs: toInputs(feed) });
    const peak = audio?.finite ? peakOfAll(audio) : 0;
    return peak > least && peak < 1e5 ? audio : null;
  };
  const takesAudio = (at: number) =>
    [1, 1000].some((held) => play(Array.from({ length }, (_, i) => (i === at ? null : held))));
  /** In dB from the usual level. A constant that reaches an output shows an audio input with a fault. */
  const misfit = (feed: Feed) => {
    const channels = play(feed)?.channels;
    const ends = channels?.map((it) => it.subarray(-(it.length >> 2))) ?? [];
    const isOffset = (it: Float32Array) => Math.abs(meanOf(it)) > Math.max(1e-4, 0.5 * rmsOf(it));
    // With no audio input it must be a generator, whose sound goes on.
    const goesOn = feed.includes(null) || ends.some((it) => toDb(rmsOf(it)) > -60);
    if (!channels || ends.some(isOffset) || !goesOn) return Infinity;
    return Math.abs(toDb(Math.max(...channels.map((it) => rmsOf(it))) / usualRms));
  };

  const held = [...Array(length).keys()].filter((at) => !takesAudio(at));
  if (held.length === 0) return null;
  const holding = (value: number) =>
    Array.from({ length }, (_, at) => (held.includes(at) ? value : null));
  let best = { feed: holding(1), misfit: Infinity };
  const consider = (feed: Feed) => {
    const tried = { feed, misfit: misfit(feed) };
    if (tried.misfit < best.misfit - 3) best = tried;
  };
  consider(holding(1));
  for (const at of held)
    for (const value of usualValues.slice(1)) consider(best.feed.with(at, value));
  if (best.misfit === Infinity) consider(holding(1000));
  if (best.misfit === Infinity) return null;

  const looks = `${sayInputNumbers(held)} ${held.length > 1 ? 'look like controls' : 'looks like a control'}`;
  const flags = best.feed.map(
    (value) => `--input ${value === null ? 'phrase' : `constant:${value}`}`,
  );
  const inputs = toInputs(best.feed);
  return {
    change: { inputs },
    preface: sentence(
      `${looks}, so ${held.length > 1 ? 'they were held at guessed values' : 'it was held at a guessed value'}`,
    ),
    remark: {
      kind: issue.kind,
      severity: 'info',
      message: `${sentence(`${looks}, not like audio`)} With audio there: ${issue.message}`,
      hint: `Give the values that you mean as inputs, such as ${JSON.stringify(inputs)}, or add: declare take "${flags.join(' ')}";`,
    },
  };
}
