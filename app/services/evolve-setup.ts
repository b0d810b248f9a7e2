import type { z } from 'zod';
import { Failure } from '../../shared/contract/errors';
import type { Params } from '../../shared/contract/tools/fields';
import type { Goals, searchTools } from '../../shared/contract/tools/search';
import type { Take } from '../../shared/contract/tools/take';
import { sayList } from '../../shared/contract/wording';
import { clamp, round } from '../../shared/engine/analysis/audio';
import { keyOfHz } from '../../shared/engine/analysis/notes';
import { isBroken } from '../../shared/engine/analysis/summary';
import { sayTime } from '../../shared/engine/analysis/words';
import { completeTake } from '../../shared/engine/measure/default-take';
import { takeLikeRecording } from '../../shared/engine/measure/recording-take';
import { defaultSampleRate } from '../../shared/engine/player/plan';
import { type Axis, controlAxis, searchMargin } from '../../shared/engine/search/axes';
import type { Objective, Problem } from '../../shared/engine/search/objectives';
import { playingAxes } from '../../shared/engine/search/playing';
import type { Call } from './call';
import type { Context } from './context';
import { prepareListen } from './listening';
import { openRecording } from './open-recording';
import { type Patch, loadPatch } from './patch';
import { type SearchSpace, createSearchSpace } from './search-space';

export type EvolveArgs = z.output<typeof searchTools.evolve.input>;

/** The objective of an evolve, and what it may move. */
export interface EvolveSetup {
  space: SearchSpace;
  objective: Objective;
  /** The objective in a few words: `horn.wav`, `the goals`. */
  name: string;
  hz: number | null;
  axes: Axis[];
  start: Params;
}

type ResolvedObjective = Pick<EvolveSetup, 'objective' | 'name' | 'hz'> & {
  take: Take;
  warnings: string[];
  /** The recording's length, where how it was played is a guess. */
  guessedMs?: number;
};

type RecordedTarget = NonNullable<EvolveArgs['targets']>[number];

/** Without durationMs, no more of a recording is compared: each second slows every evaluation. */
const usualLengthMs = 4000;
const longestLengthMs = 10_000;

async function recordingObjective(
  app: Context,
  patch: Patch,
  take: Take,
  target: RecordedTarget,
  call: Call,
) {
  const recording = await openRecording(app, target, call);
  const name = recording.name.replace(/^.*[/\\]/, '');
  const own = recording.audio.sampleRate;
  const sampleRate = Math.round(take.sampleRate ?? (own === 44_100 ? own : defaultSampleRate));
  const whole = await recording.at(sampleRate);
  const longestMs = Math.min(take.durationMs ?? usualLengthMs, longestLengthMs);
  const { audio, profile } = await app.render.run((worker) => worker.readTarget(whole, longestMs), {
    signal: call.signal,
  });
  const { f0Hz: hz, issues } = profile.report;
  if (isBroken(issues.filter(({ kind }) => kind !== 'runaway'))) {
    const message = `${name} cannot be a target. ${issues[0]?.message ?? ''}`;
    throw new Failure('invalid_args', message, 'Give a recording of the sound that you want.');
  }

  const imitation = takeLikeRecording(patch.program, { ...take, sampleRate }, profile, {
    ...target,
    name,
  });
  const completed = imitation.take;
  const isGuessed = !take.notes && !take.script && target.note === undefined;
  const warnings = [
    ...recording.warnings,
    profile.durationMs >= longestMs &&
      take.durationMs === undefined &&
      `Only the first ${sayTime(longestMs)} of ${name} are compared; durationMs allows up to ${sayTime(longestLengthMs)}.`,
    ...imitation.warnings,
    completed.input &&
      !take.input &&
      `The patch is fed the test phrase. Give as input the dry sound from which ${name} was made.`,
  ].filter((warning) => typeof warning === 'string');
  const objective = { kind: 'recording', audio, highHz: 0.48 * own } as const;
  return {
    objective,
    name,
    hz,
    take: completed,
    warnings,
    ...(isGuessed && { guessedMs: profile.durationMs }),
  };
}

/** The first recording's objective, with the others in it. Each is played at its own note. */
async function recordingsObjective(
  app: Context,
  patch: Patch,
  take: Take,
  [target, ...rest]: [RecordedTarget, ...RecordedTarget[]],
  call: Call,
): Promise<ResolvedObjective> {
  const first = await recordingObjective(app, patch, take, target, call);
  if (rest.length === 0) return first;
  const { guessedMs, warnings, ...resolved } = first;
  const others: Problem[] = [];
  const names = [first.name];
  for (const other of rest) {
    const next = await recordingObjective(app, patch, take, other, call);
    const { renderJob } = await prepareListen(app, patch, next.take, call);
    others.push({ renderJob, objective: next.objective });
    warnings.push(...next.warnings);
    names.push(next.name);
  }
  return {
    ...resolved,
    objective: { ...first.objective, others },
    name: sayList(names, 1),
    warnings: [...new Set(warnings)],
  };
}

/** An instrument is played at the pitch that is asked for, and long enough for the times. */
function goalsObjective({ program }: Patch, take: Take, goals: Goals): ResolvedObjective {
  if (goals.rt60S !== undefined && program.process.description.inputs === 0) {
    const message = 'rt60S is a goal for an effect, and the patch has no inputs.';
    throw new Failure('invalid_args', message, 'For an instrument, give releaseMs.');
  }
  const { f0Hz: hz = null, attackMs = 0, releaseMs = 0 } = goals;
  const completed = completeTake(program, take);
  const [usual] = take.notes ? [] : (completed.notes ?? []);
  const longerHold = take.durationMs ? 0 : Math.max(0, 2 * attackMs - (usual?.holdMs ?? 1000));
  const longerTail = take.durationMs ? 0 : Math.max(0, 1.5 * releaseMs - 1500);
  completed.durationMs += Math.ceil(longerHold + longerTail);
  if (usual) {
    const note = hz === null ? usual.note : round(clamp(keyOfHz(hz), 0, 127), 2);
    completed.notes = [{ ...usual, note, holdMs: (usual.holdMs ?? 0) + longerHold }];
  }
  return {
    objective: { kind: 'goals', goals },
    name: 'the goals',
    hz,
    take: completed,
    warnings: [],
  };
}

function checkObjective({ targetPath, targetSound, targets, goals, notes }: EvolveArgs): void {
  if (targets && notes) {
    const hint = 'Leave notes out, and give each target its note and velocity.';
    throw new Failure('invalid_args', 'evolve takes either targets or notes.', hint);
  }
  if ([targetPath, targetSound, targets, goals].filter((it) => it !== undefined).length > 1) {
    const message = 'evolve takes only one of targetPath, targetSound, targets and goals.';
    throw new Failure(
      'invalid_args',
      message,
      'Evolve toward the recording first, and then toward goals.',
    );
  }
  if (goals && Object.keys(goals).length === 0) {
    const hint =
      'Give a goal, such as {"centroidHz": 1200}, or leave goals out to get a clean verdict.';
    throw new Failure('invalid_args', 'goals is empty.', hint);
  }
}

/** Turns the arguments of evolve into an objective, a take and the axes to search. */
export async function prepareEvolve(
  app: Context,
  args: EvolveArgs,
  call: Call,
): Promise<EvolveSetup> {
  checkObjective(args);
  const { paths, seed, apply, waitMs, budgetMs, maxEvaluations, workers, ...rest } = args;
  const { targetPath, targetSound, targets, goals, ...asked } = rest;
  const patch = await loadPatch(app, asked, { signal: call.signal, precision: asked.precision });
  let resolved: ResolvedObjective = {
    objective: { kind: 'clean' },
    name: 'a clean verdict',
    hz: null,
    take: asked,
    warnings: [],
  };
  if (goals) resolved = goalsObjective(patch, asked, goals);
  const [first = { path: targetPath, sound: targetSound }, ...others] = targets ?? [];
  if ((targets ?? targetPath ?? targetSound) !== undefined)
    resolved = await recordingsObjective(app, patch, asked, [first, ...others], call);

  const { take, warnings, guessedMs, ...target } = resolved;
  const space = createSearchSpace(app, await prepareListen(app, patch, take, call), paths);
  space.warnings.push(...warnings);
  const playing = guessedMs === undefined ? null : playingAxes(space.renderJob, guessedMs);
  const axes = [
    ...space.free.map((control) => controlAxis(control, searchMargin)),
    ...(playing?.axes ?? []),
  ];
  return { ...target, space, axes, start: { ...space.start, ...playing?.start } };
}
