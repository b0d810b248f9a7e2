// Makes the tables of several recordings alike, row for row, so that a patch can blend them.

import { Failure } from '../../contract/errors';
import { sayList } from '../../contract/wording';
import { meanOf, rmsOf, round } from '../analysis/audio';
import { keyOfHz, nearestNote } from '../analysis/notes';
import { defaultVelocity } from '../player/notes';
import { type FittedModel, rowCosts, voiceBudget } from './build-model';
import type { Excerpt } from './excerpt';
import { type RowSource, modelRate } from './model';

/** This many rows of all the recordings together keep the patch's text under 24 KB. */
const mostRows = 240;

/** A recorded note, as it was played. */
export interface PlayedExcerpt {
  name: string;
  velocity: number;
  excerpt: Excerpt;
}

/** The velocity of the softest of several recordings of one note, where none is given. */
const softVelocity = 0.35;

const keyOf = ({ rootHz }: Excerpt) => Math.round(keyOfHz(rootHz));

/** How hard a note seems to be played. The slope of a wave grows with its level and its brightness. */
const measureEffort = ({ samples, peak }: Excerpt) =>
  peak * rmsOf(samples.subarray(0, modelRate / 2).map((it, i) => it - (samples[i - 1] ?? 0)));

/** Gives each note a velocity. Recordings of one note that have none are ranked from soft to hard. */
export function guessVelocities(
  notes: { name: string; excerpt: Excerpt; velocity: number | undefined }[],
): PlayedExcerpt[] {
  return notes.map(({ name, excerpt, velocity }) => {
    const rivals = notes
      .filter((it) => it.velocity === undefined && keyOf(it.excerpt) === keyOf(excerpt))
      .sort((a, b) => measureEffort(a.excerpt) - measureEffort(b.excerpt));
    if (velocity !== undefined || rivals.length === 1) {
      return { name, excerpt, velocity: velocity ?? defaultVelocity };
    }
    const share = rivals.findIndex((it) => it.excerpt === excerpt) / (rivals.length - 1);
    const guess = round(softVelocity + share * (defaultVelocity - softVelocity), 2);
    const remarks = [...excerpt.remarks, `was taken to have velocity ${guess}.`];
    return { name, excerpt: { ...excerpt, remarks }, velocity: guess };
  });
}

/** Checks that the notes can be one instrument, and makes them all held or all struck, as most are. */
export function harmonize(notes: PlayedExcerpt[]): PlayedExcerpt[] {
  const unpitched = notes.filter(({ excerpt }) => !excerpt.isPitched).map(({ name }) => name);
  if (unpitched.length > 0 && unpitched.length < notes.length) {
    const message = `No pitch was heard in ${sayList(unpitched)}, unlike the other recordings.`;
    throw new Failure('invalid_args', message, 'Give each its note, or remake it by itself.');
  }
  const places = new Map<string, string>();
  for (const { name, velocity, excerpt } of notes) {
    const place = `${keyOf(excerpt)} ${velocity}`;
    const other = places.get(place);
    if (other !== undefined) {
      const what = excerpt.isPitched
        ? `are both ${nearestNote(excerpt.rootHz).note}`
        : 'have no pitch';
      const message = `${other} and ${name} ${what}, and have the same velocity.`;
      throw new Failure(
        'invalid_args',
        message,
        'Give each its velocity, such as 0.3 for the soft one and 0.9 for the loud.',
      );
    }
    places.set(place, name);
  }
  const isHeld = 2 * notes.filter(({ excerpt }) => excerpt.isHeld).length > notes.length;
  return notes.map(({ excerpt, ...note }) => ({
    ...note,
    excerpt: excerpt.isHeld === isHeld ? excerpt : { ...excerpt, isHeld, releaseAtS: null },
  }));
}

/** One row of the patch, with the source that it has in each recording that has it. */
interface SharedRow {
  sources: Map<number, RowSource>;
  worth: number;
}

/** Where a source lies among those of its kind. */
const placeOf = (source: RowSource) =>
  source.kind === 'partial' ? source.ratio : source.kind === 'noise' ? source.hz : source.first;

/** How far apart two sources are, in units of what still counts as the same row. */
function distanceBetween(a: RowSource, b: RowSource): number {
  if (a.kind !== b.kind) return Infinity;
  const gap = Math.abs(placeOf(a) - placeOf(b));
  // A stiff string's high partials stretch differently from note to note.
  return a.kind === 'partial' ? gap / Math.min(0.6, 0.04 * a.ratio) : gap && Infinity;
}

/** For each model, the sources of the rows that all are to have, in one order. */
export function alignRows(models: FittedModel[]): RowSource[][] {
  const all = models.flatMap(({ rows, worths }, layer) =>
    rows.map(({ levels, ...source }, i) => ({ source, layer, worth: Math.max(0, worths[i]!) })),
  );
  const shared: SharedRow[] = [];
  const first = ({ sources }: SharedRow) => [...sources.values()][0]!;
  for (const { source, layer, worth } of all.sort((a, b) => b.worth - a.worth)) {
    const [nearest] = shared
      .filter((row) => !row.sources.has(layer) && distanceBetween(first(row), source) < 1)
      .sort((a, b) => distanceBetween(first(a), source) - distanceBetween(first(b), source));
    const row = nearest ?? { sources: new Map(), worth: 0 };
    if (!nearest) shared.push(row);
    row.sources.set(layer, source);
    row.worth += worth;
  }

  const costOf = (row: SharedRow) => rowCosts[first(row).kind];
  let spent = 0;
  const kept = shared
    .sort((a, b) => b.worth / costOf(b) - a.worth / costOf(a))
    // The blend costs nothing while a note sounds, and one voice has to serve every recording.
    .filter((row) => (spent += costOf(row)) <= 1.3 * voiceBudget)
    .slice(0, Math.floor(mostRows / models.length));
  const usualPlace = ({ sources }: SharedRow) => meanOf([...sources.values()].map(placeOf));
  kept.sort((a, b) => usualPlace(a) - usualPlace(b));

  return models.map(({ rootHz }, layer) => {
    const interval = (other: number) => Math.abs(Math.log(models[other]!.rootHz / rootHz));
    return kept.map(({ sources }) => {
      const [nearest] = [...sources.keys()].sort((a, b) => interval(a) - interval(b));
      return sources.get(layer) ?? sources.get(nearest!)!;
    });
  });
}
