import { indexOfMax, meanOf } from '../audio';

/** The peak that comes out for the peak that goes in, in dBFS. */
export interface LevelPoint {
  inDb: number;
  outDb: number;
}

/** A bend in the curve of output level against input level. */
export interface Knee {
  /** Where the straight lines on its two sides meet. */
  thresholdDb: number;
  /** The width of the parabola that joins them. */
  kneeDb: number;
  /** Decibels out for each decibel in, on the side where the gain changes. */
  slope: number;
  /** The gain on the other side. */
  gainDb: number;
  /** The RMS distance of the points from that shape. */
  errorDb: number;
}

/** What a static curve does above and below the stretch in which its gain is highest and constant. */
export interface CurveShape {
  /** That gain. */
  gainDb: number;
  /** The bend above that stretch, and the one below it. */
  upper: Knee | null;
  lower: Knee | null;
  /** Where the gain jumps up, as a gate's does. */
  opensAtDb: number | null;
  /** The most that the gain falls at low levels, where it stops falling. */
  rangeDb: number | null;
}

/** A smaller change of gain across the whole curve is no dynamics. */
const leastChangeDb = 0.5;
/** No expander's gain rises this much for one decibel of input. */
const gateJumpDb = 12;
/** A gain this far under the highest is a closed gate, or rounding. */
const closedDb = 100;
const widestKneeDb = 36;

const gainOf = ({ inDb, outDb }: LevelPoint) => outDb - inDb;

/** 0 below a knee and `overDb` above it, with a parabola between. */
function hinge(overDb: number, kneeDb: number): number {
  if (2 * Math.abs(overDb) < kneeDb) return (overDb + kneeDb / 2) ** 2 / (2 * kneeDb);
  return Math.max(0, overDb);
}

/** The least-squares gain and slope for one threshold and width. `side` is 1 where it acts above. */
function fitAt(points: LevelPoint[], side: 1 | -1, thresholdDb: number, kneeDb: number): Knee {
  const xs = points.map(({ inDb }) => side * hinge(side * (inDb - thresholdDb), kneeDb));
  const gains = points.map(gainOf);
  const [meanX, meanGain] = [meanOf(xs), meanOf(gains)];
  const variance = meanOf(xs.map((x) => (x - meanX) ** 2));
  const change = meanOf(xs.map((x, i) => (x - meanX) * (gains[i]! - meanGain))) / (variance || 1);
  const gainDb = meanGain - change * meanX;
  const errorDb = Math.sqrt(meanOf(xs.map((x, i) => (gainDb + change * x - gains[i]!) ** 2)));
  return { thresholdDb, kneeDb, slope: 1 + change, gainDb, errorDb };
}

/** The knee that fits best: from a coarse grid, then from finer ones round the best so far. */
function fitKnee(points: LevelPoint[], side: 1 | -1): Knee {
  const [lowDb, highDb] = [points[0]!.inDb, points.at(-1)!.inDb];
  let best = fitAt(points, side, (lowDb + highDb) / 2, widestKneeDb / 2);
  for (let reach = Math.max(highDb - lowDb, widestKneeDb) / 2; reach > 0.05; reach /= 3) {
    const centre = best;
    for (let t = -8; t <= 8; t++) {
      for (let k = -8; k <= 8; k++) {
        const thresholdDb = centre.thresholdDb + (t * reach) / 8;
        const kneeDb = Math.min(widestKneeDb, Math.max(0, centre.kneeDb + (k * reach) / 4));
        // A knee that runs off the curve would leave its slope unmeasured.
        if (side > 0 ? thresholdDb + kneeDb / 2 > highDb : thresholdDb - kneeDb / 2 < lowDb)
          continue;
        const fit = fitAt(points, side, thresholdDb, kneeDb);
        if (fit.errorDb < best.errorDb) best = fit;
      }
    }
  }
  return best;
}

/** The last index, going one way from `from`, before the gain stops falling or is closed. */
function endOfFall(gains: number[], from: number, side: 1 | -1): number {
  const outer = side > 0 ? gains.slice(from) : gains.slice(0, from + 1).reverse();
  const least = Math.max(Math.min(...outer), gains[from]! - closedDb);
  const reached = outer.findIndex((gain) => gain < least + 0.02);
  return (
    from + side * (reached === outer.length - 1 && outer[reached] === least ? reached : reached - 1)
  );
}

/** Reads a curve whose points are 1 dB apart, from the lowest input up. */
export function readCurve(curve: LevelPoint[]): CurveShape {
  const gains = curve.map(gainOf);
  const top = indexOfMax(gains);
  const gainDb = gains[top]!;
  const flatFrom = gains.findIndex((gain) => gain > gainDb - 0.02);
  const flatTo = gains.findLastIndex((gain) => gain > gainDb - 0.02);
  const middle = (flatFrom + flatTo) >> 1;
  const falls = (part: number[]) => gainDb - Math.min(...part) >= leastChangeDb;
  const [below, above] = [gains.slice(0, middle + 1), gains.slice(middle)];

  const rises = below.slice(1).map((gain, i) => gain - Math.max(below[i]!, gainDb - closedDb));
  const jump = indexOfMax(rises);
  const depthDb = gainDb - Math.min(...below);
  const isGate =
    falls(below) &&
    rises[jump]! > Math.min(gateJumpDb, 0.8 * depthDb) &&
    below[Math.min(middle, jump + 3)]! > gainDb - 1;
  const hasFloor = falls(below) && depthDb < closedDb && below[2]! - below[0]! < 0.05;
  // An upward expander's gain is constant at the bottom, and highest only at the very top.
  if (hasFloor && !isGate && flatFrom === gains.length - 1) {
    const upper = fitKnee(curve, 1);
    return { gainDb: upper.gainDb, upper, lower: null, opensAtDb: null, rangeDb: null };
  }
  return {
    gainDb,
    upper: falls(above)
      ? fitKnee(curve.slice(flatFrom === 0 ? 0 : middle, endOfFall(gains, middle, 1) + 1), 1)
      : null,
    lower:
      falls(below) && !isGate
        ? fitKnee(
            curve.slice(endOfFall(gains, middle, -1), (falls(above) ? middle : flatTo) + 1),
            -1,
          )
        : null,
    opensAtDb: isGate ? (curve[jump]!.inDb + curve[jump + 1]!.inDb) / 2 : null,
    rangeDb: hasFloor ? depthDb : null,
  };
}
