// From a track's patch, settings and notes to the stages that play it.
import { Failure } from '../../../contract/errors';
import type { Params } from '../../../contract/tools/fields';
import type { Patch } from '../../measure/patch';
import { resolveControl } from '../../player/control-paths';
import { takesNotes, type Control } from '../../player/controls';
import { noteEvents, type TimedNote } from '../../player/notes';
import { clamp } from '../../player/scale';
import { quote, suggest, type Problem } from '../problem';
import type { TrackScore } from '../score';
import type { PatchSettings, Song, Span, Track } from '../song';
import { stepsPerBeat } from '../steps';
import type { SongEvent, Stage } from './chain';

/** A stage, but for the sounds that it reads. */
export type StagePlan = Omit<Stage, 'sounds' | 'soundsKey'>;

/** What the stages of one song share. */
export interface Timeline {
  song: Song;
  frameAt: (beat: number) => number;
}

/** Is told of a preset or a control that is not there. The song plays without it. */
export type Report = (problem: Problem) => void;

const mostVoices = 32;

const isTempo = ({ label, unit }: Control) => /^bpm$/i.test(label) || /^bpm$/i.test(unit);
const isWet = ({ label }: Control) => /^(mix|wet|dry[ /_-]?wet( mix)?)$/i.test(label);
const byFrame = (events: SongEvent[]) => events.sort((a, b) => a.frame - b.frame);

/** A control by its path or its end, in any case if nothing else matches. */
function findControl(controls: Control[], asked: string): Control {
  const alike = controls.filter(({ path, label }) =>
    [label.toLowerCase(), path.toLowerCase().slice(1)].includes(asked.toLowerCase()),
  );
  return alike.length === 1 ? alike[0]! : resolveControl(controls, asked);
}

function problemOf(thrown: unknown, place: Problem['place']): Problem {
  return { place, ...Failure.from(thrown).toJSON() };
}

/** The values that a song gives a patch by name: its preset's, then its own. */
export function readSettings(patch: Patch, { preset, params = {} }: PatchSettings, report: Report) {
  const saved = patch.presets.find(({ name }) => name === preset);
  if (preset !== undefined && !saved) {
    const names = patch.presets.map(({ name }) => name);
    const message = `${patch.filename} has no preset ${quote(preset)}.`;
    report({
      place: ['preset'],
      code: 'not_found',
      message,
      hint: suggest(preset, names, 'presets'),
    });
  }
  const own: Params = {};
  for (const [asked, value] of Object.entries(params)) {
    try {
      own[findControl(patch.controls, asked).path] = value;
    } catch (thrown) {
      report(problemOf(thrown, ['params', asked]));
    }
  }
  return { saved: saved?.params, own };
}

/** A patch with its values and the tempo, and no notes. On a bus, its mix control is fully wet. */
export function planStage(
  patch: Patch,
  settings: PatchSettings & { isBus?: boolean },
  { song, frameAt }: Timeline,
  report: Report,
): StagePlan {
  const { saved, own } = readSettings(patch, settings, report);
  const [values, events] = [{} as Params, [] as SongEvent[]];
  for (const control of patch.controls) {
    const { path, init, kind, role, max } = control;
    const followsTempo = isTempo(control) && own[path] === undefined;
    const stored = kind === 'button' || role === 'gate' ? init : (saved ?? patch.values)[path];
    const fixed = followsTempo ? song.tempo : settings.isBus && isWet(control) ? max : undefined;
    const value = clamp(control, own[path] ?? fixed ?? stored ?? init);
    if (value !== init) values[path] = value;
    for (const { beat, bpm } of followsTempo ? song.tempoChanges : [])
      events.push({ frame: frameAt(beat), type: 'set', path, value: bpm });
  }
  const { filename: name, program } = patch;
  return { name, program, voices: 0, values, events: byFrame(events), ramps: [] };
}

/** Which of a track's patches an automated name means: `cutoff`, or an effect's as `echo.dsp:Mix`. */
export function findAutomated(patches: { name: string; patch: Patch }[], asked: string) {
  const named = patches.findIndex(({ name }) => asked.startsWith(`${name}:`));
  const name = named < 0 ? asked : asked.slice(patches[named]!.name.length + 1).trim();
  let failure: unknown;
  for (const [stage, { patch }] of patches.entries()) {
    try {
      if (named < 0 || stage === named)
        return { stage, control: findControl(patch.controls, name) };
    } catch (thrown) {
      failure ??= thrown;
    }
  }
  const none = new Failure(
    'not_found',
    'A sound has no controls.',
    'Give the track an effect, and automate that.',
  );
  return problemOf(failure ?? none, ['automation', asked]);
}

/** Makes a stage's control follow points. It has the first one's value until then. */
export function automate(stage: StagePlan, control: Control, points: Stage['ramps'][0]['points']) {
  const { path } = control;
  stage.values[path] = clamp(control, points[0]!.value);
  stage.ramps.push({ path, points });
  const others = stage.events.filter((event) => event.type !== 'set' || event.path !== path);
  const sets = points.map((point): SongEvent => ({ ...point, type: 'set', path }));
  stage.events = byFrame([...sets, ...others]);
}

/** The most notes that sound at once. An overlap of up to a sixteenth is legato, and no chord. */
function countPolyphony({ notes }: TrackScore): number {
  let [ends, most] = [[] as number[], 0];
  for (const { beat, beats } of notes) {
    ends = ends.filter((end) => end > beat + 1e-9);
    ends.push(beat + Math.max(beats - 1 / stepsPerBeat, 1e-3));
    if ((most = Math.max(most, ends.length)) >= mostVoices) break;
  }
  return most;
}

/** A mono patch gets voices for chords and for a kit, and a polyphonic one more if it has too few. */
function chooseVoices(patch: Patch, track: Track, score: TrackScore): number {
  const polyphony = Math.max(countPolyphony(score), Object.keys(track.steps ?? {}).length);
  const hasGate = patch.controls.some(({ role }) => role === 'gate');
  if (track.voices !== undefined) return track.voices;
  if (!hasGate) return 0;
  if (polyphony <= 1) return patch.voices;
  return Math.max(patch.voices > 1 ? patch.voices : 8, Math.min(polyphony, mostVoices));
}

/** A mono gate must close for a frame between two notes. It does so early, so that no note starts late. */
function endBeforeStarts(events: TimedNote[]): TimedNote[] {
  const starts = new Set(events.flatMap(({ type, frame }) => (type === 'noteOn' ? frame : [])));
  return events.map((event) => {
    const { type, frame } = event;
    const isEarly = type === 'noteOff' && starts.has(frame) && !starts.has(frame - 1) && frame > 0;
    return isEarly ? { ...event, frame: frame - 1 } : event;
  });
}

/** Each note presses every button. A press ends a frame early, so that the next is seen to start. */
function pressButtons(buttons: Control[], spans: [number, number][]): SongEvent[] {
  return spans.flatMap(([from, to], at) => {
    const next = spans[at + 1]?.[0] ?? Infinity;
    if (next === from) return [];
    return buttons.flatMap(({ path }): SongEvent[] => [
      { frame: from, type: 'set', path, value: 1 },
      { frame: Math.max(from, Math.min(to, next - 1)), type: 'set', path, value: 0 },
    ]);
  });
}

/**
 * Gives an instrument its notes, by whatever it answers to: a gate or keys, else its buttons, else
 * its pitch and level alone. One that answers to nothing, or has no notes and needs none, runs
 * freely through the sections that it `plays` in. Null if it has nothing to play.
 */
export function addNotes(
  stage: StagePlan,
  { patch, track, score, plays }: { patch: Patch; track: Track; score: TrackScore; plays: Span[] },
  { frameAt }: Timeline,
): (StagePlan & { ignoresNotes?: boolean }) | null {
  const framesOf = ({ beat, beats }: Span): [number, number] => [
    frameAt(beat),
    frameAt(beat + beats),
  ];
  const { controls } = patch;
  const isKeyed = controls.some(
    ({ role, midi }) => role === 'gate' || midi.some(({ type }) => type.startsWith('key')),
  );
  const buttons = isKeyed ? [] : controls.filter(({ kind }) => kind === 'button');
  const hasNotes = score.notes.length > 0;
  if (isKeyed && !hasNotes) return null;
  if (!hasNotes || (buttons.length === 0 && !takesNotes(controls))) {
    const gate: [number, number][] = [];
    for (const [from, to] of plays.map(framesOf)) {
      if (gate.at(-1)?.[1] === from) gate.at(-1)![1] = to;
      else gate.push([from, to]);
    }
    return gate.length > 0 ? { ...stage, gate, ignoresNotes: hasNotes } : null;
  }

  const spans = score.notes.map(framesOf);
  const timed = score.notes.map(({ note, velocity }, at) => {
    const [from, to] = spans[at]!;
    return { note, velocity, atMs: from, holdMs: to - from };
  });
  const [notes, voices] = [noteEvents(timed, (frame) => frame), chooseVoices(patch, track, score)];
  const pedal = (down: boolean) =>
    score.pedal.map((it): SongEvent => ({
      frame: framesOf(it)[down ? 0 : 1],
      type: 'pedal',
      down,
    }));
  // The sort is stable, so on one frame values come first, then ends, then starts.
  const events = byFrame([
    ...stage.events,
    ...pedal(false),
    ...(voices === 0 ? endBeforeStarts(notes) : notes),
    ...pressButtons(buttons, spans),
    ...pedal(true).filter((_, at) => frameAt(score.pedal[at]!.beats) > 0),
  ]);
  const gate = isKeyed || buttons.length > 0 ? undefined : spans;
  return { ...stage, voices, events, gate };
}
