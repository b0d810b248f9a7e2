// From an excerpt to its table: analyse first, fit the levels, then drop rows until it is cheap to play.

import { clamp, indexOfMax, round, toDb } from '../analysis/audio';
import { keyOfHz } from '../analysis/notes';
import { measureContour } from '../analysis/shape';
import { measureTuning } from '../analysis/tuning';
import type { Excerpt } from './excerpt';
import { LevelFit } from './fit';
import {
  type Model,
  type PitchCurve,
  type Row,
  type RowSource,
  modelRate,
  tracePitch,
} from './model';
import { followGlide, followHeldPitch, steadyPitch } from './pitch-curve';
import { flattenPitch, guessLevels, listBands, listSources, measureFocus } from './rows';
import { chooseTimes } from './times';
import { matchPhases, synthesizeTones } from './tones';

/** The columns of a table. */
const timeCount = 12;

/** What a row costs to play, in sines. */
export const rowCosts: Record<RowSource['kind'], number> = {
  partial: 1,
  noise: 1.6,
  harmonics: 2.5,
};
/** With this much in a voice, eight voices take about a quarter of a core. */
export const voiceBudget = 50;
/** A row that is worth less than this share of the error only lengthens the code. */
const leastWorth = 0.003;
/** The lowest level that a table holds. */
const lowestDb = -99;

/** A model, with how much each row lowers its error. */
export interface FittedModel extends Model {
  worths: number[];
}

/** The fall of the last stretch of a struck note, which the patch continues. */
function measureFade({ samples, isHeld }: Excerpt): number {
  if (isHeld) return 0;
  const { levels, stepMs } = measureContour(samples, modelRate);
  const from = Math.round((indexOfMax(levels) + levels.length) / 2) - 1;
  const fallenDb = toDb(levels[from]!) - toDb(levels.at(-1)!);
  return round(clamp((1000 * fallenDb) / ((levels.length - from) * stepMs), 4, 400));
}

function draftModel(
  excerpt: Excerpt,
  timesS: number[],
  curve: PitchCurve,
  given?: RowSource[],
): Model {
  const { samples, peak, isHarmonic, remarks, ...facts } = excerpt;
  const flat = flattenPitch(samples, tracePitch(curve, timesS, samples.length));
  const rows = guessLevels(given ?? listSources(excerpt, flat), excerpt, flat, timesS);
  const { noiseQ } = listBands(excerpt.isPitched);
  return { ...facts, ...curve, timesS, rows, noiseQ, fadeDbPerS: measureFade(excerpt) };
}

/** Drops the rows that give least for their cost, a few at a time, so that the others can take their place. */
function prune(fit: LevelFit): void {
  for (;;) {
    const { rows } = fit.model;
    const least = leastWorth * fit.measureError();
    const ranked = fit
      .measureWorth()
      .map((worth, index) => ({ index, worth, cost: rowCosts[rows[index]!.kind] }));
    ranked.sort((a, b) => a.worth / a.cost - b.worth / b.cost);
    let excess = ranked.reduce((sum, { cost }) => sum + cost, 0) - voiceBudget;
    const dropped = new Set<number>();
    for (const { index, worth, cost } of ranked) {
      // Rows that are not heard at all can go together.
      const isFull = dropped.size >= Math.floor(rows.length / 6) && worth !== 0;
      if (isFull || (excess <= 0 && worth > least)) break;
      dropped.add(index);
      excess -= cost;
    }
    if (dropped.size === 0) return;
    fit.keepRows((index) => !dropped.has(index));
    fit.descend(8, 1);
    if (excess <= 0 && dropped.size < 3) return;
  }
}

function finish(fit: LevelFit, samples: Float32Array): FittedModel {
  fit.allowForPhases(matchPhases(fit.model, samples));
  fit.descend(25, 1.2);
  fit.allowForPhases(fit.model);
  fit.descend(20, 0.6);
  const { model } = fit;
  const rows = model.rows.map((row): Row => {
    const levels = row.levels.map((db) => Math.max(lowestDb, round(db)));
    return { ...row, levels };
  });
  return { ...model, rows, worths: fit.measureWorth() };
}

/** Moves the root to the pitch of the partials that were kept. A body's modes mislead the first guess. */
function retune(model: FittedModel): FittedModel {
  const tones = synthesizeTones(model, Math.round(Math.min(1, model.lengthS) * modelRate));
  const cents = measureTuning(tones, modelRate, keyOfHz(model.rootHz))?.cents ?? 0;
  if (Math.abs(cents) > 50) return model;
  const factor = 2 ** (cents / 1200);
  const rows = model.rows.map((row) =>
    row.kind === 'partial' ? { ...row, ratio: row.ratio / factor } : row,
  );
  return { ...model, rootHz: model.rootHz * factor, rows };
}

const roundCurve = ({ bendCents, vibrato }: PitchCurve): PitchCurve => ({
  bendCents: bendCents.map((cents) => round(cents)),
  vibrato: vibrato && {
    depthsCents: vibrato.depthsCents.map((cents) => round(cents)),
    ratesHz: vibrato.ratesHz.map((hz) => round(hz, 1)),
    phase: round(vibrato.phase, 2),
  },
});

/** The pitch curves worth trying. Enough steady rows can imitate a glide, so a plain glide is taken as it is. */
function listStruckCurves(excerpt: Excerpt, timesS: number[]): PitchCurve[] {
  const { samples } = excerpt;
  const glide = followGlide(excerpt, timesS);
  if (!glide) return [steadyPitch(timesS)];
  const flat = flattenPitch(samples, tracePitch(glide, timesS, samples.length));
  return measureFocus(flat) > 1.3 * measureFocus(samples) ? [glide] : [steadyPitch(timesS), glide];
}

/** Fits a table to one note. `highHz` is the highest frequency that its file could hold. */
export function buildModel(given: Excerpt, highHz: number): FittedModel {
  let excerpt = given;
  const timesS = chooseTimes(excerpt.samples, excerpt.releaseAtS ?? excerpt.lengthS, timeCount);
  let curves = [steadyPitch(timesS)];
  if (excerpt.isHeld && excerpt.isHarmonic) {
    const { curve, offsetCents } = followHeldPitch(excerpt, timesS);
    excerpt = { ...excerpt, rootHz: excerpt.rootHz * 2 ** (offsetCents / 1200) };
    curves = [curve];
  } else if (!excerpt.isHeld) curves = listStruckCurves(excerpt, timesS);

  const fits = curves.map((curve) => {
    const fit = new LevelFit(
      draftModel(excerpt, timesS, roundCurve(curve)),
      excerpt.samples,
      highHz,
    );
    // A drum starts with a splash, which its tones make and noise would otherwise be fitted to.
    if (!excerpt.isPitched) fit.allowForSplash(matchPhases(fit.model, excerpt.samples));
    fit.descend(30, 2.5);
    return fit;
  });
  const fit = fits[indexOfMax(fits.map((it) => -it.measureError()))]!;
  prune(fit);
  const model = finish(fit, excerpt.samples);
  return model.isPitched && !model.isHeld ? retune(model) : model;
}

/** Fits the levels of other rows to the note that a model was built from. */
export function refitModel(
  model: Model,
  sources: RowSource[],
  excerpt: Excerpt,
  highHz: number,
): FittedModel {
  const { rootHz, timesS, bendCents, vibrato, noiseQ } = model;
  const draft = draftModel({ ...excerpt, rootHz }, timesS, { bendCents, vibrato }, sources);
  const fit = new LevelFit({ ...draft, noiseQ }, excerpt.samples, highHz);
  fit.descend(30, 2.5);
  return finish(fit, excerpt.samples);
}
