import { type Control, isInstrument, listControls, listSoundNames } from '../player/controls';
import type { RenderJob } from '../player/render';

/** Whether a control is pressed to start a sound. */
export const isTrigger = ({ kind, role }: Control) => kind === 'button' || role === 'gate';

/** Whether a control's name suggests that it sets how loud the sound is. */
export const isNamedAsLevel = ({ label }: Control) =>
  /gain|vol|level|amp|mix|master|out/i.test(label);

/** The hint for a silence that no value explains. */
export const faultInCode =
  'Look for a gain or frequency of 0, a gate that never reaches the envelope, a signal minus itself, or a loop that nothing excites.';

/** The likeliest reason that a render job makes no sound, as what to try. */
export function silenceHint({ program, plan }: RenderJob): string {
  const controls = listControls(program);
  const triggers = new Set(controls.filter(isTrigger).map(({ path }) => path));
  const isStarted = plan.events.some((event) =>
    event.type === 'set' ? triggers.has(event.path) && event.value > 0 : event.type === 'noteOn',
  );
  const scripted = new Set(plan.events.map((event) => event.type === 'set' && event.path));
  const hasNotes = plan.events.some(({ type }) => type === 'noteOn');
  const atRest = controls.filter((it) => !scripted.has(it.path) && !(it.role && hasNotes));
  const closed = atRest.filter((it) => {
    const value = plan.values[it.path] ?? it.init;
    return !isTrigger(it) && (value === 0 || (value === it.min && value <= -60));
  });
  const gain = closed.find(isNamedAsLevel) ?? closed.find(({ kind }) => kind === 'checkbox');
  const trigger = atRest.find((it) => isTrigger(it) && !plan.values[it.path]);
  if (
    program.process.description.inputs > 0 &&
    plan.inputs.every(({ type }) => type === 'silence')
  ) {
    return 'It has inputs, and they were fed nothing. Give input, such as {"type": "sine"}.';
  }
  if (!isStarted && (plan.voices > 0 || trigger?.role)) {
    return isInstrument(controls)
      ? 'Nothing opened its gate. Give notes, such as [{"note": 60, "holdMs": 500}].'
      : 'Notes cannot play it, which needs controls named gate and freq. Add them, or play it in mono.';
  }
  if (trigger && !gain) return `Nothing pressed ${trigger.path}. Set it to 1 in script.`;
  const suspect = gain ?? closed[0];
  if (suspect) {
    const value = plan.values[suspect.path] ?? suspect.init;
    return `${suspect.path} is at ${value}. Give it another default, or set it in paramSetup.`;
  }
  if (listSoundNames(program).length > 0)
    return 'Check that the index into its soundfile advances.';
  return faultInCode;
}
