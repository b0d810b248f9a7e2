import type { ResponsePoint } from '../../contract/tools/measure';
import { distinctChannels, meanOf, peakOf, rmsOf } from '../analysis/audio';
import { fourierAt, responsePoint, windowed } from '../analysis/response/transfer';
import { createSignal } from '../player/signals';
import type { EffectTester } from './effect-tester';

/** Long enough to catch the second repeat of a slow echo. */
const firstTailS = 4;
/** Rounding in single precision stays well under a departure of 50 dB. */
const leastDeparture = 0.003;
/** No round figure, or it could be a whole number of an LFO's cycles. */
const shiftS = 0.3719;
const thdHz = 1000;
const mostHarmonics = 20;

/** The impulse response, for as long as it takes to die away, or for `frames` if they are given. */
export function impulseResponse(tester: EffectTester, frames?: number) {
  let length = Math.min(frames ?? tester.framesIn(firstTailS), tester.affordable(0.15));
  for (;;) {
    const impulse = new Float32Array(length).fill(tester.level, 0, 1);
    const audio = tester.feed(impulse);
    for (const it of audio.channels) for (let i = 0; i < it.length; i++) it[i]! /= tester.level;
    const channels = distinctChannels(audio);
    const energy = (from: number, to: number) =>
      meanOf(
        channels.map((it) => rmsOf(it, Math.round(from * length), Math.round(to * length)) ** 2),
      ) *
      (to - from);
    const [whole, tail] = [energy(0, 1), energy(0.02, 1)];
    const hasFallen = (share: number, from: number) =>
      energy(from, 1) <= Math.max(share * tail, 1e-11 * whole);
    const grows = energy(0.5, 1) > 1.5 * energy(0, 0.5) && energy(0.9, 1) > 1.05 * energy(0.8, 0.9);
    const longer = Math.min(3 * length, tester.affordable(0.2));
    const isFinal = frames !== undefined || longer < 1.3 * length;
    const waits = whole === 0 && length <= tester.framesIn(firstTailS);
    if (isFinal || (!waits && hasFallen(1e-5, 0.6))) {
      return { audio, channels, ended: hasFallen(1e-4, 0.8), grows };
    }
    length = longer;
  }
}

/** Whether the output fails to follow the input when that is scaled, and when it comes later. */
export function testLinearity(tester: EffectTester, latency: number) {
  const frames = Math.min(tester.framesIn(0.5), tester.affordable(0.04));
  const shift = Math.min(tester.framesIn(shiftS), frames);
  const noise = new Float32Array(frames);
  createSignal({ type: 'noise', levelDb: 0 }, tester.sampleRate)(noise);
  // Noise reaches every band; the sine after it holds a detector at the full level.
  const burst = noise.map((x, i) =>
    i < frames / 2 ? x : Math.sin((2 * Math.PI * thdHz * i) / tester.sampleRate),
  );
  const answer = (gain: number, late: number) => {
    const stimulus = new Float32Array(late + frames + latency);
    burst.forEach((x, i) => (stimulus[late + i] = x * tester.level * gain));
    return tester.feed(stimulus).channels.map((it) => it.subarray(late).map((x) => x / gain));
  };
  const plain = answer(1, 0);
  const sizeOf = (channels: Float32Array[]) => peakOf(channels.map((it) => rmsOf(it)));
  const departs = (other: Float32Array[]) =>
    sizeOf(other.map((it, channel) => it.map((x, i) => x - plain[channel]![i]!))) >
    leastDeparture * sizeOf(plain);
  return {
    passes: sizeOf(plain) > 1e-9 * tester.level,
    // A power of two scales without rounding, and the sign finds a rectifier.
    nonlinear: departs(answer(-1 / 8, 0)),
    timeVarying: departs(answer(1, shift)),
  };
}

/** Plays sines in turn. Each settles for `wait` frames, and what follows is returned. */
function steadySines(
  tester: EffectTester,
  frequencies: number[],
  wait: number,
  seconds: number,
  share: number,
) {
  const wanted = frequencies.map((hz) => tester.framesIn(Math.max(seconds, Math.min(2, 10 / hz))));
  const total = wanted.reduce((sum, frames) => sum + frames + wait, 0);
  const pace = Math.min(1, tester.affordable(share) / total);
  const stimulus = new Float32Array(Math.ceil(total * pace) + 16 * frequencies.length);
  let to = 0;
  const spans = frequencies.map((hz, index) => {
    const [start, from] = [to, to + Math.floor(wait * pace)];
    to = from + Math.max(16, Math.floor(wanted[index]! * pace));
    const turn = (2 * Math.PI * hz) / tester.sampleRate;
    for (let i = start; i < to; i++) stimulus[i] = tester.level * Math.sin(turn * (i - start));
    return { hz, from, to };
  });
  const output = tester.feedMono(stimulus);
  return spans.map(({ hz, from, to }) => ({
    hz,
    fed: stimulus.subarray(from, to),
    got: output.subarray(from, to),
  }));
}

/** The gain of each sine itself or, where the patch smears or moves it, of its whole power. */
export function sinePoints(
  tester: EffectTester,
  frequencies: number[],
  wait: number,
  varies: boolean,
): ResponsePoint[] {
  return steadySines(tester, frequencies, wait, varies ? 1 : 0.1, 0.35).map(({ hz, fed, got }) => {
    const [input, output] = [fed, got].map((it) => fourierAt(windowed(it), hz / tester.sampleRate));
    const gain = varies ? rmsOf(got) / rmsOf(fed) : output!.size / input!.size;
    return responsePoint(hz, gain, output!.radians - input!.radians);
  });
}

/** The harmonics of a 1 kHz sine from the second up, against the first; null if that does not pass. */
export function measureHarmonics(tester: EffectTester, wait: number): number[] | null {
  const { got } = steadySines(tester, [thdHz], wait, 0.25, 0.15)[0]!;
  const samples = windowed(got);
  const count = Math.min(mostHarmonics, Math.ceil(tester.sampleRate / 2 / thdHz) - 1);
  const [first = 0, ...others] = Array.from(
    { length: count },
    (_, k) => fourierAt(samples, ((k + 1) * thdHz) / tester.sampleRate).size,
  );
  const passes = first > Math.max(1e-4 * tester.level, 0.01 * rmsOf(got));
  return passes ? others.map((size) => size / first) : null;
}
