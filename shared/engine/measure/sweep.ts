import type { ScannedControl } from '../../contract/tools/measure';
import { sayList } from '../../contract/wording';
import { indexOfMax, round } from '../analysis/audio';
import {
  type Aspect,
  type Traits,
  aspects,
  findGainChangeDb,
  waveChangeDb,
} from '../analysis/traits';
import { sentence, signed } from '../analysis/words';
import type { Control } from '../player/controls';
import type { Fault, Trial } from './trial';

/** A smaller change of the wave is rounding. */
const leastChangeDb = -70;
const mostAspects = 3;

/** A control's trials, from its lowest value up. */
export type Sweep = (Trial & { value: number })[];
type AudibleTrials = { value: number; traits: Traits }[];

/** Each fault as a sentence says it, the worst first. */
export const faultVerbs: Record<Fault['kind'], string> = {
  dsp_trap: 'traps',
  non_finite: 'gives NaN or infinity',
  runaway: 'runs away',
  clipping: 'clips',
  out_of_tune: 'is out of tune',
};

function sayValue({ style }: Control, value: number): string {
  const option = 'options' in style && style.options.find((it) => it.value === value);
  return option ? `${value} (${option.label})` : `${value}`;
}

function describeChange(
  control: Control,
  audible: AudibleTrials,
  { name, scale, say, words }: Aspect,
) {
  const read = audible.flatMap((it) => {
    const place = scale(it.traits);
    return place === null ? [] : { ...it, place };
  });
  const places = read.map(({ place }) => place);
  const [low, high] = [indexOfMax(places.map((it) => -it)), indexOfMax(places)];
  const size = read.length < 2 ? 0 : places[high]! - places[low]!;
  if (size < 1) return [];
  const travel = places.at(-1)! - places[0]!;
  const isSteady = Math.abs(travel) > 0.8 * size && !('options' in control.style);
  const [a, b] = isSteady ? [read[0]!, read.at(-1)!] : [read[low]!, read[high]!];
  const at = ({ traits, value }: typeof a) => `${say(traits)} at ${sayValue(control, value)}`;
  const way = isSteady ? `${words[travel > 0 ? 1 : 0]} as it rises` : 'varies';
  return { name, size, phrases: `${name}: ${way}, from ${at(a)} to ${at(b)}` };
}

const audibleTrials = (sweep: Sweep): AudibleTrials =>
  sweep.flatMap(({ value, traits }) => (traits ? { value, traits } : []));

const widestChangeDb = (audible: AudibleTrials) =>
  Math.max(...audible.map(({ traits }) => waveChangeDb(audible[0]!.traits, traits)));

/** Whether every trial of a sweep came out the same. */
export function isInert(sweep: Sweep): boolean {
  const audible = audibleTrials(sweep);
  if (audible.length === 0) return new Set(sweep.map(({ fault }) => fault?.kind)).size === 1;
  return audible.length === sweep.length && widestChangeDb(audible) < leastChangeDb;
}

/** An effect's trials with the figures that it gives on noise, if all of them have those. */
function judgedOnNoise(trials: AudibleTrials): AudibleTrials {
  if (!trials.every(({ traits }) => traits.onNoise)) return trials;
  return trials.map(({ value, traits }) => {
    const { gainDb, ...timbre } = traits.onNoise!;
    return { value, traits: { ...traits, ...timbre } };
  });
}

/** For a control that moves the level from moment to moment, as a compressor's do. */
function describeDynamics(control: Control, trials: AudibleTrials) {
  const [first, last] = [trials[0], trials.at(-1)];
  const range = first && last && findGainChangeDb(first.traits, last.traits);
  if (!range) return null;
  const [from, to] = range.map((db) => signed(db, 1));
  const phrases = `dynamics: at ${sayValue(control, last.value)} the level differs from that at ${sayValue(control, first.value)} by ${from!} to ${to!} dB over time, with the same timbre`;
  return { name: 'dynamics', size: Infinity, phrases };
}

/** What a control does, in a sentence or two. `actsWhen` is for one that did nothing in this sweep. */
export function describeSweep(
  control: Control,
  sweep: Sweep,
  { isEffect, actsWhen }: { isEffect: boolean; actsWhen?: string | undefined },
): ScannedControl {
  const { path } = control;
  if (sweep.length < 2) return { path, effect: 'Not scanned: time ran out.', changes: [] };
  const audible = audibleTrials(sweep);
  if (isInert(sweep)) {
    const effect = actsWhen
      ? `Nothing at these values, but it acts ${actsWhen}.`
      : audible.length > 0
        ? 'Nothing: the sound is the same across its range, in this take.'
        : `Unknown: the patch ${sweep[0]!.fault ? faultVerbs[sweep[0]!.fault.kind] : 'is silent'} across its range.`;
    return { path, effect, changes: [] };
  }

  let changes = aspects.flatMap((aspect) =>
    describeChange(control, judgedOnNoise(audible), aspect),
  );
  const dynamics =
    isEffect &&
    !changes.some(({ name }) => name === 'length') &&
    describeDynamics(control, audible);
  if (dynamics)
    changes = [
      dynamics,
      ...changes.filter(({ name }) => name !== 'brightness' && name !== 'attack'),
    ];
  const pitch = changes.find(({ name }) => name === 'pitch');
  // A spectrum that moves with the pitch keeps its timbre.
  changes = changes.filter(
    ({ name, size }) =>
      name !== 'brightness' || size * 0.15 > (1.3 * 8 * (pitch?.size ?? 0)) / 1200,
  );
  changes = changes.sort((a, b) => b.size - a.size).slice(0, mostAspects);
  const names = changes.map(({ name }) => name);
  const phrases = changes.map((change) => change.phrases);
  const valuesWhere = (test: (trial: Trial) => boolean) =>
    sayList(sweep.filter(test).map(({ value }) => sayValue(control, value)));

  if (phrases.length === 0 && audible.length > 1 && widestChangeDb(audible) >= leastChangeDb) {
    const db = round(widestChangeDb(audible));
    names.push('detail');
    phrases.push(
      `detail: it changes the wave ${db < -30 ? `faintly (${db} dB)` : 'in its modulation, phase or fine timbre'}, with the rest steady`,
    );
  }
  const silent = valuesWhere(({ traits, fault }) => !traits && !fault);
  if (silent)
    phrases.push(`${names.includes('level') ? 'it is' : 'level: it is'} silent at ${silent}`);
  if (silent && !names.includes('level')) names.push('level');
  for (const [kind, verb] of Object.entries(faultVerbs)) {
    const failing = sweep.filter(({ fault }) => fault?.kind === kind);
    if (failing.length === 0 || failing.length === sweep.length) continue;
    phrases.push(`it ${verb} at ${valuesWhere(({ fault }) => fault?.kind === kind)}`);
  }
  return { path, effect: phrases.map(sentence).join(' '), changes: names };
}
