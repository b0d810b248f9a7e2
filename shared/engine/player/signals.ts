import type { TestSignal } from '../../contract/tools/take';
import { phraseAt } from './phrase';

/** The pitch and the peak of a test signal that names none. */
export const signalDefaults = { hz: 440, levelDb: -12 };

const sweepFromHz = 20;
const sweepToHz = 20_000;

/** Writes the signal's next frames over the whole block. */
export type Signal = (block: Float32Array) => void;

/** White noise that is the same every time, from a 32-bit xorshift generator. */
function noise(peak: number): Signal {
  let state = 0x2545f491;
  return (block) => {
    for (let i = 0; i < block.length; i++) {
      state ^= state << 13;
      state ^= state >>> 17;
      state ^= state << 5;
      block[i] = (peak * state) / 2 ** 31;
    }
  };
}

/** A sine whose frequency is multiplied by `growth` at each frame, and starts over each period. */
function tone(peak: number, cyclesPerFrame: number, growth: number, period: number): Signal {
  const state = { frame: 0, phase: 0, step: cyclesPerFrame };
  return (block) => {
    for (let i = 0; i < block.length; i++) {
      block[i] = peak * Math.sin(2 * Math.PI * state.phase);
      state.phase += state.step;
      state.phase -= Math.floor(state.phase);
      state.step = ++state.frame % period === 0 ? cyclesPerFrame : state.step * growth;
    }
  };
}

function impulses(period: number): Signal {
  let frame = 0;
  return (block) => {
    for (let i = 0; i < block.length; i++) block[i] = frame++ % period === 0 ? 1 : 0;
  };
}

function phrase(peak: number, sampleRate: number, period: number): Signal {
  const fillWithNoise = noise(1);
  let frame = 0;
  return (block) => {
    fillWithNoise(block);
    for (let i = 0; i < block.length; i++) {
      block[i] = peak * phraseAt((frame++ % period) / sampleRate, sampleRate, block[i]!);
    }
  };
}

/**
 * A test signal, the same live and offline. The impulse, sweep and phrase come again every
 * `period` frames: a render passes its own length, and live they repeat every two seconds.
 */
export function createSignal(
  { type, hz = signalDefaults.hz, levelDb = signalDefaults.levelDb }: TestSignal,
  sampleRate: number,
  period = Math.round(2 * sampleRate),
): Signal {
  const peak = 10 ** (levelDb / 20);
  switch (type) {
    case 'silence':
      return (block) => void block.fill(0);
    case 'impulse':
      return impulses(period);
    case 'noise':
      return noise(peak);
    case 'phrase':
      return phrase(peak, sampleRate, period);
    case 'sine':
      return tone(peak, hz / sampleRate, 1, period);
    case 'sweep': {
      const ratio = Math.min(sweepToHz, 0.45 * sampleRate) / sweepFromHz;
      return tone(peak, sweepFromHz / sampleRate, ratio ** (1 / period), period);
    }
  }
}
