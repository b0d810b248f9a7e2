import { SILENCE_DB, firstNonFinite, monoOf, round } from '../analysis/audio';
import type { Audio } from '../analysis/audio';
import { controlsOf, isInstrument } from '../player/controls';
import type { Performance, Rendered } from '../player/render';

const msOf = (frame: number, { sampleRate }: Audio) => round((1000 * frame) / sampleRate, 2);

/** The likeliest reason that a take made no sound, as what to try. */
function silenceHint({ program, plan }: Performance): string {
  const controls = controlsOf(program);
  const hasNotes = plan.events.some(({ type }) => type === 'noteOn');
  const touched = new Set([
    ...Object.keys(plan.values),
    ...plan.events.flatMap((event) => (event.type === 'set' ? event.path : [])),
  ]);
  const button = controls.find(
    ({ kind, role, path }) => kind === 'button' && !touched.has(path) && !(role && hasNotes),
  );
  if (program.process.description.inputs > 0 && plan.input.type === 'silence') {
    return 'The patch has inputs: feed them with input, such as {"type": "sine"}.';
  }
  if (!hasNotes && (plan.voices > 0 || (button?.role && isInstrument(controls)))) {
    return 'Nothing played it: give notes, such as [{"note": 60, "holdMs": 500}].';
  }
  if (button) return `Nothing pressed ${button.path}: set it to 1 in script.`;
  return 'Look for a gain of 0, or an envelope that nothing triggers.';
}

function clipping(audio: Audio, peakDbFS: number): string | null {
  let [count, first] = [0, Infinity];
  for (const samples of audio.channels) {
    for (let i = 0; i < samples.length; i++) {
      if (Math.abs(samples[i] ?? 0) <= 1) continue;
      count++;
      first = Math.min(first, i);
    }
  }
  if (count === 0) return null;
  return `Clipping: ${count} samples are beyond full scale, from ${msOf(first, audio)} ms, with a peak of +${peakDbFS} dBFS. Lower the gain.`;
}

/** What is wrong with the sound. `clean` is the render with 0 for each NaN and infinity. */
export function soundWarnings(
  performance: Performance,
  rendered: Rendered,
  clean: Audio,
  peakDbFS: number,
): string[] {
  const firstBad = rendered.finite ? null : firstNonFinite(rendered);
  const silent = peakDbFS <= SILENCE_DB;
  return [
    firstBad !== null &&
      `The output holds NaN or infinity, first at ${msOf(firstBad, clean)} ms; those samples are now 0. Look for a division by 0, log or sqrt of a value that is not positive, or an unstable filter.`,
    firstBad === null &&
      silent &&
      `The render is silence: nothing is above ${SILENCE_DB} dBFS. ${silenceHint(performance)}`,
    peakDbFS >= 0 && clipping(clean, peakDbFS),
    !silent &&
      monoOf(clean).cancels &&
      'The output cancels in mono, so measurements read the loudest channel. Look for a channel that is inverted.',
  ].filter((warning) => typeof warning === 'string');
}
