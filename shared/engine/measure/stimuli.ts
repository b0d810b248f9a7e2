import type { ResponsePoint } from '../../contract/tools/measure';
import { distinctChannels, meanOf, peakOf, powerToDb, rmsOf, round } from '../analysis/audio';
import { blackmanHarris, nextPowerOfTwo, powerSpectrum } from '../analysis/fft';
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

/**
 * A frequency within a few hertz of `hz`, whose first 32 harmonics fold clear of itself. At a simple
 * fraction of the rate they fall on the sine, and the samples miss its crests.
 */
function clearOfFolds(hz: number, sampleRate: number): number {
  const collides = (tried: number) =>
    Array.from({ length: 32 }, (_, k) => ((k + 2) * tried) / sampleRate).some(
      (cycles) => cycles > 0.5 && Math.abs(cycles - Math.round(cycles)) * sampleRate < 45,
    );
  return [0, 3, 7, 13, 17, 29].map((less) => hz - less).find((it) => !collides(it)) ?? hz;
}

/** The gain of each sine itself or, where the patch smears or moves it, of its whole power. */
export function sinePoints(
  tester: EffectTester,
  frequencies: number[],
  {
    wait,
    latency,
    varies,
    exact,
  }: { wait: number; latency: number; varies: boolean; exact: number[] },
): ResponsePoint[] {
  const { sampleRate } = tester;
  const played = frequencies.map((hz) => (exact.includes(hz) ? hz : clearOfFolds(hz, sampleRate)));
  return steadySines(tester, played, wait, varies ? 1 : 0.1, 0.35).map(({ hz, fed, got }, i) => {
    const [input, output] = [fed, got].map((it) => fourierAt(windowed(it), hz / sampleRate));
    const gain = varies ? rmsOf(got) / rmsOf(fed) : output!.size / input!.size;
    const lag = (2 * Math.PI * (frequencies[i]! - hz) * latency) / sampleRate;
    return responsePoint(frequencies[i]!, gain, output!.radians - input!.radians - lag);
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

const aliasingHz = [250, 500, 1000, 2000, 4000, 8000, 12_000];
/** The transform holds this many periods, which leaves empty bins between the partials. */
const periodsRead = 8;
const faintestAliasDb = -140;

/**
 * The folded partials against the harmonics, for sines near some usual frequencies. Each sine has
 * an odd number of cycles in a power of two of frames. So its harmonics and all of their folds lie
 * exactly on every eighth bin, and no fold that matters lies on a harmonic.
 */
export function measureAliasing(tester: EffectTester, longestWait: number) {
  const { sampleRate } = tester;
  const period = nextPowerOfTwo(sampleRate / 24);
  const size = periodsRead * period;
  const wait = Math.min(longestWait, tester.framesIn(1));
  const affordable = Math.floor(tester.affordable(0.25) / (wait + size));
  const cycles = aliasingHz
    .filter((hz) => hz < 0.45 * sampleRate)
    .map((hz) => 2 * Math.floor((hz * period) / sampleRate / 2) + 1)
    .filter((_, i, all) => i >= all.length - affordable);
  const stimulus = new Float32Array(cycles.length * (wait + size)).map((_, i) => {
    const phase = (cycles[Math.floor(i / (wait + size))]! * i) % period;
    return tester.level * Math.sin((2 * Math.PI * phase) / period);
  });
  const output = cycles.length > 0 ? tester.feedMono(stimulus) : stimulus;

  return cycles.flatMap((count, turn) => {
    const power = powerSpectrum(output, turn * (wait + size) + wait, blackmanHarris(size));
    let [harmonic, folded] = [0, 0];
    for (let step = 1; step < period / 2; step++) {
      const at = (offset: number) => power[periodsRead * step + offset]!;
      // Noise and the sidebands of an LFO do not lie exactly on the bin, with nothing beside them.
      const isCentred = Math.abs(at(-1) - at(1)) < 0.1 * at(0) && at(0) > 10 * (at(-4) + at(4));
      if (step % count === 0) harmonic += at(0);
      else if (isCentred) folded += at(0);
    }
    const passes = Math.sqrt(harmonic) > 1e-5 * tester.level * size;
    const aliasDb = round(Math.max(faintestAliasDb, powerToDb(folded / harmonic)), 1);
    return passes ? { hz: round((count * sampleRate) / period, 2), aliasDb } : [];
  });
}
