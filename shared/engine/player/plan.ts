import { Failure } from '../../contract/errors';
import { formatBytes, limits } from '../../contract/limits';
import type { Params } from '../../contract/tools/fields';
import type { Input, Take, TestSignal } from '../../contract/tools/take';
import { sayClauses } from '../../contract/wording';
import { type Playable, countOutputs } from './assemble';
import { resolveControl } from './control-paths';
import { type Control, listControls, takesNotes } from './controls';
import { type TimedNote, noteEvents } from './notes';
import { clamp } from './scale';
import { signalDefaults } from './signals';
import { noteValue } from './voicing';

/** Something that happens on one frame of a render. */
export type PlanEvent = TimedNote | { frame: number; type: 'set'; path: string; value: number };

/** `recording` stands for a sound or a file, whose samples travel beside the plan. */
export type PlanInput =
  TestSignal | { type: 'recording'; levelDb?: number } | { type: 'constant'; value: number };

/** A take with nothing left to decide: plain data, with whole paths and times in frames. */
export interface Plan {
  sampleRate: number;
  frames: number;
  /** How many of the patch's outputs are kept. */
  channels: number;
  voices: number;
  /** Set before the first frame, over the defaults. */
  values: Params;
  /** In the order in which they apply. */
  events: PlanEvent[];
  /** One for each of the patch's inputs, or one for all of them. */
  inputs: PlanInput[];
}

/** What the take itself leaves open. */
export interface PlanContext {
  /** The values to start from. Those of controls that the patch no longer has are skipped. */
  values: Params;
  voices: number;
  durationMs: number;
  /** The channels that the caller wants; by default, all that the patch has. */
  channels?: number | undefined;
}

/** The rate of a take that names none. */
export const defaultSampleRate = 48_000;

const mostListed = 5;

function checkLimits(take: Take, durationMs: number, bytes: number): void {
  const events = (take.script?.length ?? 0) + (take.notes?.length ?? 0);
  if (durationMs > limits.renderMs) {
    const message = `The render would last ${durationMs} ms; the limit is ${limits.renderMs} ms.`;
    throw new Failure('too_large', message, 'Lower durationMs.');
  }
  if (events > limits.renderEvents) {
    const message = `The take has ${events} events; the limit is ${limits.renderEvents}.`;
    throw new Failure('too_large', message, 'Shorten script and notes, or render in parts.');
  }
  if (bytes > limits.renderBytes) {
    const message = `The render would hold ${formatBytes(bytes)} of samples; the limit is ${formatBytes(limits.renderBytes)}.`;
    throw new Failure('too_large', message, 'Lower durationMs, sampleRate or channels.');
  }
}

/** A take's `inputs`, or its `input` as a list of one. */
export const listInputs = ({ input, inputs }: Take): Input[] =>
  inputs ?? [input ?? { type: 'silence' }];

function checkInputs({ input, inputs }: Take, count: number): void {
  if (input && inputs) {
    const hint = 'Give input for all of them alike, or inputs with one for each.';
    throw new Failure('invalid_args', 'The take has both input and inputs.', hint);
  }
  if (!inputs || count === 0 || inputs.length === count) return;
  throw new Failure(
    'invalid_args',
    `The patch has ${count} input${count === 1 ? '' : 's'}, and the take gives ${inputs.length}.`,
    'Give one for each, with {"type": "silence"} for any that is not used.',
  );
}

function planInput({ type, hz = signalDefaults.hz, levelDb, value }: Input): PlanInput {
  if (type === 'constant') {
    if (value !== undefined) return { type, value };
    const hint = 'Give it as {"type": "constant", "value": 0.5}.';
    throw new Failure('invalid_args', 'An input of type constant needs a value.', hint);
  }
  if (type === 'file' || type === 'sound') return { type: 'recording', levelDb };
  if (type === 'silence' || type === 'impulse') return { type };
  return { type, ...(type === 'sine' && { hz }), levelDb: levelDb ?? signalDefaults.levelDb };
}

/** The paths in `paramSetup` that the notes set, each time to another value. */
function replacedByNotes(controls: Control[], take: Take, { events }: Plan): string[] {
  const struck = events.filter((event) => event.type === 'noteOn');
  return Object.entries(take.paramSetup ?? {}).flatMap(([asked, given]) => {
    const { role, path } = resolveControl(controls, asked);
    if (!role || role === 'gate' || struck.length === 0) return [];
    const isKept = struck.some(
      ({ note, velocity }) => Math.abs(noteValue(role, note, velocity) - given) < 1e-3,
    );
    return isKept ? [] : path;
  });
}

/** What the take asks for that will not be heard. */
function listUnheardRequests(
  program: Playable,
  controls: Control[],
  take: Take,
  plan: Plan,
): string[] {
  const { inputs, sampleRate } = plan;
  const hasInputs = program.process.description.inputs > 0;
  const replaced = replacedByNotes(controls, take, plan);
  const outputs = countOutputs(program, plan.voices);
  return [
    program.effect &&
      plan.voices === 0 &&
      'effect is left out, since it runs only with voices. Give notes and polyVoices to hear it.',
    take.notes?.length &&
      !takesNotes(controls) &&
      'The notes set nothing: the patch has no control named freq, key, gain, vel or gate.',
    replaced.length > 0 &&
      `The notes replace what paramSetup gave ${replaced.join(', ')}. Change their note or velocity instead.`,
    inputs.some(({ type }) => type !== 'silence') &&
      !hasInputs &&
      'The input is not used: the patch has no inputs.',
    inputs.some((it) => it.type === 'sine' && (it.hz ?? 0) >= sampleRate / 2) &&
      `The input sine aliases: keep it under ${sampleRate / 2} Hz, half the sample rate.`,
    outputs > plan.channels &&
      `Dropped channels: the patch has ${outputs} outputs, and only ${plan.channels} ${plan.channels === 1 ? 'is' : 'are'} kept.`,
  ].filter((warning) => typeof warning === 'string');
}

/** Resolves a take against a program. It throws for an unknown path, and past a limit. */
export function planTake(
  program: Playable,
  take: Take,
  context: PlanContext,
): { plan: Plan; warnings: string[] } {
  const { voices } = context;
  const outputs = countOutputs(program, voices);
  const sampleRate = Math.round(take.sampleRate ?? defaultSampleRate);
  const frameAt = (ms: number) => Math.round((ms * sampleRate) / 1000);
  const durationMs = take.durationMs ?? context.durationMs;
  const frames = Math.max(1, frameAt(durationMs));
  const wanted = context.channels ?? Math.min(outputs, limits.renderChannels);
  checkInputs(take, program.process.description.inputs);
  const held = Math.max(wanted, take.inputs?.length ?? 0);
  checkLimits(take, durationMs, frames * held * Float32Array.BYTES_PER_ELEMENT);

  const controls = listControls(program);
  const clamped = new Set<string>();
  const settle = (asked: string, given: number) => {
    const control = resolveControl(controls, asked);
    const value = clamp(control, given);
    if (value !== given) clamped.add(`${control.path} from ${given} to ${value}`);
    return { path: control.path, value };
  };
  const starting = new Map(Object.entries(context.values));
  for (const [asked, given] of Object.entries(take.paramSetup ?? {})) {
    const { path, value } = settle(asked, given);
    starting.set(path, value);
  }
  const values: Params = {};
  for (const control of controls) {
    const value = starting.get(control.path) ?? control.init;
    if (value !== control.init) values[control.path] = clamp(control, value);
  }

  const { script = [], notes = [] } = take;
  const sets = script.map(({ atMs, path, value }): PlanEvent => ({
    frame: frameAt(atMs),
    type: 'set',
    ...settle(path, value),
  }));
  const plan: Plan = {
    sampleRate,
    frames,
    channels: Math.min(outputs, wanted),
    voices,
    values,
    // The sort is stable, so events on one frame keep the order given, with values before notes.
    events: [...sets, ...noteEvents(notes, frameAt)]
      .filter(({ frame }) => frame < frames)
      .sort((a, b) => a.frame - b.frame),
    inputs: listInputs(take).map(planInput),
  };

  const warnings = listUnheardRequests(program, controls, take, plan);
  if (clamped.size > 0)
    warnings.push(`Values were clamped: ${sayClauses([...clamped], mostListed)}.`);
  const late = [...script, ...notes].filter(({ atMs = 0 }) => frameAt(atMs) >= frames);
  if (late.length > 0) {
    const times = sayClauses([...new Set(late.map(({ atMs = 0 }) => `${atMs} ms`))], mostListed);
    warnings.push(`Events past the end (${durationMs} ms) were not played: at ${times}.`);
  }
  return { plan, warnings };
}

/** Why changing a control's starting value is of no use in this plan; null if the control may move. */
export function whyFixed({ path, part, role, kind, min, max }: Control, plan: Plan): string | null {
  if (part === 'effect' && plan.voices === 0) return 'effect runs only with voices';
  if (role && plan.events.some(({ type }) => type === 'noteOn')) return 'the notes set it';
  if (plan.events.some((event) => event.type === 'set' && event.path === path)) {
    const isTrigger = kind === 'button' || role === 'gate';
    return isTrigger ? 'it is pressed to play the patch' : 'the script sets it';
  }
  return min === max ? 'its range is a single value' : null;
}
