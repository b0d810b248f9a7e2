import { Failure } from '../../contract/errors';
import type { Progress } from '../../contract/protocol';
import type { Params } from '../../contract/tools/fields';
import { sayList } from '../../contract/wording';
import { sentence } from '../analysis/words';
import { resolveControl } from '../player/control-paths';
import { whyFixed } from '../player/plan';
import type { JobOptions } from '../workers/pool';
import type { RenderService } from '../workers/render-service';
import { describePlayback } from './playback';
import { type Scan, type TrialRunner, scanControls } from './scan';
import { faultVerbs } from './sweep';
import { type PreparedTake, echoTake } from './take';

interface ScanOptions {
  /** By default, every control. */
  paths: string[] | undefined;
  /** No trial starts that would end after this, as `Date.now` gives it. */
  until: number;
  job: () => JobOptions;
  onProgress: (progress: Progress) => void;
}

const mostNamed = 6;

const named = (paths: string[]) =>
  sayList(
    paths.map((path) => path.slice(path.lastIndexOf('/') + 1)),
    mostNamed,
  );

function summarizeScan({ controls, inert, failures, corners }: Scan, isComplete: boolean): string {
  const counted = (count: number, what: string) => `${count} ${what}${count === 1 ? '' : 's'}`;
  const faults = Object.entries(faultVerbs).flatMap(([kind, verb]) => {
    const found = failures.filter((failure) => failure.kind === kind);
    const paths = [...new Set(found.flatMap(({ params }) => Object.keys(params)))];
    if (found.length === 0) return [];
    return `it ${verb} ${paths.length > 0 ? `at some values of ${named(paths)}` : 'as it is set'}`;
  });
  const phrases = [
    controls.length === 0
      ? 'it has no controls to scan'
      : `scanned ${counted(controls.length, 'control')}${corners > 0 ? ` and ${counted(corners, 'corner')}` : ''}`,
    inert.length > 0 && `${named(inert)} ${inert.length > 1 ? 'do' : 'does'} nothing`,
    faults.join('; ') || 'no value that was played traps, gives NaN, runs away or clips',
    !isComplete && 'time ran out before the end: give fewer paths, or a shorter durationMs',
  ];
  return phrases.flatMap((part) => (part ? sentence(part) : [])).join(' ');
}

/** The reply of `scan_params`. Its trials are spread over the render workers. */
export async function scanParams(
  render: RenderService,
  prepared: PreparedTake,
  { paths, until, job, onProgress }: ScanOptions,
) {
  const { patch, performance, warnings } = prepared;
  const asked = [
    ...new Set(paths?.map((path) => resolveControl(patch.controls, path)) ?? patch.controls),
  ];
  const { plan } = performance;
  const free = asked.filter((control) => !whyFixed(control, plan));

  const play = (changes: Params, wantsTraits: boolean) =>
    render.run((worker) => worker.trial(performance, changes, wantsTraits), job());
  const start = await play({}, false);
  // Trials wait here and not in the pool, so that other calls get a turn and the clock is read late.
  const lanes = Array.from({ length: render.size }, (): Promise<unknown> => Promise.resolve());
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
      onProgress({ done: ++progress.done, total: progress.total, message: 'Scanning' });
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
}
