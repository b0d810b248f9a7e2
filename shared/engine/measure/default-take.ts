import type { Note, Take } from '../../contract/tools/take';
import { clamp } from '../analysis/audio';
import { keyOfHz } from '../analysis/notes';
import { resolveControl } from '../player/control-paths';
import { type Control, isInstrument, listControls } from '../player/controls';
import { phraseMs } from '../player/phrase';
import { listInputs } from '../player/plan';
import type { Program } from '../player/program';

const c4 = 60;
const startMs = 100;
/** No round figure, or the release would find every round frequency at a zero crossing. */
const defaultHoldMs = 1207;
const pressEveryMs = 607;
/** A default take presses at most this many buttons or keys. */
export const mostPresses = 8;
/** How long a default take goes on after its last event. */
export const tailMs = 1700;
const effectTailMs = 2600;
const runMs = 2000;

/**
 * Completes a take with how to play the patch, wherever it does not say: an instrument gets a note,
 * buttons are pressed in turn, an effect gets the test phrase, and each is given time to ring out.
 */
export function completeTake(program: Program, take: Take): Take & { durationMs: number } {
  const controls = listControls(program);
  const set = new Map(
    Object.entries(take.paramSetup ?? {}).map(([path, to]) => [resolveControl(controls, path), to]),
  );
  const scripted = (take.script ?? []).map(({ path }) => resolveControl(controls, path));
  const triggers = controls
    .filter((it) => it.part === 'process' && (it.role === 'gate' || it.kind === 'button'))
    .sort((a, b) => Number(b.role === 'gate') - Number(a.role === 'gate'));
  const isPlayed =
    take.notes !== undefined || triggers.some((it) => set.has(it) || scripted.includes(it));

  const scriptEndMs = (take.script ?? []).reduce((last, { atMs }) => Math.max(last, atMs), 0);
  // A short take shrinks the gestures, so that they still end within it.
  const pace = Math.min(1, (take.durationMs ?? Infinity) / runMs);
  const atMs = startMs * pace;
  const holdMs = Math.max(defaultHoldMs * pace, take.durationMs ? 0 : scriptEndMs + 300 - atMs);
  const full = { ...take };
  if (!isPlayed && isInstrument(controls)) {
    full.notes = [{ atMs, holdMs, ...noteFor(controls, set) }];
  } else if (!isPlayed && triggers.length > 0) {
    const everyMs = triggers.length > 1 ? pressEveryMs * pace : 0;
    const presses = triggers.slice(0, mostPresses).flatMap(({ path, min, max }, turn) => [
      { atMs: atMs + turn * everyMs, path, value: max },
      { atMs: atMs + turn * everyMs + (everyMs ? everyMs - atMs : holdMs), path, value: min },
    ]);
    full.script = [...(take.script ?? []), ...presses];
  }
  if (program.process.description.inputs > 0 && !take.inputs) full.input ??= { type: 'phrase' };
  return { ...full, durationMs: take.durationMs ?? defaultLengthMs(full) };
}

/** Whether a take's values say at which pitch to play. */
export const setsPitch = (controls: Control[], { paramSetup = {} }: Take): boolean =>
  Object.keys(paramSetup).some((path) =>
    ['freq', 'key'].includes(resolveControl(controls, path).role ?? ''),
  );

/** The lowest and the highest whole key in the range of the pitch control; null if there is none. */
export function findKeyRange(controls: Control[]): [number, number] | null {
  const pitch = controls.find(({ role }) => role === 'freq' || role === 'key');
  if (!pitch) return null;
  const keyOf = (value: number) =>
    clamp(pitch.role === 'key' ? value : keyOfHz(Math.max(1, value)), 0, 127);
  return [Math.ceil(keyOf(pitch.min)), Math.floor(keyOf(pitch.max))];
}

/** Some keys, one after the other. */
export const playInTurn = (keys: number[]): Note[] =>
  keys.map((note, turn) => ({
    note,
    atMs: startMs + turn * pressEveryMs,
    holdMs: pressEveryMs - startMs,
  }));

/** C4, unless the take sets the pitch or the patch's range leaves C4 out. */
function noteFor(controls: Control[], set: Map<Control, number>) {
  const pitch = controls.find(({ role }) => role === 'freq' || role === 'key')!;
  const keyOf = (value: number) => (pitch.role === 'key' ? value : keyOfHz(Math.max(8.2, value)));
  const usual = keyOf(pitch.min) <= c4 && c4 <= keyOf(pitch.max) ? c4 : keyOf(pitch.init);
  const note = set.has(pitch) ? keyOf(set.get(pitch)!) : usual;
  const [strength] = [...set].flatMap(([{ role }, value]) =>
    role === 'gain' ? value : role === 'velocity' ? value / 127 : [],
  );
  return {
    note: Math.max(0, Math.min(127, note)),
    ...(strength !== undefined && { velocity: Math.max(1e-6, Math.min(1, strength)) }),
  };
}

/** How long a take must be for all that it plays to ring out. */
export function defaultLengthMs(take: Take): number {
  const { notes = [], script = [] } = take;
  const ends = (type: string) => type === 'phrase' || type === 'impulse';
  const times = [
    ...notes.map(({ atMs = 0, holdMs = 0 }) => atMs + holdMs + tailMs),
    ...script.map(({ atMs }) => atMs + tailMs),
    listInputs(take).some(({ type }) => ends(type)) ? phraseMs + effectTailMs : runMs,
  ];
  return 100 * Math.round(times.reduce((a, b) => Math.max(a, b), runMs) / 100);
}
