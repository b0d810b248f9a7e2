import { Failure } from '../../shared/contract/errors';
import type { Take } from '../../shared/contract/tools/take';
import { withDeclaredTake } from '../../shared/engine/measure/declared-take';
import { listInputs } from '../../shared/engine/player/plan';
import { signalDefaults } from '../../shared/engine/player/signals';
import type { Call } from './call';
import type { Context } from './context';
import { loadPatch } from './patch';
import { resolveTake } from './take';
import { startTimeBudget } from './time-budget';

/** Only for placing a take's events; the stimuli have lengths of their own. */
const plannedMs = 5000;

type EffectCall = Pick<Call, 'files' | 'signal'>;

interface Asked extends Take {
  channel?: number | undefined;
  image: boolean;
}

/** Resolves a take for a tool that brings its own signals, and keeps only the inputs that are held. */
async function prepareEffect(
  app: Context,
  { channel, image, ...asked }: Asked,
  call: EffectCall,
  what: string,
) {
  const patch = await loadPatch(app, asked, { signal: call.signal, precision: asked.precision });
  if (patch.program.process.description.inputs === 0) {
    throw new Failure(
      'invalid_args',
      `${patch.filename} has no inputs, so it has no ${what}.`,
      'Call listen to hear it. To measure its filter, reverb or compressor, submit that alone as process.',
    );
  }
  const { paramSetup, inputs } = withDeclaredTake(patch, asked);
  const isHeld = (type: string) => type === 'constant' || type === 'silence';
  const held = inputs?.map((it) => (isHeld(it.type) ? it : { type: 'noise' as const }));
  if (held?.every(({ type }) => isHeld(type))) {
    const hint = 'Give {"type": "noise"}, or any other signal, for each input that takes audio.';
    throw new Failure('invalid_args', 'No input is left for the test signals.', hint);
  }
  const take = { ...asked, paramSetup, input: undefined, inputs: held };
  const prepared = await resolveTake(app, patch, take, call, {
    start: 'live',
    durationMs: plannedMs,
  });
  const { renderJob: job, warnings } = prepared;
  if (channel && channel > job.plan.channels) {
    const message = `There is no channel ${channel}: the patch has ${job.plan.channels}.`;
    throw new Failure('invalid_args', message, 'Count from 1, or leave it out.');
  }
  if (listInputs(asked).some(({ type }) => type === 'file' || type === 'sound')) {
    warnings.push(`The recording is not used: the ${what} is measured with test signals.`);
  }
  return { job, echo: { sha1: patch.sha1, ...(warnings.length > 0 && { warnings }) } };
}

/** Measures an effect's response. Beside the reply it gives the close curve that the studio draws. */
export async function measureResponse(
  app: Context,
  { frequenciesHz, ...asked }: Asked & { frequenciesHz?: number[] | undefined },
  call: EffectCall,
) {
  const budget = startTimeBudget(call);
  const { job, echo } = await prepareEffect(app, asked, call, 'response');
  const { sampleRate, frames } = job.plan;
  const tooHigh = frequenciesHz?.find((hz) => hz > sampleRate / 2);
  if (tooHigh) {
    const message = `${tooHigh} Hz is above ${sampleRate / 2} Hz, half the sample rate.`;
    throw new Failure('invalid_args', message, 'Leave it out, or raise sampleRate.');
  }
  const options = {
    levelDb:
      listInputs(asked).find((it) => it.levelDb !== undefined)?.levelDb ?? signalDefaults.levelDb,
    frequenciesHz,
    channel: asked.channel,
    until: budget.until,
    frames: asked.durationMs && frames,
  };
  const { response, ...drawn } = await app.render.run(
    (worker) => worker.measureResponse(job, options, asked.image),
    budget.job(),
  );
  return { ...drawn, reply: { ...response, ...echo } };
}

/** Measures a compressor, limiter, gate or expander. Beside the reply it gives the charts. */
export async function measureDynamics(app: Context, asked: Asked, call: EffectCall) {
  const budget = startTimeBudget(call);
  const { job, echo } = await prepareEffect(app, asked, call, 'transfer curve');
  const options = { channel: asked.channel ?? 1, until: budget.until };
  const { dynamics, ...drawn } = await app.render.run(
    (worker) => worker.measureDynamics(job, options, asked.image),
    budget.job(),
  );
  return { ...drawn, reply: { ...dynamics, ...echo } };
}
