import { chooseVoices } from '../../../shared/engine/player/notes';
import { planTake } from '../../../shared/engine/player/plan';
import { noMedia, render } from '../../../shared/engine/player/render';
import { compile } from '../../support/faust';

export const rate = 48_000;

export const patch = (code, options = {}) => compile(`import("stdfaust.lib");\n${code}`, options);

/** Renders a take as `render_audio` does, from the defaults. */
export async function play(code, take = {}, media = {}) {
  const program = await patch(code, { precision: take.precision });
  const context = { values: {}, voices: chooseVoices(program, take, null), durationMs: 100 };
  const { plan, warnings } = planTake(program, take, context);
  const rendered = render({ program, plan, media: { ...noMedia, ...media } });
  return { ...rendered, plan, warnings, left: rendered.channels[0] };
}

/** The next frames of a player, by channel. */
export function run(player, frames, inputs = []) {
  const outputs = Array.from({ length: player.outputs }, () => new Float32Array(frames));
  player.process(inputs, outputs, frames);
  return outputs;
}

/** Each channel's value a few frames on. */
export const now = (player) => run(player, 4).map((samples) => samples[3]);

export const peakOf = (samples) => samples.reduce((peak, x) => Math.max(peak, Math.abs(x)), 0);

export const between = (samples, fromMs, toMs) =>
  samples.subarray((fromMs * rate) / 1000, (toMs * rate) / 1000);

export const indexesOf = (samples, test = (x) => x !== 0) =>
  [...samples.keys()].filter((i) => test(samples[i]));
