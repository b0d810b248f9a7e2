import { Failure } from '../../contract/errors';
import { limits } from '../../contract/limits';
import { chartKeyboard } from '../analysis/keyboard/charts';
import { describeKeyboard } from '../analysis/keyboard/describe';
import { judgeKeyboard } from '../analysis/keyboard/judge';
import { sayTime, sentence } from '../analysis/words';
import { type Control, isInstrument } from '../player/controls';
import { defaultVelocity } from '../player/notes';
import type { PlanEvent } from '../player/plan';
import type { RenderJob } from '../player/render';
import type { RenderService } from '../workers/render-service';
import { findKeyRange } from './default-take';
import { asListened } from './listen';
import { type PreparedTake, echoTake } from './take';
import { type ScanBudget, TrialQueue } from './trial-queue';

/** Which notes to play. By default every key from C2 to C7 that the patch's range has. */
export interface Keyboard {
  from?: number | undefined;
  to?: number | undefined;
  step?: number | undefined;
  /** By default, that of the take's note. */
  velocities?: number[] | undefined;
  toleranceCents?: number | undefined;
}

const [lowestKey, highestKey] = [36, 96];
const defaultToleranceCents = 10;

function listKeys(controls: Control[], { step = 1, ...asked }: Keyboard): number[] {
  const [low, high] = findKeyRange(controls)!;
  // A range that lies wholly outside the usual keys is played as it is.
  const [first, last] =
    low > highestKey || high < lowestKey || low > high
      ? [Math.min(low, high), high]
      : [Math.max(low, lowestKey), Math.min(high, highestKey)];
  const from = asked.from ?? Math.min(first, asked.to ?? first);
  const to = asked.to ?? Math.max(last, from);
  if (to < from) {
    throw new Failure('invalid_args', `from (${from}) is above to (${to}).`, 'Swap them.');
  }
  return Array.from({ length: 1 + Math.floor((to - from) / step) }, (_, i) => from + i * step);
}

/** The ends first, then ever finer, so that a scan that runs out of time still spans its keys. */
function coarseToFine(keys: number[]): number[] {
  const rank = (at: number) => (at === 0 || at === keys.length - 1 ? keys.length : at & -at);
  return [...keys.keys()].sort((a, b) => rank(b) - rank(a)).map((at) => keys[at]!);
}

/** The take's first note, and the means to play any other in its place. */
function isolateNote({ patch, renderJob }: PreparedTake) {
  const { events, frames, sampleRate } = renderJob.plan;
  const setByNotes = new Set(patch.controls.flatMap(({ path, role }) => (role ? path : [])));
  const sets = events.filter((it) => it.type === 'set' && !setByNotes.has(it.path));
  const values = Object.fromEntries(
    Object.entries(renderJob.plan.values).filter(([path]) => !setByNotes.has(path)),
  );
  const on = events.find((it) => it.type === 'noteOn');
  const off = events.find((it) => it.type === 'noteOff' && it.note === on?.note);
  const [start, end] = on ? [on.frame, off?.frame ?? frames] : [0, Math.ceil(frames / 2)];
  const play = (note: number, velocity: number): RenderJob => {
    const played: PlanEvent[] = [
      ...sets,
      { frame: start, type: 'noteOn', note, velocity },
      { frame: end, type: 'noteOff', note },
    ];
    const events = played.filter(({ frame }) => frame < frames).sort((a, b) => a.frame - b.frame);
    return { ...renderJob, plan: { ...renderJob.plan, values, events } };
  };
  const msOf = (count: number) => sayTime((1000 * count) / sampleRate);
  const timing = `each held for ${msOf(end - start)} and heard for ${msOf(frames - start)}`;
  return { note: on?.note ?? 60, velocity: on?.velocity ?? defaultVelocity, play, timing };
}

function checkInstrument({ patch: { controls, filename, program } }: PreparedTake): void {
  const isEffect = program.process.description.inputs > 0 && !isInstrument(controls);
  if (findKeyRange(controls) && !isEffect) return;
  throw new Failure(
    'invalid_args',
    `${filename} is no instrument: ${isEffect ? 'it has inputs and no gate' : 'it has no control named freq or key'}.`,
    isEffect
      ? 'Call measure_response to see what it does at each frequency.'
      : 'Take its pitch from hslider("freq", 440, 20, 8000, 0.01) and its trigger from button("gate").',
  );
}

/** The reply of `scan_notes`, and its charts. Each note is played by itself, from a fresh state. */
export async function scanNotes(
  render: RenderService,
  given: PreparedTake,
  keyboard: Keyboard,
  budget: ScanBudget,
) {
  checkInstrument(given);
  const { patch, warnings } = given;
  const keys = listKeys(patch.controls, keyboard);
  const usual = isolateNote(given);
  const velocities = [...new Set(keyboard.velocities ?? [usual.velocity])].sort((a, b) => a - b);
  const count = keys.length * velocities.length;
  if (count > limits.scannedNotes) {
    const message = `That is ${count} notes; the limit is ${limits.scannedNotes}.`;
    throw new Failure('too_large', message, 'Raise step, or give fewer velocities.');
  }

  const first = await render.run(
    (worker) => worker.noteTrial(usual.play(usual.note, usual.velocity)),
    budget.job(),
  );
  // The fair verdict knows which switch to turn on.
  const heard =
    first.fault?.kind === 'silence' &&
    (await render.run(
      (worker) => worker.listen(given.renderJob, {}, { open: given.open }),
      budget.job(),
    ));
  const prepared = heard ? asListened(given, heard) : given;
  const { play, timing } = isolateNote(prepared);
  const queue = new TrialQueue(render, budget, first.ms);
  const trials = await Promise.all(
    coarseToFine(keys).flatMap((note) =>
      velocities.map((velocity) => queue.run((worker) => worker.noteTrial(play(note, velocity)))),
    ),
  );

  const judged = judgeKeyboard(
    trials.filter((it) => it !== null),
    {
      toleranceCents: keyboard.toleranceCents ?? defaultToleranceCents,
      mayBeKit: patch.controls.some(({ role }) => role === 'key'),
    },
  );
  const late = `time ran out after ${count - queue.skipped} of ${count} notes: raise step, or shorten durationMs`;
  const summary = [
    heard && heard.preface,
    describeKeyboard(judged, timing),
    queue.skipped > 0 && sentence(late),
  ];
  const { notes, failures, issues } = judged;
  return {
    reply: {
      ...{ summary: summary.filter(Boolean).join(' '), issues, failures, notes },
      ...{ sha1: patch.sha1, take: echoTake(prepared), ...(warnings.length > 0 && { warnings }) },
    },
    charts: chartKeyboard(judged),
  };
}
