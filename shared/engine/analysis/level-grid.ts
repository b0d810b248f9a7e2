import { median } from './audio';

/** The share of a mismatch that compares levels moment by moment. The rest compares them by rank. */
const timingShare = 0.15;

/** A difference, less the part that chance could explain. */
const beyond = (difference: number, chance: number) =>
  Math.sqrt(difference * difference + chance * chance) - chance;

/** How far a band's audible levels usually lie from the line between their neighbours. */
function measureRoughness(levels: Float64Array): number {
  const bends = [];
  for (let i = 2; i < levels.length - 1; i++) {
    if (levels[i]! > 1) bends.push(Math.abs(2 * levels[i]! - levels[i - 1]! - levels[i + 1]!));
  }
  return bends.length > 0 ? median(bends) : 0;
}

/** The target's levels, and how far another take of it would differ from each. */
interface Wanted {
  levels: Float64Array;
  chance: Float64Array;
}

/**
 * A sound's levels by band and frame, beside the target's. Within stretches that grow from the onset,
 * levels are compared mostly by rank. That is the same whenever a beat peaks and whichever noise is
 * drawn, while a decay is in order already.
 */
export class LevelGrid {
  /** What the caller fills: each band's frames in turn. */
  readonly powers: Float64Array;
  /** The power that counts as nothing, in a sound whose mean square is 1. */
  floor = 0;
  /** The parts of `powers` that are ranked. Each is three times as long as the last. */
  readonly #stretches: Float64Array[] = [];
  readonly #timed: Wanted;
  readonly #ranked: Wanted;

  constructor(
    bands: number,
    readonly frames: number,
  ) {
    const cells = () => new Float64Array(bands * frames);
    this.powers = cells();
    this.#timed = { levels: cells(), chance: cells() };
    this.#ranked = { levels: cells(), chance: cells() };
    for (let start = 0; start < this.powers.length; start += frames) {
      for (let to = frames; to > 2; to = Math.ceil(to / 3)) {
        this.#stretches.push(this.powers.subarray(start + Math.ceil(to / 3), start + to));
      }
    }
  }

  write(frame: number, bands: Float64Array): void {
    for (let band = 0; band < bands.length; band++) {
      this.powers[band * this.frames + frame] = bands[band]!;
    }
  }

  /** Makes the present powers the target's, whose mean square is `power`. */
  keep(power: number, floor: number): void {
    this.floor = floor;
    const levels = this.#toLevels(power);
    this.#timed.levels.set(levels);
    for (let start = 0; start < levels.length; start += this.frames) {
      const end = start + this.frames;
      this.#timed.chance.fill(measureRoughness(levels.subarray(start, end)), start, end);
    }
    this.#ranked.levels.set(this.#rank());
    this.#ranked.chance.set(this.#timed.chance);
    for (const { byteOffset, length } of this.#stretches) {
      const start = byteOffset / Float64Array.BYTES_PER_ELEMENT;
      this.#ranked.chance.fill(
        this.#timed.chance[start]! / Math.sqrt(length),
        start,
        start + length,
      );
    }
  }

  /** The mean height between the present levels and the target's, and that of the higher. */
  compare(power: number): { between: number; higher: number } {
    const levels = this.#toLevels(power);
    const sumGaps = ({ levels: wanted, chance }: Wanted) => {
      let sum = 0;
      for (let i = 0; i < levels.length; i++) sum += beyond(levels[i]! - wanted[i]!, chance[i]!);
      return sum;
    };
    const timed = sumGaps(this.#timed);
    this.#rank();
    const between = timingShare * timed + (1 - timingShare) * sumGaps(this.#ranked);
    let both = 0;
    for (let i = 0; i < levels.length; i++) both += levels[i]! + this.#ranked.levels[i]!;
    return { between: between / levels.length, higher: (both + between) / 2 / levels.length };
  }

  /** The mean height by which the ranked levels exceed the target's by more than `slack`. */
  measureExcess(power: number, slack: number): number {
    this.#toLevels(power);
    const { levels: wanted, chance } = this.#ranked;
    const excess = (level: number, i: number) =>
      beyond(Math.max(0, level - wanted[i]! - slack), chance[i]!);
    return this.#rank().reduce((sum, level, i) => sum + excess(level, i), 0) / wanted.length;
  }

  #toLevels(power: number): Float64Array {
    const { powers } = this;
    const scale = 1 / (this.floor * power + 1e-300);
    for (let i = 0; i < powers.length; i++) powers[i] = Math.log(1 + scale * powers[i]!);
    return powers;
  }

  #rank(): Float64Array {
    for (const stretch of this.#stretches) stretch.sort();
    return this.powers;
  }
}
