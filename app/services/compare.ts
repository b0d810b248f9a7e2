import { Failure } from '../../shared/contract/errors';
import { limits } from '../../shared/contract/limits';
import type { Side } from '../../shared/contract/tools/compare';
import type { Take } from '../../shared/contract/tools/take';
import { framesOf } from '../../shared/engine/analysis/audio';
import { findChanges, sayChanges } from '../../shared/engine/analysis/changes';
import { sayTime } from '../../shared/engine/analysis/words';
import { describeComparison, type MeasuredSide } from '../../shared/engine/measure/compare';
import { type ListenOutcome, listenToTake } from '../../shared/engine/measure/listen';
import { echoTake, type Patch, type PreparedTake } from '../../shared/engine/measure/take';
import { defaultSampleRate } from '../../shared/engine/player/plan';
import type { JobOptions } from '../../shared/engine/workers/pool';
import { findVersion } from '../workspace/sessions';
import type { Call } from './call';
import type { Context } from './context';
import { prepareListen } from './listening';
import { openRecording, type Recording } from './open-recording';
import { loadPatch } from './patch';
import { startTimeBudget } from './time-budget';

type CompareCall = Pick<Call, 'files' | 'signal'>;

/** A side that has been found: a sound, or a patch with the take that is meant for it. */
type Opened = { name: string } & ({ recording: Recording } | { patch: Patch; take: Take });

/** A minute of stereo at 96 kHz. Of longer sounds only the start is compared. */
const mostSamples = 11_520_000;

async function openSide(
  app: Context,
  side: Side,
  shared: Take,
  call: CompareCall,
): Promise<Opened> {
  const { path, sound, ...own } = side;
  if (path !== undefined || sound !== undefined) {
    if (Object.keys(own).length > 0) {
      const message = `A side is a sound or a patch, but this has ${Object.keys(side).join(' and ')}.`;
      throw new Failure('invalid_args', message, 'Give path or sound alone.');
    }
    const recording = await openRecording(app, { path, sound }, call);
    return { name: recording.name, recording };
  }
  // A side that names its own file does not inherit the call's version.
  const take = { ...shared, ...(own.filename !== undefined && { sha1: undefined }), ...own };
  const patch = await loadPatch(app, take, { signal: call.signal, precision: take.precision });
  const number = findVersion(app.store.workspace, patch)?.number;
  const name = [
    patch.filename,
    number !== undefined && `version ${number}`,
    take.preset !== undefined && `preset ${JSON.stringify(take.preset)}`,
    own.precision !== undefined && `${own.precision} precision`,
  ];
  return { name: name.filter(Boolean).join(', '), patch, take };
}

/** Names the side that a failure comes from. */
const onSide = <T>(index: number, work: Promise<T>) =>
  work.catch((thrown: unknown) => {
    const { code, message, hint } = Failure.from(thrown);
    throw new Failure(code, `In ${index === 0 ? 'a' : 'b'}: ${message}`, hint);
  });

/** A sound sets the rate and the length, unless the take does. Two patches get the longer take. */
async function chooseSpan(app: Context, sides: Opened[], take: Take, call: CompareCall) {
  const sounds = sides.flatMap((side) => ('recording' in side ? side.recording.audio : []));
  const ownRate = sounds.map((it) => it.sampleRate).find((hz) => hz >= 8000 && hz <= 192_000);
  const sampleRate = Math.round(take.sampleRate ?? ownRate ?? defaultSampleRate);
  const lengthsMs = sounds.map((audio) => (1000 * framesOf(audio)) / audio.sampleRate);
  for (const [index, side] of sides.entries()) {
    if (sounds.length > 0 || !('patch' in side)) continue;
    const prepared = await onSide(index, prepareListen(app, side.patch, side.take, call));
    lengthsMs.push(prepared.take.durationMs ?? 0);
  }
  const wantedMs = take.durationMs ?? Math.max(...lengthsMs);
  const channels = Math.max(0, ...sounds.map((audio) => audio.channels.length));
  const mostMs = Math.min(limits.renderMs, (1000 * mostSamples) / sampleRate / channels);
  const durationMs = sounds.length > 0 ? Math.min(wantedMs, mostMs) : wantedMs;
  const cut = durationMs < wantedMs ? [`Only the first ${sayTime(durationMs)} were compared.`] : [];
  return { sampleRate, durationMs, warnings: cut };
}

type Measured = MeasuredSide & { warnings: string[]; prepared?: PreparedTake };

async function measureSide(
  app: Context,
  side: Opened,
  span: { sampleRate: number; durationMs: number },
  call: CompareCall,
  job: () => JobOptions,
): Promise<Measured> {
  const { name } = side;
  const { sampleRate, durationMs } = span;
  if ('recording' in side) {
    const { recording } = side;
    const frames = Math.max(1, Math.round((durationMs * sampleRate) / 1000));
    const channels = (await recording.at(sampleRate)).channels.map((it) => it.slice(0, frames));
    const read = await app.render.run(
      (worker) => worker.analyzeRecording({ sampleRate, channels }),
      job(),
    );
    const isResampled = recording.audio.sampleRate !== sampleRate;
    const resampled = `${name} was resampled to ${sampleRate} Hz, which leaves a residual of its own.`;
    return {
      ...read,
      name,
      warnings: [...recording.warnings, ...(isResampled ? [resampled] : [])],
    };
  }
  const usual = await prepareListen(app, side.patch, { ...side.take, sampleRate }, call);
  // The gestures stay those of the usual take, so that a patch nulls against its own listen.
  const resolved = await prepareListen(app, side.patch, { ...usual.take, durationMs }, call);
  // Both are played exactly as told. A switch that was turned on for one would hide a difference.
  const prepared = { ...resolved, open: undefined };
  const { report, audio } = await listenToTake(app.render, prepared, { samples: true }, job());
  if (!audio) throw Failure.from(new Error('The render gave no samples.'));
  return { name, report, audio, prepared, warnings: prepared.warnings };
}

function werePlayedAlike({ take: a }: PreparedTake, { take: b }: PreparedTake): boolean {
  const gestures = ({ notes, script, input }: Take) => JSON.stringify([notes, script, input]);
  return gestures(a) === gestures(b);
}

/** Plays or reads two sides, and subtracts one from the other. */
export async function compareSides(
  app: Context,
  { a: sideA, b: sideB, ...take }: Take & { a: Side; b: Side },
  call: CompareCall,
  wanted: 'picture' | 'studio' | 'neither',
) {
  const { job, until } = startTimeBudget(call);
  const opened = await Promise.all(
    [sideA, sideB].map((side, index) => onSide(index, openSide(app, side, take, call))),
  );
  const span = await chooseSpan(app, opened, take, call);
  const [a, b] = (await Promise.all(
    opened.map((side, index) => onSide(index, measureSide(app, side, span, call, job))),
  )) as [Measured, Measured];
  const { test, ...drawn } = await app.render.run(
    (worker) => worker.compareAudio(a.audio, b.audio, wanted),
    job(),
  );

  const warnings = [...span.warnings, ...new Set([...a.warnings, ...b.warnings])];
  if (a.prepared && b.prepared) {
    const jobs = [a.prepared.renderJob, b.prepared.renderJob];
    if (Date.now() > until) warnings.push('No time was left to measure the CPU. Lower durationMs.');
    else [a.cost, b.cost] = await app.render.run((worker) => worker.measureCosts(jobs), job());
    if (!werePlayedAlike(a.prepared, b.prepared)) {
      warnings.push(
        'Each was played in its own usual way. Give notes, script or input to play them alike.',
      );
    }
  }
  const comparison = describeComparison(a, b, test);
  const identify = ({ prepared }: Measured) =>
    prepared && { filename: prepared.patch.filename, sha1: prepared.patch.sha1 };
  const played = b.prepared ?? a.prepared;
  const reply = {
    ...comparison,
    a: { ...comparison.a, ...identify(a) },
    b: { ...comparison.b, ...identify(b) },
    ...(played && { filename: played.patch.filename, take: echoTake(played) }),
    ...(warnings.length > 0 && { warnings }),
  };
  return { reply, ...drawn, sounds: { a: a.audio, b: b.audio } };
}

/** What an edit changed, as a sentence. Where the reports say little, the samples are compared. */
export async function describeEdit(
  { render }: Pick<Context, 'render'>,
  { report: before, audio: a }: Pick<ListenOutcome, 'report' | 'audio'>,
  { report: after, audio: b }: Pick<ListenOutcome, 'report' | 'audio'>,
  options: Partial<JobOptions>,
): Promise<string> {
  const saysLittle = findChanges(before, after).every(({ aspect }) => aspect === 'loudness');
  const test =
    saysLittle && a && b && a.sampleRate === b.sampleRate
      ? await render.run((worker) => worker.nullTest(a, b), options).catch(() => undefined)
      : undefined;
  return sayChanges(before, after, test);
}
