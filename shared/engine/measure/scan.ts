import type { Params } from '../../contract/tools/fields';
import type { ScanFailure, ScannedControl } from '../../contract/tools/measure';
import { sayList } from '../../contract/wording';
import { type Control, isSwitch } from '../player/controls';
import { fromPosition, snap } from '../player/scale';
import { type Sweep, describeSweep, faultVerbs, isInert } from './sweep';
import type { Fault, Trial } from './trial';

const mostOptions = 12;
const cornerCount = 24;
const mostFailures = 12;

/** Plays the patch with some values changed. It gives null once time has run out. */
export type TrialRunner = (changes: Params, wantsTraits: boolean) => Promise<Trial | null>;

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

function toScanFailure({ kind, message, hint }: Fault, params: Params): ScanFailure {
  const where = sayChanges(params);
  const cause = where ? `With ${where}` : 'At the values that it starts from';
  return { kind, params, message: `${cause}: ${message}`, hint };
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
): Promise<Scan> {
  const play = async (control: Control, values: number[], others: Params = {}): Promise<Sweep> => {
    const trials = values.map(async (value) => {
      const trial = await attempt({ ...others, [control.path]: value }, true);
      return trial ? [{ ...trial, value }] : [];
    });
    return (await Promise.all(trials)).flat();
  };
  const endsOf = (control: Control) => [valuesToScan(control)[0]!, valuesToScan(control).at(-1)!];
  const [ends, middles, corners] = await Promise.all([
    Promise.all(controls.map((control) => play(control, endsOf(control)))),
    Promise.all(controls.map((control) => play(control, valuesToScan(control).slice(1, -1)))),
    Promise.all(
      chooseCorners(controls).map(async (at) => ({ at, trial: await attempt(at, false) })),
    ),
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

  const othersAt = (position: number) =>
    Object.fromEntries(
      controls.map((it) => [it.path, isSwitch(it) ? Math.round(position) : valueAt(it, position)]),
    );
  const effects = controls.map(async (control, index) => {
    const sweep = sweeps[index]!;
    const doubted = sweep.length > 1 && isInert(sweep) && controls.length > 1;
    const elsewhere = (doubted ? [0.4, 0.9] : []).map((at) =>
      play(control, endsOf(control), othersAt(at)),
    );
    const acts = (await Promise.all(elsewhere)).some((it) => it.length > 1 && !isInert(it));
    const isDead = sweep.length > 1 && !acts && isInert(sweep) && sweep.some((it) => it.traits);
    return { scanned: describeSweep(control, sweep, acts), isDead };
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
