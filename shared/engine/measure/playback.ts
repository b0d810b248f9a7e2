import { sayList } from '../../contract/wording';
import { nearestNote, noteName } from '../analysis/notes';
import type { Marker, Playback } from '../analysis/playback';
import { sayHz, sayTime, sentence } from '../analysis/words';
import { type Control, isInstrument, listControls } from '../player/controls';
import { phraseMs } from '../player/phrase';
import type { PlanInput } from '../player/plan';
import type { RenderJob } from '../player/render';
import { isTrigger, silenceHint } from './silence';

const mostNamed = 6;

/** A control's name in a sentence. Long names tend to share their start, so the end is kept. */
export function nameOf({ path }: Control): string {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return name.length > 24 ? `...${name.slice(-21)}` : name;
}

/** What a render job does to its patch, as the analysis needs to know it. */
export function describePlayback(job: RenderJob): Playback {
  const { program, plan } = job;
  const controls = listControls(program);
  const byPath = new Map(controls.map((control) => [control.path, control]));
  const pressed = controls.filter((it) => isTrigger(it) && (plan.values[it.path] ?? it.init) > 0);
  const held = new Set<unknown>(pressed);
  const marks = plan.events.map((event): Marker => {
    const atMs = (1000 * event.frame) / plan.sampleRate;
    const what = event.type === 'set' ? byPath.get(event.path)! : event.note;
    if (typeof what === 'object' && !isTrigger(what)) {
      return { atMs, kind: 'set', subject: nameOf(what), label: `${nameOf(what)} set` };
    }
    const on = event.type === 'set' ? event.value > 0 : event.type === 'noteOn';
    if (on) held.add(what);
    else held.delete(what);
    const name = typeof what === 'object' ? nameOf(what) : noteName(Math.round(what));
    return { atMs, kind: on ? 'on' : 'off', subject: name, label: `${name} ${on ? 'on' : 'off'}` };
  });

  const durationMs = (1000 * plan.frames) / plan.sampleRate;
  const inputMs = inputLength(job);
  if (inputMs !== null && inputMs < durationMs)
    marks.push({ atMs: inputMs, kind: 'off', subject: null, label: 'input ends' });
  marks.sort((a, b) => a.atMs - b.atMs);
  const stillDriven = held.size > 0 || (inputMs ?? 0) >= durationMs;
  const keys = new Set(plan.events.flatMap((it) => (it.type === 'noteOn' ? it.note : [])));
  const isPitched = keys.size === 1 && controls.some(({ role }) => role === 'freq');
  return {
    description: sayPlayback(job, marks, durationMs),
    marks,
    releasedAtMs: stillDriven ? undefined : marks.findLast(({ kind }) => kind === 'off')?.atMs,
    isInstrument: isInstrument(controls),
    key: isPitched ? [...keys][0] : undefined,
    silenceHint: silenceHint(job),
  };
}

/** How long the signals last, or null where the patch is fed none. A constant is no signal. */
function inputLength({ program, plan, media }: RenderJob): number | null {
  const lengths = plan.inputs.flatMap(({ type }, at) => {
    if (type === 'silence' || type === 'constant') return [];
    if (type !== 'recording')
      return type === 'phrase' ? phraseMs : type === 'impulse' ? 0 : Infinity;
    return (1000 * (media.recordings[at]?.channels[0]?.length ?? 0)) / plan.sampleRate;
  });
  return lengths.length > 0 && program.process.description.inputs > 0 ? Math.max(...lengths) : null;
}

function sayInput(input: PlanInput): string {
  if (input.type === 'constant') return `a constant ${input.value}`;
  const level = input.levelDb === undefined ? '' : ` at ${input.levelDb} dB`;
  if (input.type === 'phrase') return `the test phrase (a burst of noise, then A3 twice)${level}`;
  if (input.type === 'sine') {
    const hz = input.hz ?? 0;
    return `a sine of ${sayHz(hz)} (${nearestNote(hz).note})${level}`;
  }
  const names = { recording: 'the recording', impulse: 'an impulse', sweep: 'a sweep' };
  return `${input.type === 'noise' || input.type === 'silence' ? input.type : names[input.type]}${level}`;
}

/** `input 2`, `inputs 2 and 3`, from indexes. */
export const sayInputNumbers = (indexes: number[]): string =>
  `input${indexes.length > 1 ? 's' : ''} ${sayList(
    indexes.map((at) => `${at + 1}`),
    mostNamed,
  )}`;

function sayFed({ program, plan: { inputs } }: RenderJob): string | false {
  if (program.process.description.inputs === 0 || inputs.every(({ type }) => type === 'silence'))
    return false;
  const said = inputs.map(sayInput);
  const parts = [...new Set(said)].map((what, _, all) => {
    const indexes = [...said.keys()].filter((at) => said[at] === what);
    return all.length > 1 ? `${what} on ${sayInputNumbers(indexes)}` : what;
  });
  return `fed it ${sayList(parts, mostNamed)}`;
}

function sayPlayback(job: RenderJob, marks: Marker[], durationMs: number): string {
  const { events, voices } = job.plan;
  const namesOf = (kind: Marker['kind']) =>
    marks.filter((mark) => mark.kind === kind).flatMap(({ subject }) => subject ?? []);
  const [started, moved] = [namesOf('on'), [...new Set(namesOf('set'))]];
  const [first, last] = [
    marks.find((it) => it.kind === 'on'),
    marks.findLast((it) => it.kind === 'off' && it.subject !== null),
  ];
  const span = first
    ? ` from ${sayTime(first.atMs)} to ${last ? sayTime(last.atMs) : 'the end'}`
    : '';
  const verb = events.some(({ type }) => type === 'noteOn') ? 'played' : 'pressed';
  const done = [
    started.length > 0 &&
      `${verb} ${sayList(started, mostNamed)}${span}${voices > 1 ? ` on ${voices} voices` : ''}`,
    moved.length > 0 && `moved ${sayList(moved, mostNamed)}`,
    sayFed(job),
  ].filter((part) => part !== false);
  const length = sayTime(durationMs);
  return sentence(
    done.length > 0 ? `${sayList(done)}; listened for ${length}` : `let it run for ${length}`,
  );
}
