import { nearestNote, noteName } from '../analysis/notes';
import type { Mark, Played } from '../analysis/played';
import { sayHz, sayList, sayTime, sentence } from '../analysis/words';
import { type Control, controlsOf, isInstrument, soundNamesOf } from '../player/controls';
import { phraseMs } from '../player/phrase';
import type { Performance } from '../player/render';

const MOST_NAMED = 6;

const isTrigger = ({ kind, role }: Control) => kind === 'button' || role === 'gate';

const nameOf = ({ path }: Control) => path.slice(path.lastIndexOf('/') + 1).slice(0, 24);

function named(names: string[]): string {
  const more = names.length - MOST_NAMED;
  return sayList(more > 0 ? [...names.slice(0, MOST_NAMED), `${more} more`] : names);
}

/** What a performance does to its patch, as the analysis needs to know it. */
export function gesturesOf(performance: Performance): Played {
  const { program, plan } = performance;
  const controls = controlsOf(program);
  const byPath = new Map(controls.map((control) => [control.path, control]));
  const pressed = controls.filter((it) => isTrigger(it) && (plan.values[it.path] ?? it.init) > 0);
  const held = new Set<unknown>(pressed);
  const marks = plan.events.map((event): Mark => {
    const atMs = (1000 * event.frame) / plan.sampleRate;
    const what = event.type === 'set' ? byPath.get(event.path)! : event.note;
    if (typeof what === 'object' && !isTrigger(what)) {
      return { atMs, kind: 'set', label: `${nameOf(what)} set` };
    }
    const on = event.type === 'set' ? event.value > 0 : event.type === 'noteOn';
    if (on) held.add(what);
    else held.delete(what);
    const name = typeof what === 'object' ? nameOf(what) : noteName(Math.round(what));
    return { atMs, kind: on ? 'on' : 'off', label: `${name} ${on ? 'on' : 'off'}` };
  });

  const durationMs = (1000 * plan.frames) / plan.sampleRate;
  const inputMs = inputLength(performance);
  if (inputMs !== null && inputMs < durationMs)
    marks.push({ atMs: inputMs, kind: 'off', label: 'input ends' });
  marks.sort((a, b) => a.atMs - b.atMs);
  const stillDriven = held.size > 0 || (inputMs ?? 0) >= durationMs;
  return {
    how: sayHow(performance, marks, durationMs),
    marks,
    releasedAtMs: stillDriven ? undefined : marks.findLast(({ kind }) => kind === 'off')?.atMs,
    isInstrument: isInstrument(controls),
    silenceHint: silenceHint(performance, controls, marks),
  };
}

/** How long the input lasts, or null where the patch is fed nothing. */
function inputLength({ program, plan, media }: Performance): number | null {
  const { type } = plan.input;
  if (type === 'silence' || program.process.description.inputs === 0) return null;
  if (type === 'recording') {
    return (1000 * (media.recording?.channels[0]?.length ?? 0)) / plan.sampleRate;
  }
  return type === 'phrase' ? phraseMs : type === 'impulse' ? 0 : Infinity;
}

function sayInput({ plan: { input } }: Performance): string {
  const level = input.levelDb === undefined ? '' : ` at ${input.levelDb} dB`;
  if (input.type === 'phrase') return `the test phrase (a burst of noise, then A3 twice)${level}`;
  if (input.type === 'sine') {
    const hz = input.hz ?? 0;
    return `a sine of ${sayHz(hz)} (${nearestNote(hz).note})${level}`;
  }
  const names = { recording: 'the recording', impulse: 'an impulse', sweep: 'a sweep' };
  return `${input.type === 'noise' || input.type === 'silence' ? input.type : names[input.type]}${level}`;
}

function sayHow(performance: Performance, marks: Mark[], durationMs: number): string {
  const { events, voices } = performance.plan;
  const namesOf = (kind: Mark['kind']) =>
    marks.filter((mark) => mark.kind === kind).map(({ label }) => label.replace(/ \w+$/, ''));
  const [started, moved] = [namesOf('on'), [...new Set(namesOf('set'))]];
  const [first, last] = [
    marks.find((it) => it.kind === 'on'),
    marks.findLast((it) => it.kind === 'off' && it.label !== 'input ends'),
  ];
  const span = first
    ? ` from ${sayTime(first.atMs)} to ${last ? sayTime(last.atMs) : 'the end'}`
    : '';
  const verb = events.some(({ type }) => type === 'noteOn') ? 'played' : 'pressed';
  const done = [
    started.length > 0 &&
      `${verb} ${named(started)}${span}${voices > 1 ? ` on ${voices} voices` : ''}`,
    moved.length > 0 && `moved ${named(moved)}`,
    inputLength(performance) !== null && `fed it ${sayInput(performance)}`,
  ].filter((part) => part !== false);
  const length = sayTime(durationMs);
  return sentence(
    done.length > 0 ? `${sayList(done)}; listened for ${length}` : `let it run for ${length}`,
  );
}

/** The likeliest reason that a performance makes no sound, as what to try. */
function silenceHint(performance: Performance, controls: Control[], marks: Mark[]): string {
  const { program, plan } = performance;
  const isStarted = marks.some(({ kind }) => kind === 'on');
  const scripted = new Set(plan.events.map((event) => event.type === 'set' && event.path));
  const hasNotes = plan.events.some(({ type }) => type === 'noteOn');
  const atRest = controls.filter((it) => !scripted.has(it.path) && !(it.role && hasNotes));
  const closed = atRest.filter((it) => {
    const value = plan.values[it.path] ?? it.init;
    return !isTrigger(it) && (value === 0 || (value === it.min && value <= -60));
  });
  const gain = closed.find(
    (it) => it.kind === 'checkbox' || /gain|vol|level|amp|mix/i.test(it.label),
  );
  const trigger = atRest.find((it) => isTrigger(it) && !plan.values[it.path]);
  if (program.process.description.inputs > 0 && inputLength(performance) === null) {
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
  if (soundNamesOf(program).length > 0) return 'Check that the index into its soundfile advances.';
  return 'Look for a gain or frequency of 0, a gate that never reaches the envelope, a signal minus itself, or a loop that nothing excites.';
}
