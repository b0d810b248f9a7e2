import type { Params } from '../../contract/tools/fields';
import type { ScanFailure, ScannedControl } from '../../contract/tools/measure';
import { sayList } from '../../contract/wording';
import { noteName } from '../analysis/notes';
import { outOfTune } from '../analysis/tuning';
import { signed } from '../analysis/words';
import { type Control, isSwitch } from '../player/controls';
import { fromPosition, snap } from '../player/scale';
import { type Sweep, describeSweep, faultVerbs, isInert } from './sweep';
import type { Fault, Trial } from './trial';

const mostOptions = 12;
const cornerCount = 24;
const mostFailures = 12;

/** Plays the patch with some values changed. It gives null once time has run out. */
export type TrialRunner = (
  changes: Params,
  wantsTraits: boolean,
  variant?: Variant,
) => Promise<Trial | null>;

/** Another way to play than that of the take: on another note, or with its input at another level. */
export type Variant = { note: number } | { inputDb: number };

/** What else a scan may try, where the take left it open. */
export interface ScanVariants {
  isEffect: boolean;
  notes: number[];
  louderDb: number | undefined;
}

export interface Scan {
  controls: ScannedControl[];
  /** The paths of those that changed nothing, whatever the others were set to. */
  inert: string[];
  /** Their `params` are the changes alone. */
  failures: ScanFailure[];
  corners: number;
}

function valueAt(control: Control, position: number): number {
  const value = fromPosition(control, position);
  return position % 1 === 0 ? value : snap(control, Number(value.toPrecision(3)));
}

/** The values to play, from the lowest up. */
function valuesToScan(control: Control): number[] {
  const { style } = control;
  const values =
    'options' in style
      ? style.options.slice(0, mostOptions).map(({ value }) => snap(control, value))
      : (isSwitch(control) ? [0, 1] : [0, 0.25, 0.5, 0.75, 1]).map((at) => valueAt(control, at));
  return [...new Set(values)].sort((a, b) => a - b);
}

/** Every corner where there are few; else the highest, the lowest and a fixed random choice. */
function chooseCorners(controls: Control[]): Params[] {
  if (controls.length < 2) return [];
  const isFew = 2 ** controls.length <= cornerCount;
  let state = 1;
  const toss = () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) | 0) < 0;
  return Array.from({ length: isFew ? 2 ** controls.length : cornerCount }, (_, corner) =>
    Object.fromEntries(
      controls.map((control, index) => {
        const high = isFew ? (corner >> index) % 2 === 1 : corner < 2 ? corner === 0 : toss();
        return [control.path, valuesToScan(control).at(high ? -1 : 0)!];
      }),
    ),
  );
}

const sayChanges = (changes: Params) =>
  sayList(Object.entries(changes).map(([path, value]) => `${path} at ${value}`));

function toScanFailure({ kind, message, hint }: Fault, params: Params, note?: number): ScanFailure {
  const where = sayChanges(params);
  const cause = where ? `With ${where}` : 'At the values that it starts from';
  const key = note === undefined ? '' : `, on ${noteName(note)} (note ${note})`;
  return {
    kind,
    params,
    ...(note !== undefined && { note }),
    message: `${cause}${key}: ${message}`,
    hint,
  };
}

/** Puts back each value that the fault does not need. */
async function narrowFailure(
  attempt: TrialRunner,
  corner: Params,
  found: Fault,
): Promise<ScanFailure> {
  let [needed, fault] = [corner, found];
  for (const path of Object.keys(corner)) {
    const fewer = Object.fromEntries(Object.entries(needed).filter(([other]) => other !== path));
    const again = (await attempt(fewer, false))?.fault;
    if (again?.kind === found.kind) [needed, fault] = [fewer, again];
  }
  return toScanFailure(fault, needed);
}

/** Plays each control across its range, then corners. The ends come first, in case time runs out. */
export async function scanControls(
  controls: Control[],
  start: Trial,
  attempt: TrialRunner,
  { isEffect, notes, louderDb }: ScanVariants,
): Promise<Scan> {
  const play = async (
    control: Control,
    values: number[],
    others: Params = {},
    variant?: Variant,
  ): Promise<Sweep> => {
    const trials = values.map(async (value) => {
      const trial = await attempt({ ...others, [control.path]: value }, true, variant);
      return trial ? [{ ...trial, value }] : [];
    });
    return (await Promise.all(trials)).flat();
  };
  const endsOf = (control: Control) => [valuesToScan(control)[0]!, valuesToScan(control).at(-1)!];
  const onNotes = (settings: Params[], wantsTraits = false) =>
    Promise.all(
      notes.flatMap((note) =>
        settings.map(async (at) => ({ note, at, trial: await attempt(at, wantsTraits, { note }) })),
      ),
    );
  const [plainNotes, ends, middles, corners, endNotes] = await Promise.all([
    onNotes([{}], true),
    Promise.all(controls.map((control) => play(control, endsOf(control)))),
    Promise.all(controls.map((control) => play(control, valuesToScan(control).slice(1, -1)))),
    Promise.all(
      chooseCorners(controls).map(async (at) => ({ at, trial: await attempt(at, false) })),
    ),
    onNotes(controls.flatMap((it) => endsOf(it).map((value) => ({ [it.path]: value })))),
  ]);
  const sweeps = ends.map((two, i) => [...two, ...middles[i]!].sort((a, b) => a.value - b.value));

  const failures = start.fault ? [toScanFailure(start.fault, {})] : [];
  const isKnown = (kind: Fault['kind'], at: Params) =>
    failures.some(
      (it) => it.kind === kind && Object.entries(it.params).every(([path, to]) => at[path] === to),
    );
  controls.forEach(({ path }, index) => {
    // For each kind of fault, the value nearest an end of the range.
    const faulty = [...ends[index]!.toReversed(), ...middles[index]!];
    for (const kind of new Set(faulty.map(({ fault }) => fault?.kind))) {
      const { fault, value } = faulty.find((it) => it.fault?.kind === kind)!;
      if (fault && !isKnown(fault.kind, {})) failures.push(toScanFailure(fault, { [path]: value }));
    }
  });
  for (const { at, trial } of corners) {
    const fault = trial?.fault;
    if (!fault || isKnown(fault.kind, at)) continue;
    // Loud corners are many and alike, so a few stand for the rest.
    const alike = failures.filter(({ kind }) => kind === fault.kind).length;
    if (alike < (fault.kind === 'clipping' ? 2 : 4))
      failures.push(await narrowFailure(attempt, at, fault));
  }

  for (const { note, at, trial } of [...plainNotes, ...endNotes]) {
    const fault = trial?.fault;
    if (fault && !isKnown(fault.kind, at)) failures.push(toScanFailure(fault, at, note));
  }
  for (const { note, trial } of plainNotes) {
    const mistuned = trial?.traits?.f0Hz && outOfTune(trial.traits.f0Hz, note);
    if (mistuned) failures.push(toScanFailure({ ...mistuned, kind: 'out_of_tune' }, {}, note));
  }

  const othersAt = (position: number) =>
    Object.fromEntries(
      controls.map((it) => [it.path, isSwitch(it) ? Math.round(position) : valueAt(it, position)]),
    );
  const acts = async (...tries: Promise<Sweep>[]) =>
    (await Promise.all(tries)).some((it) => it.length > 1 && !isInert(it));
  /** A control that did nothing is tried louder, with the others moved, and on other notes. */
  const effects = controls.map(async (control, index) => {
    const sweep = sweeps[index]!;
    const said = (actsWhen?: string, isDead = false) => ({
      scanned: describeSweep(control, sweep, { isEffect, actsWhen }),
      isDead,
    });
    if (sweep.length < 2 || !isInert(sweep)) return said();
    const both = endsOf(control);
    const louder = louderDb === undefined ? undefined : { inputDb: louderDb };
    const loud = louder ? await play(control, both, {}, louder) : [];
    if (louder && loud.length > 1 && !isInert(loud)) {
      // Clipping at a level that nobody asked for is no finding.
      const scanned = describeSweep(
        control,
        loud.map((it) => ({ ...it, fault: null })),
        { isEffect },
      );
      const effect = `Nothing at this level, so the input was raised to ${signed(louder.inputDb)} dB. ${scanned.effect}`;
      return { scanned: { ...scanned, effect }, isDead: false };
    }
    const positions = controls.length > 1 ? [0.4, 0.9] : [];
    if (await acts(...positions.map((at) => play(control, both, othersAt(at)))))
      return said('once other controls have moved');
    if (await acts(...notes.map((note) => play(control, both, {}, { note }))))
      return said('on other notes');
    return said(
      undefined,
      sweep.some(({ traits }) => traits),
    );
  });
  const outcomes = await Promise.all(effects);
  const rank = ({ kind }: ScanFailure) => Object.keys(faultVerbs).indexOf(kind);
  return {
    controls: outcomes.map(({ scanned }) => scanned),
    inert: outcomes.flatMap(({ scanned, isDead }) => (isDead ? scanned.path : [])),
    failures: failures.sort((a, b) => rank(a) - rank(b)).slice(0, mostFailures),
    corners: corners.filter(({ trial }) => trial).length,
  };
}
