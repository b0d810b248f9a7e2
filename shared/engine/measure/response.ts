import type { ResponsePoint } from '../../contract/tools/measure';
import { cancelsWarning, meanOf, measureLevels, mixToMono, peakOf, round } from '../analysis/audio';
import { exactCurve, findMissedFrequencies, smoothedCurve } from '../analysis/response/curve';
import { reverbTimes } from '../analysis/response/decay';
import type { MeasuredResponse } from '../analysis/response/describe';
import {
  findArrival,
  findPeakSample,
  fourierAt,
  responsePoint,
  thirdOctaves,
  wrapDegrees,
} from '../analysis/response/transfer';
import { sayTime } from '../analysis/words';
import type { RenderJob } from '../player/render';
import { EffectTester, NonFinite } from './effect-tester';
import {
  impulseResponse,
  measureAliasing,
  measureHarmonics,
  sinePoints,
  testLinearity,
} from './stimuli';

export interface ResponseOptions {
  levelDb: number;
  frequenciesHz: number[] | undefined;
  /** From 1; by default, the mean of the outputs. */
  channel: number | undefined;
  /** The length of the impulse response; by default, as long as it needs. */
  frames: number | undefined;
  /** The time, as `Date.now` gives it, within which a heavy patch is measured more briefly. */
  until: number;
}

/** The octaves whose mean is the reverb time. */
export const midOctavesHz = [500, 1000];

/** Measures the gain, phase, latency, reverb time and distortion of an effect. */
export function measureEffect(job: RenderJob, options: ResponseOptions): MeasuredResponse {
  const blank: MeasuredResponse = {
    points: [],
    latencySamples: null,
    rt60S: null,
    rt60ByOctave: [],
    thdPercent: null,
    aliasing: null,
    worstAliasDb: null,
    nonlinear: false,
    timeVarying: false,
    levelDb: options.levelDb,
    sampleRate: job.plan.sampleRate,
    curve: [],
    peakSample: 0,
    diffuse: false,
    harmonics: [],
    remarks: [],
  };
  try {
    return { ...blank, ...measure(new EffectTester(job, options), options) };
  } catch (thrown) {
    if (!(thrown instanceof NonFinite)) throw thrown;
    const remark =
      'It gives NaN or infinity, so it has no response: it is unstable, divides by 0, or has an input that needs a constant. Call listen to find out which.';
    return { ...blank, remarks: [remark] };
  }
}

function measure(
  tester: EffectTester,
  { frequenciesHz, frames }: ResponseOptions,
): Partial<MeasuredResponse> {
  const { sampleRate } = tester;
  const { audio, channels, ended, grows } = impulseResponse(tester, frames);
  const { samples: whole, cancels } = mixToMono(audio);
  if (grows && frames === undefined) {
    const remark =
      'It is unstable, so it has no response: an impulse grows without end. Keep the gain around every ~ loop under 1.';
    return { remarks: [remark] };
  }
  const peak = peakOf(whole);
  const latency = peak > 0 ? findArrival(whole) : 0;
  const response = whole.subarray(0, whole.findLastIndex((x) => Math.abs(x) > 1e-9 * peak) + 1);
  const { passes, ...found } = testLinearity(tester, latency);
  if (!passes && peak === 0) {
    const remark =
      'Nothing of its input reaches its output. Look for a gain or a mix at 0, a gate above levelDb, or voices that need notes.';
    return { remarks: [remark] };
  }

  const tails = channels
    .slice(0, 2)
    .map((it) => it.subarray(latency, response.length + tester.framesIn(0.2)));
  const rt60ByOctave = ended && peak > 0 ? reverbTimes(tails, sampleRate) : [];
  const mids = rt60ByOctave.filter(({ hz }) => midOctavesHz.includes(hz)).map((it) => it.rt60S);
  const rt60S = mids.length > 0 ? round(meanOf(mids), 2) : null;
  const wait = latency + tester.framesIn(Math.min(2, 0.3 + (rt60S ?? 0)));
  const harmonics = measureHarmonics(tester, wait);
  const thdPercent = harmonics && round(100 * Math.hypot(...harmonics), 3);
  const nonlinear = found.nonlinear || (!found.timeVarying && (thdPercent ?? 0) > 0.1);

  const aliasing = nonlinear ? measureAliasing(tester, wait) : [];

  const thirds = thirdOctaves(sampleRate);
  const isDense = rt60S !== null && echoDensity(response.subarray(latency), sampleRate) > 0.2;
  let points: ResponsePoint[];
  let curve: ResponsePoint[];
  if (!ended || ((nonlinear || found.timeVarying) && !isDense)) {
    // An impulse would show one instant of such a patch, at a level that nothing else has.
    // It does show where a filter has a notch or a peak that third octaves would miss.
    const narrow =
      ended && peak > 0 && !found.timeVarying
        ? findMissedFrequencies(exactCurve(response.subarray(latency), sampleRate), thirds)
        : [];
    const wanted = [...new Set([...thirds, ...narrow, ...(frequenciesHz ?? [])])].sort(
      (a, b) => a - b,
    );
    const all = sinePoints(tester, wanted, {
      wait,
      latency,
      exact: narrow,
      varies: found.timeVarying || !harmonics,
    });
    points = (frequenciesHz ?? thirds).map((hz) => all[wanted.indexOf(hz)]!);
    curve = all
      .filter(({ hz }) => hz >= thirds[0]! && hz <= thirds.at(-1)!)
      .map((it) => ({
        ...it,
        phaseDeg: wrapDegrees(it.phaseDeg + (360 * it.hz * latency) / sampleRate),
      }));
  } else {
    points =
      isDense && !frequenciesHz
        ? smoothedCurve(response, sampleRate, 1 / 3, thirds)
        : (frequenciesHz ?? thirds).map((hz) => {
            const { size, radians } = fourierAt(response, hz / sampleRate);
            return responsePoint(hz, size, radians);
          });
    const arrived = response.subarray(latency);
    curve = isDense ? smoothedCurve(arrived, sampleRate, 1) : exactCurve(arrived, sampleRate);
  }

  const { rmsDbFS: ownDb } = measureLevels(tester.idle(Math.min(whole.length, sampleRate)));
  const remarks = [
    !harmonics &&
      (nonlinear || found.timeVarying) &&
      'Little of a 1 kHz sine comes out at 1 kHz, so it has no THD.',
    !ended &&
      `Its tail had not died away after ${sayTime((1000 * whole.length) / sampleRate)}, so it has no RT60.`,
    ended && rt60ByOctave.length === 0 && 'It has no reverb tail.',
    isDense &&
      (frequenciesHz
        ? 'Those gains are averages over a third octave; the points are exact, and in a reverb swing widely from one frequency to the next.'
        : 'The gains are averages over each third octave.'),
    cancels
      ? cancelsWarning
      : channels.length > 1 && 'Its outputs differ, and this is their mean; channel picks one.',
    ownDb > -90 && `With no input it gives ${round(ownDb)} dBFS by itself, which is subtracted.`,
  ].filter((remark) => remark !== false);
  return {
    points,
    latencySamples: peak > 0 ? latency : null,
    rt60S,
    rt60ByOctave,
    thdPercent,
    ...(aliasing.length > 0 && {
      aliasing,
      worstAliasDb: Math.max(...aliasing.map((it) => it.aliasDb)),
    }),
    nonlinear,
    timeVarying: found.timeVarying,
    curve,
    peakSample: findPeakSample(response),
    diffuse: isDense,
    harmonics: harmonics ?? [],
    remarks,
  };
}

/** Near 1 for a tail like noise; near 0 for separate echoes, and for a resonance, which is narrow. */
function echoDensity(response: Float32Array, sampleRate: number): number {
  const tail = response.subarray(Math.round(0.1 * sampleRate), Math.round(0.5 * sampleRate));
  const rms = Math.sqrt(meanOf(tail.map((x) => x * x)));
  if (rms === 0) return 0;
  const gains = smoothedCurve(tail, sampleRate, 1 / 3, [400, 500, 630, 800, 1000, 1250]).map(
    (it) => it.gainDb,
  );
  return Math.max(...gains) - Math.min(...gains) > 15 ? 0 : meanOf(tail.map(Math.abs)) / rms;
}
