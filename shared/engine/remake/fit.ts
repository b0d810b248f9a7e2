import { peakOf } from '../analysis/audio';
import { type Model, type Row, fallDbAt, locate, tracePitch } from './model';
import {
  type Footprint,
  type Grid,
  countBins,
  createGrid,
  findFootprints,
  measureCells,
} from './spectra';
import { synthesizeTones } from './tones';

/** What lies further below the loudest cell of its resolution counts as nothing. */
const range = 1e-6;
/** Errors smaller than this, in nepers of power, count by their square. */
const smallError = 0.15;
/** The most that a cell counts for more than a faint one. Loud cells are what is heard first. */
const loudWeight = 6;
/** Where the waves of the tones add up to more than this times their powers, the rest is an attack's splash. */
const mostReinforcement = 3;
/** What a bend of one decibel in a row costs. It keeps envelopes plain where little depends on them. */
const bendCost = 6e-5;
/** The error that noise of one bin's width is expected to leave, however right its level. */
const noiseCost = 0.4;
/** A louder burst could imitate an attack's splash, but would be another click at each hit. */
const loudestNoiseDb = 0;
const nepersPerDb = Math.LN10 / 10;

/** A row under fit. */
interface Unknown {
  row: Row;
  footprints: Footprint[];
  /** Its power at each instant, and under each frame's window. */
  envelope: Float64Array;
  framed: Float64Array;
}

/**
 * Fits the levels of a model's rows to a recording, by the difference in decibels of their mel
 * spectra. The rows' powers are taken to add, which makes a step of the descent cost a few
 * milliseconds, where a render would cost a hundred.
 */
export class LevelFit {
  readonly #model: Model;
  readonly #grid: Grid;
  readonly #length: number;
  #unknowns: Unknown[];
  /** By instant: its place among the model's times, and what the release takes. */
  readonly #places: { column: number; share: number; fallDb: number }[];
  // By cell.
  readonly #floor: Float64Array;
  readonly #wanted: Float64Array;
  readonly #weights: Float64Array;
  readonly #noiseCosts: Float64Array;
  readonly #tones: Float64Array;
  readonly #noise: Float64Array;
  readonly #toneGain: Float64Array;
  readonly #splash: Float64Array;

  constructor(model: Model, samples: Float32Array, highHz: number) {
    this.#model = model;
    this.#length = samples.length;
    const grid = (this.#grid = createGrid(samples.length, highHz));
    const { frames, cells, instantsS } = grid;
    const pitch = tracePitch(model, model.timesS, samples.length);
    this.#unknowns = model.rows.map((row) => ({
      row: { ...row, levels: [...row.levels] },
      footprints: findFootprints(grid, model, pitch, row),
      envelope: new Float64Array(instantsS.length),
      framed: new Float64Array(frames.length),
    }));
    this.#places = instantsS.map((atS) => {
      const [column, share] = locate(model.timesS, atS);
      return { column, share, fallDb: fallDbAt(model, atS) };
    });
    const perCell = () => new Float64Array(cells);
    [this.#floor, this.#weights, this.#tones] = [perCell(), perCell(), perCell()];
    [this.#noise, this.#splash, this.#toneGain] = [perCell(), perCell(), perCell().fill(1)];

    this.#noiseCosts = perCell();
    for (const { mel, cell } of frames) {
      this.#noiseCosts.set(
        countBins(mel).map((bins) => noiseCost / Math.sqrt(Math.max(1, bins))),
        cell,
      );
    }

    const powers = measureCells(grid, samples);
    const starts = frames.filter(({ centre }) => centre === 0).map(({ cell }) => cell);
    starts.forEach((from, i) => {
      const to = starts[i + 1] ?? cells;
      const top = peakOf(powers, from, to);
      this.#floor.fill(range * top, from, to);
      // Each resolution counts alike, however many of its cells hold anything.
      const heard = powers.subarray(from, to).filter((power) => power > range * top).length;
      for (let cell = from; cell < to; cell++) {
        this.#weights[cell] = (1 + loudWeight * Math.sqrt(powers[cell]! / top)) / heard;
      }
    });
    this.#wanted = powers.map((power, cell) => Math.log(power + this.#floor[cell]!));
  }

  /** The model with the levels found so far. */
  get model(): Model {
    return { ...this.#model, rows: this.#unknowns.map(({ row }) => row) };
  }

  /** The weighted sum of the errors. */
  measureError(): number {
    this.#predict();
    return this.#wanted.reduce((sum, _, cell) => sum + this.#errorAt(cell, this.#powerAt(cell)), 0);
  }

  /** Takes this many steps of Adam, which shrink from `stepDb` to nothing. */
  descend(steps: number, stepDb: number): void {
    const columns = this.#model.timesS.length;
    const moments = this.#unknowns.map(() => ({
      mean: new Float64Array(columns),
      square: new Float64Array(columns),
    }));
    const [onNoise, onTones] = [
      new Float64Array(this.#grid.cells),
      new Float64Array(this.#grid.cells),
    ];
    for (let step = 1; step <= steps; step++) {
      this.#predict();
      for (let cell = 0; cell < onNoise.length; cell++) {
        const power = this.#powerAt(cell);
        const error = Math.log(power) - this.#wanted[cell]!;
        const scale = this.#weights[cell]! / power;
        const onPower =
          error / Math.sqrt(error * error + smallError ** 2) -
          (this.#noiseCosts[cell]! * this.#noise[cell]!) / power;
        onNoise[cell] = scale * (onPower + this.#noiseCosts[cell]!);
        onTones[cell] = scale * onPower * this.#toneGain[cell]!;
      }
      const size = stepDb * (1 - (step - 1) / steps);
      this.#unknowns.forEach((unknown, i) => {
        const { mean, square } = moments[i]!;
        this.#findSlopes(unknown, unknown.row.kind === 'noise' ? onNoise : onTones).forEach(
          (slope, column) => {
            mean[column] = 0.7 * mean[column]! + 0.3 * slope;
            square[column] = 0.95 * square[column]! + 0.05 * slope * slope;
            // The small constant leaves a level alone that nothing depends on.
            const spread = Math.sqrt(square[column] / (1 - 0.95 ** step)) + 3e-6;
            const { levels, kind } = unknown.row;
            const level = levels[column]! - (size * mean[column]) / (1 - 0.7 ** step) / spread;
            levels[column] = Math.min(level, kind === 'noise' ? loudestNoiseDb : Infinity);
          },
        );
      });
    }
  }

  /** Plays the tones as waves, and from now on allows for how they differ from the sum of their powers. */
  allowForPhases(model: Model): void {
    model.rows.forEach((row, i) => (this.#unknowns[i]!.row = row));
    const played = measureCells(this.#grid, synthesizeTones(model, this.#length));
    this.#predict();
    played.forEach((power, cell) => {
      const tones = this.#tones[cell]!;
      const gain = Math.min(mostReinforcement, power / (tones + Number.MIN_VALUE));
      this.#toneGain[cell] = gain;
      this.#splash[cell] = Math.max(0, power - gain * tones);
    });
  }

  /** The same, but for the splash alone, since the beats of rows that are yet to be dropped mean nothing. */
  allowForSplash(model: Model): void {
    this.allowForPhases(model);
    this.#toneGain.fill(1);
  }

  /** For each row, how much the error would grow without it. */
  measureWorth(): number[] {
    this.#predict();
    const errors = this.#wanted.map((_, cell) => this.#errorAt(cell, this.#powerAt(cell)));
    return this.#unknowns.map(({ row, footprints, framed }) => {
      let worth = 0;
      this.#grid.frames.forEach((frame, i) => {
        const { band, powers } = footprints[i]!;
        for (let j = 0, cell = frame.cell + band; j < powers.length; j++, cell++) {
          const own = framed[i]! * powers[j]! * (row.kind === 'noise' ? 1 : this.#toneGain[cell]!);
          const power = this.#powerAt(cell);
          if (own < 0.01 * power) continue;
          worth +=
            this.#errorAt(
              cell,
              Math.max(this.#floor[cell]!, power - own),
              this.#noise[cell]! - (row.kind === 'noise' ? own : 0),
            ) - errors[cell]!;
        }
      });
      return worth;
    });
  }

  /** Keeps the rows for which the test holds. */
  keepRows(test: (index: number) => boolean): void {
    this.#unknowns = this.#unknowns.filter((_, index) => test(index));
  }

  #powerAt(cell: number): number {
    return (
      this.#floor[cell]! +
      this.#noise[cell]! +
      this.#splash[cell]! +
      this.#toneGain[cell]! * this.#tones[cell]!
    );
  }

  #errorAt(cell: number, power: number, noise = this.#noise[cell]!): number {
    const error = Math.log(power) - this.#wanted[cell]!;
    return (
      this.#weights[cell]! *
      (Math.sqrt(error * error + smallError ** 2) + (this.#noiseCosts[cell]! * noise) / power)
    );
  }

  #predict(): void {
    const { frames } = this.#grid;
    this.#tones.fill(0);
    this.#noise.fill(0);
    for (const { row, footprints, envelope, framed } of this.#unknowns) {
      const sums = row.kind === 'noise' ? this.#noise : this.#tones;
      const { levels } = row;
      for (let i = 0; i < envelope.length; i++) {
        const { column, share, fallDb } = this.#places[i]!;
        const db = levels[column]! + share * (levels[column + 1]! - levels[column]!) - fallDb;
        envelope[i] = Math.exp(nepersPerDb * db);
      }
      for (let i = 0; i < frames.length; i++) {
        const { instant, weights, cell } = frames[i]!;
        let power = 0;
        for (let j = 0; j < weights.length; j++) power += weights[j]! * envelope[instant + j]!;
        framed[i] = power;
        const { band, powers } = footprints[i]!;
        for (let j = 0; j < powers.length; j++) sums[cell + band + j]! += power * powers[j]!;
      }
    }
  }

  /** How the error changes with each level of a row, given how it changes with each cell's power. */
  #findSlopes({ row, footprints, envelope }: Unknown, onCells: Float64Array): Float64Array {
    const { frames } = this.#grid;
    const onInstants = new Float64Array(envelope.length);
    for (let i = 0; i < frames.length; i++) {
      const { instant, weights, cell } = frames[i]!;
      const { band, powers } = footprints[i]!;
      let onFrame = 0;
      for (let j = 0; j < powers.length; j++) onFrame += onCells[cell + band + j]! * powers[j]!;
      for (let j = 0; j < weights.length; j++) onInstants[instant + j]! += onFrame * weights[j]!;
    }
    const slopes = new Float64Array(this.#model.timesS.length);
    for (let i = 0; i < envelope.length; i++) {
      const { column, share } = this.#places[i]!;
      const slope = onInstants[i]! * envelope[i]! * nepersPerDb;
      slopes[column]! += slope * (1 - share);
      slopes[column + 1]! += slope * share;
    }
    const { levels } = row;
    for (let i = 1; i < levels.length - 1; i++) {
      const bend = levels[i - 1]! - 2 * levels[i]! + levels[i + 1]!;
      const slope = (bendCost * bend) / Math.hypot(bend, 3);
      slopes[i - 1]! += slope;
      slopes[i]! -= 2 * slope;
      slopes[i + 1]! += slope;
    }
    return slopes;
  }
}
