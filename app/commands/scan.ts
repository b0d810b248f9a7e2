import { Failure } from '../../shared/contract/errors';
import type { Params } from '../../shared/contract/tools/fields';
import type { measureTools } from '../../shared/contract/tools/measure';
import { sayList, sentence } from '../../shared/engine/analysis/words';
import { describePlayback } from '../../shared/engine/measure/playback';
import { scanControls, type Scan, type TrialRunner } from '../../shared/engine/measure/scan';
import { faultVerbs } from '../../shared/engine/measure/sweep';
import { resolveControl } from '../../shared/engine/player/control-paths';
import { whyFixed } from '../../shared/engine/player/plan';
import type { Handlers } from '../services/context';
import { echoTake, prepareListen } from '../services/listening';
import { loadPatch } from '../services/patch';
import { startTimeBudget } from '../services/time-budget';

const mostNamed = 6;

function named(paths: string[]): string {
  const names = paths.slice(0, mostNamed).map((path) => path.slice(path.lastIndexOf('/') + 1));
  const more = paths.length - names.length;
  return sayList(more > 0 ? [...names, `${more} more`] : names);
}

function summarizeScan({ controls, failures, corners }: Scan, isComplete: boolean): string {
  const counted = (count: number, what: string) => `${count} ${what}${count === 1 ? '' : 's'}`;
  const inert = controls
    .filter(({ effect }) => effect.startsWith('Nothing:'))
    .map(({ path }) => path);
  const faults = Object.entries(faultVerbs).flatMap(([kind, verb]) => {
    const found = failures.filter((failure) => failure.kind === kind);
    const paths = [...new Set(found.flatMap(({ params }) => Object.keys(params)))];
    if (found.length === 0) return [];
    return `it ${verb} ${paths.length > 0 ? `at some values of ${named(paths)}` : 'as it is set'}`;
  });
  const told = [
    controls.length === 0
      ? 'it has no controls to scan'
      : `scanned ${counted(controls.length, 'control')}${corners > 0 ? ` and ${counted(corners, 'corner')}` : ''}`,
    inert.length > 0 && `${named(inert)} ${inert.length > 1 ? 'do' : 'does'} nothing`,
    faults.join('; ') || 'no value that was played traps, gives NaN, runs away or clips',
    !isComplete && 'time ran out before the end: give fewer paths, or a shorter durationMs',
  ];
  return told.flatMap((part) => (part ? sentence(part) : [])).join(' ');
}

export const scanParams: Handlers<typeof measureTools>['scan_params'] = async (
  { paths, ...take },
  call,
  app,
) => {
  const { until, job } = startTimeBudget(call);
  const patch = await loadPatch(app, take, { signal: call.signal, precision: take.precision });
  const asked = [
    ...new Set(paths?.map((path) => resolveControl(patch.controls, path)) ?? patch.controls),
  ];
  const prepared = await prepareListen(app, patch, take, call);
  const { performance, warnings } = prepared;
  const { plan } = performance;
  const free = asked.filter((control) => !whyFixed(control, plan));

  const play = (changes: Params, wantsTraits: boolean) =>
    app.render.run((worker) => worker.trial(performance, changes, wantsTraits), job());
  const start = await play({}, false);
  // Trials wait here and not in the pool, so that other calls get a turn and the clock is read late.
  const lanes = Array.from({ length: app.render.size }, (): Promise<unknown> => Promise.resolve());
  const progress = { done: 0, total: 0, skipped: 0 };
  const attempt: TrialRunner = (changes, wantsTraits) => {
    const lane = progress.total++ % lanes.length;
    const trial = Promise.resolve(lanes[lane]).then(async () => {
      const played =
        Date.now() + start.ms < until &&
        (await play(changes, wantsTraits).catch((thrown: unknown) => {
          if (Failure.from(thrown).code !== 'timeout') throw thrown;
        }));
      if (!played) progress.skipped++;
      call.reportProgress({ done: ++progress.done, total: progress.total, message: 'Scanning' });
      return played || null;
    });
    return (lanes[lane] = trial);
  };
  const found = await scanControls(free, start, attempt);

  // What differs from the defaults or from the live values, so that either start reproduces it.
  const hasNotes = plan.events.some(({ type }) => type === 'noteOn');
  const base = patch.controls.flatMap(({ path, init, role }): [string, number][] => {
    const value = plan.values[path] ?? init;
    const isPlain = value === init && value === patch.values[path];
    return isPlain || (role !== null && hasNotes) ? [] : [[path, value]];
  });
  return {
    summary: `${describePlayback(performance).description ?? ''} ${summarizeScan(found, progress.skipped === 0)}`,
    controls: asked.map(
      (control) =>
        found.controls[free.indexOf(control)] ?? {
          path: control.path,
          effect: `Not scanned: ${whyFixed(control, plan) ?? ''}.`,
          changes: [],
        },
    ),
    failures: found.failures.map((it) => ({
      ...it,
      params: { ...Object.fromEntries(base), ...it.params },
    })),
    sha1: patch.sha1,
    take: echoTake(prepared),
    ...(warnings.length > 0 && { warnings }),
  };
};
