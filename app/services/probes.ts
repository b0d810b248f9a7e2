import { Failure } from '../../shared/contract/errors';
import type { ProbeReading } from '../../shared/contract/tools/report';
import type { Take } from '../../shared/contract/tools/take';
import { sayClauses } from '../../shared/contract/wording';
import { compileProbes } from '../../shared/engine/compiler/probes/compile';
import { listMeters } from '../../shared/engine/player/controls';
import type { RenderJob } from '../../shared/engine/player/render';
import type { RenderApi } from '../../shared/engine/workers/render-api';
import type { Call } from './call';
import type { Context } from './context';
import { type ListenOptions, listenTo, prepareListen } from './listening';
import { loadPatch, readPatchSource } from './patch';

/** Tracing stops this long after the call began; or after `unaskedMs`, if no probe was asked for. */
const latestMs = 42_000;
const unaskedMs = 3000;

function sayReading({ name, min, max, firstNonFiniteMs }: ProbeReading): string {
  const fault =
    firstNonFiniteMs === null ? '' : `, and was first not finite at ${firstNonFiniteMs} ms`;
  return `${name} ${min === null ? 'had no finite value' : `went from ${min} to ${max ?? min}`}${fault}`;
}

/**
 * Listens to a take, and traces the names and all bargraphs while it plays. The report and the
 * audio come from the patch as it is; the traces, from a copy that is compiled with probes.
 */
export async function listenWithProbes(
  app: Context,
  take: Take,
  names: string[] | undefined,
  call: Pick<Call, 'files' | 'signal'>,
  options: Pick<ListenOptions, 'wav' | 'picture' | 'samples'>,
) {
  const { signal } = call;
  const started = performance.now();
  const patch = await loadPatch(app, take, { signal, precision: take.precision });
  if (!names && listMeters(patch.program).length === 0) {
    return { ...(await listenTo(app, patch, take, call, options)), lanes: [] };
  }

  const { source } = await readPatchSource(app, { filename: patch.filename, sha1: patch.sha1 });
  const [{ program, probes }, heard] = await Promise.all([
    compileProbes(app.compiler, source, patch.program, names ?? [], { reading: 'sample', signal }),
    listenTo(app, patch, take, call, {
      ...options,
      picture: false,
      samples: options.picture || options.samples,
    }).catch((thrown: unknown) => Failure.from(thrown)),
  ]);
  const budgetMs = Math.min(names ? Infinity : unaskedMs, latestMs - (performance.now() - started));
  const trace = (job: RenderJob, outputs: Parameters<RenderApi['readProbes']>[3]) =>
    app.render.run((worker) => worker.readProbes({ ...job, program }, probes, budgetMs, outputs), {
      signal,
    });
  const { renderJob: job } = await prepareListen(app, patch, take, call);

  if (heard instanceof Failure) {
    if (heard.code !== 'dsp_trap') throw heard;
    const { readings } = await trace(job, {});
    const before = `Until then: ${sayClauses(readings.map(sayReading), 8)}.`;
    throw new Failure(heard.code, `${heard.message} ${before}`, heard.hint);
  }
  const { audio, marks, report } = heard;
  const sound = options.picture && audio ? { audio, marks, issues: report.issues } : undefined;
  const { readings, warning, ...drawn } = await trace(
    { ...job, plan: heard.plan },
    { sound, lanes: options.samples },
  );
  const warnings = warning && { warnings: [...(report.warnings ?? []), warning] };
  return { ...heard, ...drawn, report: { ...report, probes: readings, ...warnings } };
}
