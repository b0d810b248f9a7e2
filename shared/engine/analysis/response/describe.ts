import type { EffectResponse, ResponsePoint } from '../../../contract/tools/measure';
import { sayList } from '../../../contract/wording';
import { indexOfMax, round, toDb } from '../audio';
import { sayHz, sayTime, sentence, signed } from '../words';

/** A response, with what only its summary and its plots need. */
export interface MeasuredResponse extends Omit<EffectResponse, 'summary'> {
  /** Close enough to draw. Its phase leaves out the latency. */
  curve: ResponsePoint[];
  /** The sample at which the impulse response peaks. */
  peakSample: number;
  /** Its tail is like noise, as a reverb's is. */
  diffuse: boolean;
  /** Of the 1 kHz sine, from the second harmonic up, against the first. */
  harmonics: number[];
  /** Whatever else there is to say, as sentences. */
  remarks: string[];
}

const db = (value: number) => `${signed(value, 1)} dB`;
const near = (hz: number) => sayHz(Number(hz.toPrecision(3)));

/** Where the curve first falls through a level, going one way from a point. */
function crossing(
  curve: ResponsePoint[],
  from: number,
  direction: 1 | -1,
  level: number,
): number | null {
  for (let i = from; curve[i + direction]; i += direction) {
    const [a, b] = [curve[i]!, curve[i + direction]!];
    if (b.gainDb > level) continue;
    return a.hz * (b.hz / a.hz) ** ((a.gainDb - level) / (a.gainDb - b.gainDb));
  }
  return null;
}

function sayEdge(curve: ResponsePoint[], top: number, direction: 1 | -1, passDb: number): string {
  const hz = crossing(curve, top, direction, passDb - 3.01)!;
  const far = crossing(curve, top, direction, passDb - 24);
  return `3 dB down at ${near(hz)}${far ? ` and 24 dB down at ${near(far)}` : ''}`;
}

/** Where the curve turns by over half a decibel, from the lowest frequency up. */
function findTurns(curve: ResponsePoint[]): (ResponsePoint & { isPeak: boolean })[] {
  const turns = [];
  let [furthest, way] = [curve[0]!, 0];
  for (const point of curve) {
    const change = point.gainDb - furthest.gainDb;
    if (way * change > 0) furthest = point;
    else if (Math.abs(change) > 0.5) {
      if (way !== 0) turns.push({ ...furthest, isPeak: way > 0 });
      [furthest, way] = [point, Math.sign(change)];
    }
  }
  return turns;
}

/** A notch this far under the highest gain is as good as complete. */
const nullDb = 60;

const at = ({ gainDb, hz }: ResponsePoint) => `${db(gainDb)} at ${near(hz)}`;

/** A reverb's curve is ragged, so it is told by a few of its points. */
const sayGains = (curve: ResponsePoint[]) =>
  `its gain is ${sayList(
    [125, 1000, 8000].flatMap((hz) => {
      const point = curve.find((it) => it.hz >= hz);
      return point ? at({ ...point, hz }) : [];
    }),
  )}`;

function sayCurve(curve: ResponsePoint[]): string {
  const gains = curve.map(({ gainDb }) => gainDb);
  const [top, bottom] = [indexOfMax(gains), indexOfMax(gains.map((gain) => -gain))];
  const [low, high] = [curve[0]!, curve.at(-1)!];
  const [most, least] = [curve[top]!, curve[bottom]!];
  if (most.gainDb - least.gainDb < 0.5)
    return `it is flat, at ${db((most.gainDb + least.gainDb) / 2)}`;

  // A notch is a fall of 6 dB that the curve climbs out of again.
  const notches: ResponsePoint[] = [];
  let [ridge, valley] = [low, low];
  for (const point of curve) {
    const deep =
      Math.min(ridge.gainDb, point.gainDb) > Math.max(valley.gainDb + 6, most.gainDb - 20);
    if (deep) notches.push(valley);
    if (deep || point.gainDb > ridge.gainDb) ridge = valley = point;
    else if (point.gainDb < valley.gainDb) valley = point;
  }
  if (notches.length > 2) {
    const first = sayList(notches.slice(0, 3).map(({ hz }) => near(hz)));
    return `it is a comb that peaks at ${db(curve[top]!.gainDb)}, with notches such as at ${first}`;
  }

  const isCut = (end: ResponsePoint, inner: ResponsePoint) =>
    end.gainDb < most.gainDb - 10 &&
    (end.gainDb < inner.gainDb - 0.8 || end.gainDb < most.gainDb - 40);
  const cutsLows = isCut(low, curve.find(({ hz }) => hz > 1.25 * low.hz) ?? high);
  const cutsHighs = isCut(high, curve.findLast(({ hz }) => hz < high.hz / 1.25) ?? low);
  if (notches.length === 0 && cutsLows && cutsHighs) {
    const [from, to] = ([-1, 1] as const).map((way) =>
      near(crossing(curve, top, way, most.gainDb - 3.01)!),
    );
    return `it is a band-pass: ${at(most)}, and 3 dB down at ${from!} and ${to!}`;
  }
  if (notches.length === 0 && (cutsLows || cutsHighs)) {
    const pass = cutsHighs ? low : high;
    const peak = most.gainDb > pass.gainDb + 0.5 ? `, a peak of ${at(most)}` : '';
    const edge = sayEdge(curve, top, cutsHighs ? 1 : -1, Math.max(pass.gainDb, most.gainDb - 200));
    return `it is a ${cutsHighs ? 'low' : 'high'}-pass: ${db(pass.gainDb)} in its passband${peak}, ${edge}`;
  }
  const turns = findTurns(curve).flatMap(({ isPeak, ...turn }) => {
    if (isPeak)
      return turn.gainDb > Math.max(low.gainDb, high.gainDb) + 0.5 ? `a peak of ${at(turn)}` : [];
    const isNotch = notches.some(({ hz }) => hz === turn.hz);
    if (isNotch && turn.gainDb < most.gainDb - nullDb) return `a null at ${near(turn.hz)}`;
    return isNotch || turn.gainDb < Math.min(low.gainDb, high.gainDb) - 0.5
      ? `a dip to ${at(turn)}`
      : [];
  });
  const half = (low.gainDb + high.gainDb) / 2;
  const falls = low.gainDb > high.gainDb;
  const middle = crossing(curve, falls ? 0 : curve.length - 1, falls ? 1 : -1, half);
  const shape =
    turns.length > 0
      ? `, with ${sayList(turns, 6)}`
      : middle && `, and halfway between at ${near(middle)}`;
  return `its gain is ${at(low)} and ${at(high)}${shape ?? ''}`;
}

function sayLatency({
  latencySamples: latency,
  peakSample: crest,
  sampleRate,
  rt60S,
}: MeasuredResponse): string {
  if (latency === null) return '';
  const samples = (count: number) =>
    `${count} sample${count === 1 ? '' : 's'} (${round((1000 * count) / sampleRate, 2)} ms)`;
  const late = rt60S === null && crest - latency > sampleRate / 1000;
  const peak = late ? `, though its impulse response peaks after ${samples(crest)}` : '';
  return `${latency === 0 ? 'it has no latency' : `its latency is ${samples(latency)}`}${peak}`;
}

function sayTail({ rt60S, rt60ByOctave: octaves }: MeasuredResponse): string {
  const phrases = (list: typeof octaves) =>
    sayList(list.map((it) => `${it.rt60S} s at ${sayHz(it.hz)}`));
  if (rt60S === null) return octaves.length > 0 ? `it rings for ${phrases(octaves)}` : '';
  const ends = octaves.filter(({ hz }) => hz === 125 || hz === 4000);
  return `its tail falls 60 dB in ${sayTime(1000 * rt60S)} in the middle frequencies${ends.length > 0 ? ` (${phrases(ends)})` : ''}`;
}

function sayDistortion({ thdPercent, harmonics, levelDb }: MeasuredResponse): string {
  if (thdPercent === null) return '';
  const sine = `a 1 kHz sine at ${levelDb} dB`;
  if (thdPercent < 0.01) return `${sine} is not distorted`;
  const strongest = harmonics
    .map((size, i) => ({ k: i + 2, db: toDb(size) }))
    .filter(({ db }) => db > -90)
    .sort((a, b) => b.db - a.db)
    .slice(0, 3)
    .map(({ k, db }) => `H${k} ${round(db)} dB`);
  return `${sine} gets ${Number(thdPercent.toPrecision(3))}% THD (${strongest.join(', ')})`;
}

function sayAliasing({ aliasing, worstAliasDb }: MeasuredResponse): string {
  const worst = aliasing?.find(({ aliasDb }) => aliasDb === worstAliasDb);
  if (!aliasing || !worst) return '';
  if (worst.aliasDb < -90)
    return `it hardly aliases: under -90 dB for sines up to ${near(aliasing.at(-1)!.hz)}`;
  const usual = aliasing.find(({ hz }) => hz > 900 && hz < worst.hz);
  const figures = [...(usual ? [usual] : []), worst].map(
    ({ hz, aliasDb }) => `${round(aliasDb)} dB for a sine of ${near(hz)}`,
  );
  return `its aliasing is ${figures.join(', and at worst ')}`;
}

function sayValidity({ nonlinear, timeVarying, levelDb }: MeasuredResponse): string {
  if (!nonlinear && !timeVarying) return 'it is linear and steady in time';
  const faults = [nonlinear && 'is nonlinear', timeVarying && 'varies in time'];
  const scope = nonlinear ? `, for an input at ${levelDb} dB` : '';
  return `it ${sayList(faults.filter((it) => it !== false))}, so the curve is only indicative${scope}`;
}

/** A response in a few sentences: its tail, curve, latency and distortion. */
export function describeResponse(measured: MeasuredResponse): string {
  const { curve, remarks } = measured;
  if (curve.length === 0) return remarks.join(' ');
  const parts = [
    sayTail,
    () => (measured.diffuse ? sayGains : sayCurve)(curve),
    sayLatency,
    sayDistortion,
    sayAliasing,
    sayValidity,
  ];
  const phrases = parts.map((say) => say(measured)).filter(Boolean);
  return [...phrases.map(sentence), ...remarks].join(' ');
}
