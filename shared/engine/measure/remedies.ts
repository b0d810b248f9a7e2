// Many good patches are silent until a switch is on, a volume is up or the right key is played.
import type { Params } from '../../contract/tools/fields';
import type { Take } from '../../contract/tools/take';
import { sayList } from '../../contract/wording';
import { firstNonFinite, fromDb, peakOfAll, silenceDb } from '../analysis/audio';
import { noteName } from '../analysis/notes';
import { sayTime } from '../analysis/words';
import { type Control, isSwitch, listControls, takesNotes } from '../player/controls';
import { whyFixed } from '../player/plan';
import { clamp, fromPosition, snap } from '../player/scale';
import { defaultLengthMs, mostPresses, playInTurn, tailMs } from './default-take';
import { nameOf } from './playback';
import { isNamedAsLevel } from './silence';
import type { Remedy, TakeTester } from './take-tester';

/** A control, and a value to try for it. */
type Move = readonly [Control, number];

/** A remedy should give a sound worth judging, not one that just passes for no silence. */
const clearlyAudible = fromDb(-60);
const firstTriedAlone = 12;
/** How much longer a patch is played, in case it is only slow to start. */
const waitMs = 16_000;

const toParams = (moves: Move[]): Params =>
  Object.fromEntries(moves.map(([{ path }, to]) => [path, to]));

const isToggle = (it: Control) => isSwitch(it) || (it.min === 0 && it.max === 1 && it.step === 1);
const isChoice = (it: Control) => isToggle(it) || 'options' in it.style;
const isInDecibels = ({ unit, min, max }: Control) =>
  /^db/i.test(unit) || (min <= -40 && max <= 40);
const isNamedAsMute = ({ label }: Control) =>
  /mute|bypass|kill|stop|reset|panic|clear|off\b/i.test(label);
const valueAt = (control: Control, position: number) =>
  snap(control, Number(fromPosition(control, position).toPrecision(2)));

/** The moves that might end a silence, in groups, each with the likeliest first. */
function listMoves(controls: Control[], values: Params) {
  const now = (it: Control) => values[it.path] ?? it.init;
  const likeliest = controls.toSorted(
    (a, b) => Number(isNamedAsLevel(b)) - Number(isNamedAsLevel(a)),
  );
  const switches = controls.filter(isToggle).map((it): Move => [it, 1 - Math.round(now(it))]);
  const isDown = (it: Control) =>
    isInDecibels(it) ? now(it) <= Math.max(it.min, -60) : now(it) === 0 || now(it) === it.min;
  const volumes = likeliest
    .filter((it) => !isChoice(it) && isDown(it))
    .map((it): Move => [
      it,
      isInDecibels(it) ? clamp(it, -12) : valueAt(it, it.min < 0 ? 0.75 : 0.5),
    ]);
  const others = controls
    .filter((it) => !isToggle(it))
    .flatMap((it) => {
      const tried =
        'options' in it.style
          ? it.style.options.map(({ value }) => value)
          : [0.5, 1, 0].map((at) => valueAt(it, at));
      return tried.filter((value) => value !== now(it)).map((value): Move => [it, value]);
    });
  // A mute that is off stays off, and one that is on is released.
  const allOn = switches.filter(([it, to]) => isNamedAsMute(it) === (to === 0));
  return { switches, volumes, others, allOn };
}

/** Sets of moves to try: single ones, which explain most, and many at once, which find most. */
function* listAttempts({
  switches,
  volumes,
  others,
  allOn,
}: ReturnType<typeof listMoves>): Generator<Move[]> {
  const singles = [...switches, ...volumes].map((move) => [move]);
  yield* singles.slice(0, firstTriedAlone);
  yield [...volumes, ...allOn];
  yield volumes;
  for (const left of allOn) yield [...volumes, ...allOn.filter((move) => move !== left)];
  for (const move of volumes.length > 0 ? switches : []) yield [...volumes, move];
  yield* singles.slice(firstTriedAlone);
  for (const move of others) yield [move];
  for (const move of others) yield [...volumes, ...allOn, move];
}

/** The peak that a change of the take gives. NaN is no silence, so it counts as just audible. */
function peakWith(tester: TakeTester, change: Take): number {
  const audio = tester.play(change);
  if (!audio) return 0;
  return firstNonFinite(audio) === null ? peakOfAll(audio) : clearlyAudible;
}

/** Drops each move that the sound does not need, then turns volumes down until nothing clips. */
function narrow(tester: TakeTester, found: Move[], least: number, rest: Take = {}): Move[] {
  const peakOf = (moves: Move[]) => peakWith(tester, { ...rest, paramSetup: toParams(moves) });
  let moves = found;
  // Halves go first, so that a hundred faders take a few renders.
  for (let size = found.length >> 1; size >= 1; size >>= 1) {
    for (let end = moves.length; end > 0; end -= size) {
      const fewer = moves.filter((_, at) => at < end - size || at >= end);
      if (peakOf(fewer) >= least) moves = fewer;
    }
  }
  for (let turn = 0; turn < 3 && peakOf(moves) > 1; turn++) {
    const lower = moves.map(([it, to]): Move => {
      if (isChoice(it)) return [it, to];
      return [it, snap(it, isInDecibels(it) ? to - 12 : Number((to / 3).toPrecision(2)))];
    });
    if (peakOf(lower) >= least) moves = lower;
  }
  return moves;
}

/** The fewest moves of these controls that were found to end the silence; null if none does. */
function findMoves(tester: TakeTester, controls: Control[]): Move[] | null {
  let faint = { moves: null as Move[] | null, peak: fromDb(silenceDb) };
  for (const moves of listAttempts(listMoves(controls, tester.job.plan.values))) {
    if (tester.isOutOfTime()) break;
    const peak = moves.length > 0 ? peakWith(tester, { paramSetup: toParams(moves) }) : 0;
    if (peak >= clearlyAudible) return narrow(tester, moves, clearlyAudible);
    if (peak > faint.peak) faint = { moves, peak };
  }
  return faint.moves && narrow(tester, faint.moves, faint.peak / 2);
}

/** Notes on the keys that sound: all of a small kit, or some spread over a larger range. */
function findNotes(tester: TakeTester, paramSetup: Params): Take | null {
  const all = Array.from({ length: 128 }, (_, key) => key);
  const sounds = (keys: number[], everyMs: number) => {
    const notes = keys.map((note, turn) => ({
      note,
      atMs: 10 + turn * everyMs,
      holdMs: 0.7 * everyMs,
    }));
    const durationMs = 50 + keys.length * everyMs;
    return peakWith(tester, { paramSetup, notes, durationMs }) >= clearlyAudible;
  };
  const found = sounds(all, 30) ? all.filter((key) => sounds([key], 80)) : [];
  const onPiano = found.filter((key) => key >= 21 && key <= 108);
  const keys = onPiano.length > 0 ? onPiano : found;
  const count = Math.min(mostPresses, keys.length);
  const notes = playInTurn(
    Array.from({ length: count }, (_, i) => keys[Math.floor(((i + 0.5) * keys.length) / count)]!),
  );
  if (count === 0) return null;
  return tester.open.length ? { notes, durationMs: defaultLengthMs({ notes }) } : { notes };
}

const sayMoves = (moves: Move[]) =>
  sayList(
    moves.map(([it, to]) =>
      isToggle(it) ? `${nameOf(it)} switched ${to ? 'on' : 'off'}` : `${nameOf(it)} at ${to}`,
    ),
    6,
  );

function toRemedy(moves: Move[], notes: Take | null): Remedy {
  const keys = notes?.notes?.map(({ note }) => note) ?? [];
  const how = [
    notes &&
      `on the keys that sound (${keys.map((key) => `${noteName(key)} is ${key}`).join(', ')})`,
    moves.length > 0 && `with ${sayMoves(moves)}`,
  ];
  const turned = moves.filter(([it]) => !isChoice(it));
  const declared = moves.map(([it, to]) => `--set ${it.path}=${to}`).join(' ');
  return {
    change: { ...notes, paramSetup: toParams(moves) },
    preface: `It is silent ${moves.length > 0 ? 'as it starts' : 'on the usual key'}, so it was played ${how.filter(Boolean).join(' and ')}.`,
    remark:
      turned.length === 0
        ? undefined
        : {
            kind: 'silence',
            severity: 'info',
            message: `It is silent until ${sayList(
              turned.map(([it]) => it.path),
              6,
            )} ${turned.length > 1 ? 'are' : 'is'} moved.`,
            hint: `If it should sound at once, change that default. If not, add: declare take "${declared}";`,
          },
  };
}

function findLateStart(tester: TakeTester): Remedy | null {
  const { frames, sampleRate } = tester.job.plan;
  const audio = tester.play({ durationMs: Math.round((1000 * frames) / sampleRate) + waitMs });
  const starts =
    audio?.channels.map((it) => it.findIndex((x) => Math.abs(x) > clearlyAudible)) ?? [];
  const atMs = (1000 * Math.min(...starts.filter((at) => at >= 0))) / sampleRate;
  if (atMs === Infinity) return null;
  const durationMs = 100 * Math.ceil((atMs + 2 * tailMs) / 100);
  return {
    change: { durationMs },
    preface: `It starts only after ${sayTime(atMs)}, so it was played for longer.`,
  };
}

const movable = ({ job }: TakeTester) =>
  listControls(job.program).filter((it) => it.role !== 'gate' && !whyFixed(it, job.plan));

/** A change, among those that are open, with which a silent patch sounds. */
export function findSound(tester: TakeTester): Remedy | null {
  const { job, open } = tester;
  const controls = movable(tester).filter(({ path }) => !open.chosenPaths.includes(path));
  const triesKeys = open.notes && takesNotes(listControls(job.program));
  const notes = triesKeys && findNotes(tester, {});
  if (notes) return toRemedy([], notes);
  const late = open.length && findLateStart(tester);
  if (late) return late;
  const moves = findMoves(tester, controls);
  if (moves) return toRemedy(moves, null);

  const { volumes, allOn } = listMoves(controls, job.plan.values);
  const all = [...volumes, ...allOn];
  const both = triesKeys && all.length > 0 && findNotes(tester, toParams(all));
  return both ? toRemedy(narrow(tester, all, clearlyAudible, both), both) : null;
}

/** For a silence that stays: the chosen values that cause it, and whether all else has been tried. */
export function explainSilence(tester: TakeTester) {
  const controls = movable(tester);
  const chosen = controls.filter(({ path }) => tester.open.chosenPaths.includes(path));
  const moves = chosen.length > 0 && (findMoves(tester, chosen) ?? findMoves(tester, controls));
  const { notes, inputs } = tester.open;
  return {
    cause:
      moves &&
      `It sounds with ${sayMoves(moves)}, but the take, a preset or the person chose otherwise.`,
    isExhausted: controls.length > 0 && notes && inputs && !tester.isOutOfTime(),
  };
}
