import { fromDb, peakOf, rmsOf, round, silenceDb, toDb } from '../analysis/audio';
import { type CurveShape, type Knee, type LevelPoint, readCurve } from '../analysis/dynamics/curve';
import { type MeasuredDynamics, highestRatio } from '../analysis/dynamics/describe';
import { timeStep, traceGain } from '../analysis/dynamics/step';
import { truePeakDb } from '../analysis/loudness';
import { findArrival } from '../analysis/response/transfer';
import { sayTime } from '../analysis/words';
import type { RenderJob } from '../player/render';
import { EffectTester, NonFinite } from './effect-tester';

/** Which output to read, from 1, and the time by which to end, as `Date.now` gives it. */
export interface DynamicsOptions {
  channel: number;
  until: number;
}

const testHz = 1000;
const [lowestDb, highestDb] = [-80, 12];
const usualHoldS = 0.12;
const usualStepS = 1.5;
/** A knee that misses the curve by more is not reported. */
const largestErrorDb = 0.5;
/** What follows the level faster than this follows the wave itself. */
const quickestReleaseMs = 1.5;

const sineAt = ({ sampleRate }: EffectTester, frame: number) =>
  Math.sin((2 * Math.PI * testHz * frame) / sampleRate);

/** The gain if it is the same for the lowest level and the highest, sample by sample; else null. */
function findConstantGainDb(tester: EffectTester): number | null {
  const frames = Math.min(tester.framesIn(1), tester.affordable(0.05));
  const [low, high] = [2 ** -13, 4].map((size) =>
    tester
      .feedMono(new Float32Array(frames).map((_, i) => size * sineAt(tester, i)))
      .map((x) => x / size),
  ) as [Float32Array, Float32Array];
  const isSame = rmsOf(low.map((x, i) => x - high[i]!)) <= 0.01 * rmsOf(high);
  return isSame ? toDb(peakOf(high, frames >> 1)) : null;
}

/** A sine that rises in steps of 1 dB, after `leadS` at the lowest. Each step is read at its end. */
function measureCurve(
  tester: EffectTester,
  holdS: number,
  leadS: number,
  latency: number,
): LevelPoint[] {
  const count = highestDb - lowestDb + 1;
  const pace = Math.min(
    1,
    tester.affordable(0.35) / (tester.framesIn(leadS + count * holdS) + count * latency),
  );
  const [lead, hold] = [tester.framesIn(leadS), tester.framesIn(holdS) + latency].map((it) =>
    Math.ceil(it * pace),
  ) as [number, number];
  const stimulus = new Float32Array(lead + count * hold);
  for (let step = -1, i = 0; step < count; step++) {
    const size = fromDb(lowestDb + Math.max(0, step));
    for (; i < lead + (step + 1) * hold; i++) stimulus[i] = size * sineAt(tester, i);
  }
  const output = tester.feedMono(stimulus);
  // Ten cycles, in which some sample falls on a crest at any rate.
  const read = Math.min(tester.framesIn(10 / testHz), hold >> 1);
  return Array.from({ length: count }, (_, step) => {
    const end = lead + (step + 1) * hold;
    return { inDb: lowestDb + step, outDb: toDb(peakOf(output, end - read, end)) };
  });
}

/** Times the gain on a square wave that steps up and down again; for longer, if it proves slow. */
function measureSteps(
  tester: EffectTester,
  levelsDb: [number, number],
  latency: number,
  seconds = usualStepS,
) {
  const { sampleRate } = tester;
  const period = 2 * Math.round(sampleRate / testHz / 2);
  const length =
    period *
    Math.ceil((latency + Math.min(tester.framesIn(seconds), tester.affordable(0.1))) / period);
  const sizes = [0, 1, 0, 0].map((which) => fromDb(levelsDb[which]!));
  const input = new Float32Array(3 * length + latency).map(
    (_, i) => sizes[Math.floor(i / length)]! * (2 * (i % period) < period ? 1 : -1),
  );
  const { gains, blur } = traceGain(input, tester.feedMono(input).subarray(latency), period);
  // Half a period before the step, a gain that is read over a period has not yet seen it.
  const lookAhead = latency + period;
  const [attack = null, release = null] = [1, 2].map((part) =>
    timeStep(gains.subarray(part * length - lookAhead, (part + 1) * length - lookAhead), {
      lookAhead,
      blur,
      sampleRate,
    }),
  );
  const slowestS = Math.max(attack?.ms ?? 0, release?.ms ?? 0) / 1000;
  const hasSettled = 6 * slowestS <= length / sampleRate;
  const steps = { fromDb: levelsDb[0], toDb: levelsDb[1], attack, release, hasSettled };
  return { steps, neededS: 12 * slowestS };
}

/** The highest true peak for a sudden 1 kHz tone, and for one whose crests fall between the samples. */
function measureCeiling(tester: EffectTester, levelDb: number, latency: number): number {
  const [length, fade] = [tester.framesIn(0.2), tester.framesIn(0.002)];
  const waves = [
    (i: number) => sineAt(tester, i),
    (i: number) => Math.sin((Math.PI * (2 * i + 1)) / 4),
  ];
  const peaks = waves.map((wave) => {
    const burst = new Float32Array(length + latency + fade).map(
      (_, i) => fromDb(levelDb) * wave(i) * Math.max(0, Math.min(1, i / fade, (length - i) / fade)),
    );
    return truePeakDb(tester.feed(burst));
  });
  return Math.max(...peaks);
}

/** The bend that the figures describe: the upper one, or else a gate's or an expander's. */
function mainBend({
  upper,
  lower,
  opensAtDb,
}: CurveShape): Pick<Knee, 'thresholdDb' | 'kneeDb'> | null {
  return upper ?? (opensAtDb === null ? lower : { thresholdDb: opensAtDb, kneeDb: 0 });
}

function measure(tester: EffectTester): Partial<MeasuredDynamics> {
  const burst = new Float32Array(Math.min(tester.framesIn(0.5), tester.affordable(0.03))).map(
    (_, i) => sineAt(tester, i + tester.sampleRate / testHz / 4),
  );
  const answer = tester.feedMono(burst);
  const latency = peakOf(answer) > 0 ? findArrival(answer) : 0;
  const constantDb = findConstantGainDb(tester);
  if (constantDb !== null && constantDb < silenceDb) {
    return {
      remarks: [
        'Nothing of a 1 kHz sine reaches its output, at any level. Look for a gain or a mix at 0, or try another channel.',
      ],
    };
  }
  const thinned = (points: LevelPoint[]) =>
    points
      .filter(({ inDb }) => inDb % 2 === 0)
      .map(({ inDb, outDb }) => ({ inDb, outDb: round(outDb, 2) }));
  if (constantDb !== null) {
    const line = Array.from({ length: highestDb - lowestDb + 1 }, (_, i) => ({
      inDb: lowestDb + i,
      outDb: lowestDb + i + constantDb,
    }));
    return { curve: thinned(line), gainDb: round(constantDb, 1) };
  }

  let curve = measureCurve(tester, usualHoldS, 1, latency);
  const rough = mainBend(readCurve(curve));
  const reach = 10 + (rough?.kneeDb ?? 0) / 2;
  const levelsDb: [number, number] | null = rough && [
    rough.thresholdDb - reach,
    rough.thresholdDb + reach,
  ];
  let timed = levelsDb && measureSteps(tester, levelsDb, latency);
  for (let turn = 0; turn < 2 && levelsDb && timed && !timed.steps.hasSettled; turn++) {
    timed = measureSteps(tester, levelsDb, latency, timed.neededS);
  }
  const steps = timed?.steps ?? null;
  const [attackS, releaseS] = [steps?.attack, steps?.release].map((it) => (it?.ms ?? 0) / 1000) as [
    number,
    number,
  ];
  const isOpening = !readCurve(curve).upper;
  if (8 * attackS > usualHoldS || (isOpening && 5 * releaseS > 1)) {
    curve = measureCurve(
      tester,
      Math.max(usualHoldS, 8 * attackS),
      Math.max(1, 8 * releaseS),
      latency,
    );
  }

  const shape = readCurve(curve);
  const bend = mainBend(shape);
  const knee = shape.upper ?? shape.lower;
  const fits = bend && (knee?.errorDb ?? 0) <= largestErrorDb;
  const isLimited = !!shape.upper && curve.at(-1)!.outDb - curve.at(-7)!.outDb < 0.4;
  const isWaveshaper = !!bend && Math.max(attackS, releaseS) < quickestReleaseMs / 1000;
  const byCurve = !knee
    ? 'gate'
    : isLimited
      ? 'limiter'
      : knee.slope > 1
        ? 'expander'
        : 'compressor';
  const kind = !bend ? 'none' : isWaveshaper ? 'waveshaper' : fits ? byCurve : 'other';
  const ratio = knee && (knee.slope > 1 ? knee.slope : 1 / Math.max(knee.slope, 1 / highestRatio));
  const inMs = (step: { ms: number } | null = null) =>
    step && !isWaveshaper ? Number(step.ms.toPrecision(3)) : null;
  return {
    kind,
    curve: thinned(curve),
    ...(fits && {
      thresholdDb: round(bend.thresholdDb, 1),
      ratio: ratio && round(Math.min(highestRatio, ratio), ratio < 10 ? 2 : 0),
      kneeDb: knee && round(knee.kneeDb, 1),
    }),
    gainDb: round(fits && knee ? knee.gainDb : shape.gainDb, 1),
    attackMs: inMs(steps?.attack),
    releaseMs: inMs(steps?.release),
    ceilingDbTp: isLimited
      ? round(measureCeiling(tester, bend!.thresholdDb + 12, latency), 1)
      : null,
    shape,
    steps,
    remarks: [
      steps?.hasSettled === false &&
        'The gain had not settled in the time that there was, so the true times are longer.',
      latency >= tester.framesIn(0.0005) &&
        `It delays the sound by ${latency} samples (${sayTime((1000 * latency) / tester.sampleRate)}).`,
    ].filter((remark) => remark !== false),
  };
}

/** Measures how an effect's gain follows the level of its input. */
export function measureDynamics(job: RenderJob, options: DynamicsOptions): MeasuredDynamics {
  const blank: MeasuredDynamics = {
    kind: 'none',
    curve: [],
    thresholdDb: null,
    ratio: null,
    kneeDb: null,
    attackMs: null,
    releaseMs: null,
    ceilingDbTp: null,
    gainDb: null,
    shape: null,
    steps: null,
    remarks: [],
  };
  try {
    return { ...blank, ...measure(new EffectTester(job, { ...options, levelDb: 0 })) };
  } catch (thrown) {
    if (!(thrown instanceof NonFinite)) throw thrown;
    const remark =
      'It gives NaN or infinity, so it cannot be measured: look for the log of silence, or an input that needs a constant. Call listen to find out when.';
    return { ...blank, remarks: [remark] };
  }
}
